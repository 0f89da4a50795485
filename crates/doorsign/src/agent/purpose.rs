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
    /// Whatever its user wants: a library, a downloader, a scanner.
    Tool,
}

const NAMES: [&str; 11] = [
    "search",
    "ai-training",
    "ai-search",
    "user-fetch",
    "seo",
    "archive",
    "preview",
    "monitoring",
    "ads",
    "data",
    "tool",
];

impl Purpose {
    /// Every purpose.
    pub const ALL: [Self; 11] = {
        use Purpose::*;
        [
            Search, AiTraining, AiSearch, UserFetch, Seo, Archive, Preview, Monitoring, Ads, Data,
            Tool,
        ]
    };

    /// The name that follows `@` on the command line.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPurpose(String);

impl fmt::Display for UnknownPurpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?} is not a purpose; use one of @{}",
            self.0,
            NAMES.join(", @")
        )
    }
}

impl std::error::Error for UnknownPurpose {}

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
