//! The directives that doorsign knows, by name.

use std::time::Duration;

use crate::date::{Date, Timestamp};
use crate::records::parse_period;

/// The argument of `max-snippet` and `max-video-preview` that sets no limit.
const NO_LIMIT: &str = "-1";

/// What a directive asks of a robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// `all`, the default.
    All,
    /// `index`, the default.
    Index,
    /// `follow`, the default.
    Follow,
    /// Keep the page out of results.
    NoIndex,
    /// Do not follow its links.
    NoFollow,
    /// `noindex, nofollow`.
    None,
    /// Show no stored copy.
    NoArchive,
    /// Bing's form of `noarchive`.
    NoCache,
    /// Show no excerpt.
    NoSnippet,
    /// The longest excerpt in characters. `None` is no limit.
    MaxSnippet(Option<u32>),
    /// The largest thumbnail.
    MaxImagePreview(ImagePreview),
    /// The longest video preview in seconds. `None` is no limit.
    MaxVideoPreview(Option<u32>),
    /// Do not index its images.
    NoImageIndex,
    /// Offer no translation.
    NoTranslate,
    /// In spite of `noindex`, index it as part of a page that embeds it.
    IndexIfEmbedded,
    /// Drop it from results after this moment.
    UnavailableAfter(Timestamp),
    /// Do not fetch it again sooner than this.
    RevisitAfter(Duration),
    /// Do not train AI on it.
    NoAi,
    /// Do not train AI on its images.
    NoImageAi,
    /// A value that some engine knows or knew, such as `noodp`, and that restricts nothing here.
    Other,
    /// A known name with a missing or invalid argument. It has no effect.
    Invalid,
    /// A word that no engine is known to read.
    Unknown,
}

/// The size of a thumbnail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImagePreview {
    /// No thumbnail.
    None,
    /// The engine's usual size.
    Standard,
    /// Up to the width of the screen.
    Large,
}

impl Rule {
    /// The rule that a word without an argument names, such as `noindex`.
    pub(super) fn of_word(word: &str) -> Option<Self> {
        let rule = match word.to_ascii_lowercase().as_str() {
            "all" => Self::All,
            "index" => Self::Index,
            "follow" => Self::Follow,
            "noindex" => Self::NoIndex,
            "nofollow" => Self::NoFollow,
            "none" => Self::None,
            "noarchive" => Self::NoArchive,
            "nocache" => Self::NoCache,
            "nosnippet" => Self::NoSnippet,
            "noimageindex" => Self::NoImageIndex,
            "notranslate" => Self::NoTranslate,
            "indexifembedded" => Self::IndexIfEmbedded,
            "noai" => Self::NoAi,
            "noimageai" => Self::NoImageAi,
            "archive"
            | "noodp"
            | "noydir"
            | "noyaca"
            | "nositelinkssearchbox"
            | "nopagereadaloud" => Self::Other,
            _ => return None,
        };
        Some(rule)
    }
}

/// The name of a directive that takes an argument, as `max-snippet: 50` does.
#[derive(Clone, Copy)]
pub(super) enum NameWithArgument {
    MaxSnippet,
    MaxVideoPreview,
    MaxImagePreview,
    UnavailableAfter,
    RevisitAfter,
}

impl NameWithArgument {
    pub fn parse(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "max-snippet" => Some(Self::MaxSnippet),
            "max-video-preview" => Some(Self::MaxVideoPreview),
            "max-image-preview" => Some(Self::MaxImagePreview),
            "unavailable_after" | "unavailable-after" => Some(Self::UnavailableAfter),
            "revisit-after" => Some(Self::RevisitAfter),
            _ => None,
        }
    }

    /// The rule that this name and an argument make, or `None` if the argument is invalid.
    pub fn rule(self, argument: &str) -> Option<Rule> {
        let rule = match self {
            Self::MaxSnippet if argument == NO_LIMIT => Rule::MaxSnippet(None),
            Self::MaxSnippet => Rule::MaxSnippet(Some(argument.parse().ok()?)),
            Self::MaxVideoPreview if argument == NO_LIMIT => Rule::MaxVideoPreview(None),
            Self::MaxVideoPreview => Rule::MaxVideoPreview(Some(argument.parse().ok()?)),
            Self::MaxImagePreview => Rule::MaxImagePreview(ImagePreview::parse(argument)?),
            Self::UnavailableAfter => Rule::UnavailableAfter(Date::parse(argument)?.timestamp()),
            Self::RevisitAfter => Rule::RevisitAfter(parse_period(argument)?),
        };
        Some(rule)
    }
}

impl ImagePreview {
    fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("none") {
            Some(Self::None)
        } else if text.eq_ignore_ascii_case("standard") {
            Some(Self::Standard)
        } else if text.eq_ignore_ascii_case("large") {
            Some(Self::Large)
        } else {
            None
        }
    }
}

/// Whether a word is the name of any directive.
pub(super) fn is_directive_name(word: &str) -> bool {
    Rule::of_word(word).is_some() || NameWithArgument::parse(word).is_some()
}
