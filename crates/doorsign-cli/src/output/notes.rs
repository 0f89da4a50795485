//! Messages on standard error.

use std::fmt::Display;
use std::io::Write;

use super::terminal::{BAD, BOLD, Safe, WARN};
use crate::Outcome;

/// How serious a message is.
#[derive(Clone, Copy)]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn print(self, message: impl Display) {
        let (style, label) = match self {
            Self::Note => (BOLD, "note"),
            Self::Warning => (WARN, "warning"),
            Self::Error => (BAD, "error"),
        };
        let message = hide_passwords(&message.to_string());
        let line = format!("{style}{label}:{style:#} {}\n", Safe(message));
        // If standard error is closed, there is nowhere to say so.
        let _ = super::beside_progress(|| anstream::stderr().write_all(line.as_bytes()));
    }
}

/// Messages quote URLs as they were given, and standard error often ends up in a public build log.
fn hide_passwords(message: &str) -> String {
    let mut hidden = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once("://") {
        hidden.push_str(before);
        hidden.push_str("://");
        rest = after;
        let authority_length = rest.find(['/', '?', '#', ' ']).unwrap_or(rest.len());
        if let Some(credentials_length) = rest[..authority_length].rfind('@') {
            hidden.push_str("***");
            rest = &rest[credentials_length..];
        }
    }
    hidden.push_str(rest);
    hidden
}

pub fn note(message: impl Display) {
    Level::Note.print(message);
}

pub fn warning(message: impl Display) {
    Level::Warning.print(message);
}

pub fn error(message: impl Display) {
    Level::Error.print(message);
}

/// Messages of which a large input could cause millions. The first are shown, and the rest are counted.
#[derive(Default)]
pub struct Notes {
    pub count: u64,
}

impl Notes {
    const SHOWN: u64 = 20;

    pub fn print(&mut self, level: Level, message: impl Display) {
        self.count += 1;
        if self.count <= Self::SHOWN {
            level.print(message);
        }
    }

    /// Reports a row that cannot be used.
    pub fn bad_row(&mut self, file: &str, line: u64, cause: impl Display) {
        self.print(Level::Error, format_args!("{file}, line {line}: {cause}"));
    }

    /// The command's outcome, if each of these messages stands for input that it could not use.
    pub fn outcome(&self) -> Outcome {
        if self.count > 0 {
            Outcome::Incomplete
        } else {
            Outcome::Fine
        }
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if self.count > Self::SHOWN {
            let hidden = self.count - Self::SHOWN;
            note(format_args!(
                "{hidden} more like those above were not shown"
            ));
        }
    }
}
