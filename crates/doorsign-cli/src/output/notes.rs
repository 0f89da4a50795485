//! Messages on standard error, in bounded numbers.

use std::fmt::Display;

use super::terminal::{error, note};

/// Messages of which a large input could cause millions. The first are shown, and the rest counted.
#[derive(Default)]
pub struct Notes {
    pub count: u64,
}

impl Notes {
    const SHOWN: u64 = 20;

    pub fn tell(&mut self, how: fn(String), message: impl Display) {
        self.count += 1;
        if self.count <= Self::SHOWN {
            how(message.to_string());
        }
    }

    /// A row that cannot be used.
    pub fn bad_row(&mut self, file: &str, line: u64, cause: impl Display) {
        self.tell(error, format_args!("{file}, line {line}: {cause}"));
    }

    pub fn outcome(&self) -> crate::Outcome {
        if self.count > 0 {
            crate::Outcome::Incomplete
        } else {
            crate::Outcome::Fine
        }
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if self.count > Self::SHOWN {
            note(format_args!(
                "{} more like those above were not shown",
                self.count - Self::SHOWN
            ));
        }
    }
}
