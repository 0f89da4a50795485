#![doc = include_str!("../README.md")]

mod atomic;
mod compressed;
mod error;
mod folder;
mod input;
pub mod parallel;
mod robots_txt;
pub mod table;

pub use atomic::{AtomicFile, write_atomically};
pub use compressed::write_as_named;
pub use error::{FileError, naming};
pub use folder::{Located, SiteFolder, media_type};
pub use input::{
    Input, InputError, display_name, open, open_raw, open_text, read_limited, read_raw_limited,
    read_text,
};
pub use robots_txt::{NotRobotsTxt, check_robots_txt, read_robots_txt};
