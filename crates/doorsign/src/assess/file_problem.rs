//! What should make a user doubt the verdicts from a robots.txt. It is a quick look, and no substitute for the linter.

use std::fmt;

use crate::RobotsTxt;
use crate::robots::{Key, Record};

/// A reason why robots read less in a robots.txt than its author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileProblem {
    /// The file is an HTML page or other markup.
    Markup,
    /// The file is longer than the limit.
    TooLong,
    /// The file is saved as UTF-16.
    Utf16,
    /// Robots skip this line, or can match nothing with it. It is the first such line.
    UnusableLine(u32),
}

impl FileProblem {
    /// The problem that matters to someone who only has to obey the file.
    pub fn for_visitor(file: &RobotsTxt) -> Option<Self> {
        if file.looks_like_html() {
            Some(Self::Markup)
        } else if file.is_cut() {
            Some(Self::TooLong)
        } else {
            None
        }
    }

    /// The worst problem for someone who can change the file, so mistakes in saving and typing it count too.
    pub fn for_author(file: &RobotsTxt) -> Option<Self> {
        if let Some(problem) = Self::for_visitor(file) {
            return Some(problem);
        }
        if matches!(file.body(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Some(Self::Utf16);
        }
        let record = file.records().find(is_unusable)?;
        Some(Self::UnusableLine(record.line()))
    }
}

fn is_unusable(record: &Record) -> bool {
    match record.key() {
        Key::Malformed => true,
        // An unknown key in plain ASCII may well be meant. Other characters come from a word processor.
        Key::Unknown => {
            let is_plain = |byte: u8| byte.is_ascii_graphic() || byte == b' ';
            !record.name().bytes().all(is_plain)
        }
        Key::Allow | Key::Disallow => {
            record.lacks_slash() || str::from_utf8(record.value_bytes()).is_err()
        }
        _ => false,
    }
}

impl fmt::Display for FileProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REMEDY: &str = "`doorsign lint` says how to fix it";
        match self {
            Self::Markup => f.write_str(
                "this is an HTML page or other markup, not a robots.txt; only lines that look like rules count",
            ),
            Self::TooLong => f.write_str("longer than the limit of 4 MiB; later lines do not count"),
            Self::Utf16 => write!(f, "it is UTF-16, in which Google finds no rules; {REMEDY}"),
            Self::UnusableLine(line) => {
                write!(f, "robots cannot use line {line} as it stands; {REMEDY}")
            }
        }
    }
}
