//! Writes robots.txt files: from a policy, into a marked block, and from many authors' files.

mod block;
mod generate;
mod layout;
mod merge;
mod policy;

pub use block::update_block;
pub use generate::generate;
pub use merge::{Author, merge};
pub use policy::{GroupPolicy, Policy};

/// A file's new content, and what its owner should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The content.
    pub body: Vec<u8>,
    /// What was left out, or may not be what was meant.
    pub remarks: Vec<String>,
}
