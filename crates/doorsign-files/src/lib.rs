//! Users' files: decompression, tables of URLs, site folders and atomic writes.

mod atomic;
mod compressed;
mod folder;
mod input;
mod robots_txt;
pub mod table;

pub use atomic::{AtomicFile, write_atomically};
pub use compressed::write_as_named;
pub use folder::{Located, SiteFolder, media_type};
pub use input::{
    Input, display_name, open, open_raw, open_text, read_limited, read_raw_limited, read_text,
};
pub use robots_txt::{NotRobotsTxt, check_robots_txt, read_robots_txt};

use std::io;
use std::path::Path;

/// Puts the file's name in front of an error.
pub fn naming(path: &Path, action: &str) -> impl Fn(io::Error) -> io::Error + use<> {
    let start = format!("cannot {action} {}", display_name(path));
    move |error| io::Error::new(error.kind(), format!("{start}: {error}"))
}
