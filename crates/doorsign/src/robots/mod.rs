//! Reads robots.txt with one scanner and one matcher, which serve four dialects.
//!
//! [`Rules`] keeps what binds one robot and answers for URLs. [`RobotsTxt`] is the whole document.

// A file passes through the private modules in this order:
//
// 1. `file_text` applies the size limit and decodes UTF-16.
// 2. `scanner` cuts the text into records, and `key` names their kinds.
// 3. `grouping` places each record in its group. `document` stops here and keeps every record.
// 4. `selection` keeps the records that bind one robot, and `matcher` stores their patterns.
//
// To answer for a URL, `subject` reduces it to the text that patterns are compared with, `matcher`
// finds the deciding rule, and `rules` turns that into a `verdict`. At each step `dialect` supplies
// the differences between the dialects as data.

mod dialect;
mod document;
mod escape;
mod file_text;
mod grouping;
mod head;
mod key;
mod matcher;
mod outcome;
mod pattern;
mod rule;
mod rules;
mod rules_builder;
mod scanner;
mod selection;
mod shape;
mod subject;
mod verdict;
mod wildcard;

pub use dialect::{Access, Dialect, UnknownDialect};
pub use document::{Group, Record, RobotsTxt};
pub use escape::decode_query_delimiters;
pub(crate) use escape::normalise_escapes;
pub use key::Key;
pub use outcome::RobotsOutcome;
pub use pattern::Pattern;
pub use rule::Rule;
pub use rules::Rules;
pub use rules_builder::RulesBuilder;
pub use scanner::Repairs;
pub use subject::subject_of;
pub use verdict::{GroupKind, Reason, Verdict};

/// The whole lines within this many bytes of a robots.txt apply.
pub const MAX_FILE_BYTES: usize = 4 << 20;
/// Google reads this many bytes of a robots.txt.
pub const GOOGLE_FILE_BYTES: usize = 512_000;
/// A URL that is longer than this is never allowed.
pub const MAX_URL_BYTES: usize = 16 << 10;
