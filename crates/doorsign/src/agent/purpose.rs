//! What robots come for.

use std::fmt;
use std::str::FromStr;

/// What a robot comes for.
///
/// ```
/// use doorsign::agent::Purpose;
/// assert_eq!("@ai-training".parse(), Ok(Purpose::AiTraining));
/// assert_eq!(Purpose::ALL[0].name(), "search");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Purpose {
    /// A search engine's index.
    Search,
    /// Training models, or a token that controls such use.
    AiTraining,
    /// An index from which an AI service answers.
    AiSearch,
    /// A page that a user asked for.
    UserFetch,
    /// Link and site analysis.
    Seo,
    /// A web archive.
    Archive,
    /// A preview of a shared link.
    Preview,
    /// Uptime, security or media monitoring.
    Monitoring,
    /// Placing or checking advertisements.
    Ads,
    /// Data to sell or analyse.
    Data,
    /// Whatever its user wants, as with a library, a downloader or a scanner.
    Tool,
}

impl Purpose {
    /// Every purpose.
    pub const ALL: [Self; 11] = [
        Self::Search,
        Self::AiTraining,
        Self::AiSearch,
        Self::UserFetch,
        Self::Seo,
        Self::Archive,
        Self::Preview,
        Self::Monitoring,
        Self::Ads,
        Self::Data,
        Self::Tool,
    ];

    /// The name that follows `@` on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::AiTraining => "ai-training",
            Self::AiSearch => "ai-search",
            Self::UserFetch => "user-fetch",
            Self::Seo => "seo",
            Self::Archive => "archive",
            Self::Preview => "preview",
            Self::Monitoring => "monitoring",
            Self::Ads => "ads",
            Self::Data => "data",
            Self::Tool => "tool",
        }
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text names no [`Purpose`].
///
/// ```
/// assert!("@fun".parse::<doorsign::agent::Purpose>().unwrap_err().to_string().contains("@search"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a purpose; use one of @{names}", names = Purpose::ALL.map(Purpose::name).join(", @"))]
pub struct UnknownPurpose(String);

/// The `@` is optional, case does not matter, and a space or `_` may stand for `-`.
impl FromStr for Purpose {
    type Err = UnknownPurpose;

    fn from_str(text: &str) -> Result<Self, UnknownPurpose> {
        let name = text.trim().trim_start_matches('@').replace([' ', '_'], "-");
        let found = Self::ALL
            .into_iter()
            .find(|purpose| purpose.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| UnknownPurpose(text.to_owned()))
    }
}
