//! What one Content-Usage or Content-Signal value states.

use super::{Signal, Use, content_signal, content_usage};
use crate::robots::Key;

/// Whether each use is allowed. `None` means that the value does not mention it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Preferences {
    pub search: Option<bool>,
    pub ai_input: Option<bool>,
    pub ai_training: Option<bool>,
}

impl Preferences {
    /// Reads a value in the grammar of its key. Returns `None` if the value is malformed.
    pub fn parse(key: Key, value: &str) -> Option<Self> {
        if key == Key::ContentUsage {
            content_usage::parse(value)
        } else {
            content_signal::parse(value)
        }
    }

    pub fn allows(self, what: Use) -> Option<bool> {
        match what {
            Use::Search => self.search,
            Use::AiInput => self.ai_input,
            Use::AiTraining => self.ai_training,
        }
    }

    /// One signal for each use that is mentioned.
    pub fn signals(self, source: &str) -> Vec<Signal> {
        let mut signals = Vec::new();
        for what in Use::ALL {
            if let Some(allowed) = self.allows(what) {
                signals.push(Signal::new(what, allowed, source.to_owned()));
            }
        }
        signals
    }
}
