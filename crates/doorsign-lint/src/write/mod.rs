//! Writes robots.txt files: from a policy, into a marked block of an existing file, and from many authors' files.

mod block;
mod generate;
mod layout;
mod merge;
mod policy;
mod rule_line;

pub use block::{UpdateError, update_block};
pub use generate::{GenerateError, generate};
pub use merge::{Author, MergeError, merge};
pub use policy::{GroupPolicy, Policy, PolicySyntaxError};

/// A file's new content, and what its owner should know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The content.
    pub body: Vec<u8>,
    /// Warnings about what was left out, or may not do what was intended.
    pub remarks: Vec<String>,
}
