//! The uses of content, and one sign's yes or no to one of them.

use std::str::FromStr;

/// A use of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Use {
    /// Finding it and linking to it, with excerpts.
    Search,
    /// Giving it to a model that is answering a question.
    AiInput,
    /// Training a model on it.
    AiTraining,
}

impl Use {
    /// Every use.
    pub const ALL: [Self; 3] = [Self::Search, Self::AiInput, Self::AiTraining];

    /// The name that the command line takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::AiInput => "ai-input",
            Self::AiTraining => "ai-training",
        }
    }
}

/// The error for a text that is not the name of a [`Use`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name:?} is not a use; give search, ai-input or ai-training")]
#[non_exhaustive]
pub struct UnknownUse {
    /// The text that was given.
    pub name: String,
}

impl FromStr for Use {
    type Err = UnknownUse;

    /// Reads a name in any case, with a hyphen or an underscore.
    fn from_str(text: &str) -> Result<Self, UnknownUse> {
        let name = text.replace('_', "-");
        Self::ALL
            .into_iter()
            .find(|what| what.name().eq_ignore_ascii_case(&name))
            .ok_or_else(|| UnknownUse {
                name: text.to_owned(),
            })
    }
}

/// One sign's yes or no to one use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Signal {
    /// The use that it is about.
    #[cfg_attr(feature = "serde", serde(rename = "use"))]
    pub what: Use,
    /// Whether it allows that use.
    pub allowed: bool,
    /// Where the sign was found, and its text.
    pub source: String,
}

impl Signal {
    /// A signal that was stored earlier, or read by other means.
    pub fn new(what: Use, allowed: bool, source: String) -> Self {
        Self {
            what,
            allowed,
            source,
        }
    }

    /// The signals in a response header. `key` is Content-Usage or Content-Signal.
    #[cfg(feature = "page")]
    pub(crate) fn of_header(key: crate::robots::Key, value: &str) -> Vec<Self> {
        match super::preferences::Preferences::parse(key, value) {
            Some(preferences) => preferences.signals(&format!("header {}: {value}", key.name())),
            None => Vec::new(),
        }
    }
}
