//! robots.txt: one scanner and one matcher, serving four dialects.

mod builder;
mod dialect;
mod document;
mod escape;
mod grouping;
mod index;
mod key;
mod outcome;
mod pattern;
mod rule_set;
mod rules;
mod scanner;
mod selection;
mod signature;
mod source;
mod subject;
mod trie;
mod verdict;

pub use dialect::{Access, Dialect, UnknownDialect};
pub use document::{Group, Record, RobotsTxt};
pub(crate) use escape::normalise_escapes;
pub use key::Key;
pub use outcome::RobotsOutcome;
pub use pattern::Pattern;
pub use rules::{Rule, Rules};
pub use scanner::Repairs;
pub use subject::{decode_query_delimiters, subject_of};
pub use verdict::{GroupKind, Reason, Verdict};

/// The whole lines within this many bytes of a robots.txt apply.
pub const MAX_FILE_BYTES: usize = 4 << 20;
/// Google reads this many bytes of a robots.txt.
pub const GOOGLE_FILE_BYTES: usize = 512_000;
/// A longer URL is never allowed.
pub const MAX_URL_BYTES: usize = 16 << 10;
