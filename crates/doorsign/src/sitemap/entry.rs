//! What a sitemap says of one URL.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Position;
use crate::date::Date;

/// A page, or a sitemap in an index.
///
/// In its serialized form, `loc` is called `url` and `alternates` is called `hreflang`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its URL.
    #[serde(rename = "url")]
    pub loc: String,
    /// When it last changed.
    pub lastmod: Option<Date>,
    /// How often it changes.
    pub changefreq: Option<ChangeFrequency>,
    /// Its importance within the site, from 0 to 1. The protocol's default is 0.5.
    pub priority: Option<f64>,
    /// The URLs of its images.
    pub images: Vec<String>,
    /// Its videos.
    pub videos: Vec<Video>,
    /// The news article that it holds.
    pub news: Option<Box<News>>,
    /// Its versions in other languages.
    #[serde(rename = "hreflang")]
    pub alternates: Vec<Alternate>,
    /// Where the entry starts in the file that it was read from.
    #[serde(skip)]
    pub position: Position,
}

impl Entry {
    /// An entry with a URL and nothing else.
    pub fn new(loc: impl Into<String>) -> Self {
        Self {
            loc: loc.into(),
            ..Self::default()
        }
    }
}

/// How often a page changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names are the protocol's own words")]
pub enum ChangeFrequency {
    Always,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
    Never,
}

impl ChangeFrequency {
    /// Every value, most often first.
    pub const ALL: [Self; 7] = [
        Self::Always,
        Self::Hourly,
        Self::Daily,
        Self::Weekly,
        Self::Monthly,
        Self::Yearly,
        Self::Never,
    ];

    /// Reads a name in any case.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|frequency| frequency.name().eq_ignore_ascii_case(text))
    }

    /// The protocol's word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Hourly => "hourly",
            Self::Daily => "daily",
            Self::Weekly => "weekly",
            Self::Monthly => "monthly",
            Self::Yearly => "yearly",
            Self::Never => "never",
        }
    }

    /// How long a copy stays fresh. `None` means for ever.
    pub fn period(self) -> Option<Duration> {
        let hours = match self {
            Self::Always => 0,
            Self::Hourly => 1,
            Self::Daily => 24,
            Self::Weekly => 7 * 24,
            Self::Monthly => 30 * 24,
            Self::Yearly => 365 * 24,
            Self::Never => return None,
        };
        Some(Duration::from_hours(hours))
    }
}

/// Google's video extension. The fields are named as its elements are.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the extension's own")]
pub struct Video {
    pub thumbnail_loc: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub content_loc: Option<String>,
    pub player_loc: Option<String>,
    pub duration: Option<u32>,
    pub expiration_date: Option<Date>,
    pub rating: Option<f64>,
    pub view_count: Option<u64>,
    pub publication_date: Option<Date>,
    pub family_friendly: Option<bool>,
    /// The countries in which the video may or may not be shown.
    pub restriction: Option<Restriction>,
    /// The platforms on which the video may or may not be shown.
    pub platform: Option<Restriction>,
    pub requires_subscription: Option<bool>,
    pub uploader: Option<String>,
    pub live: Option<bool>,
    pub tags: Vec<String>,
}

/// A list of the countries or platforms to which a video is limited, or from which it is barred.
///
/// It is serialized as a pair, such as `["deny", "GB IE"]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restriction {
    /// Whether the list allows or denies.
    pub relationship: Relationship,
    /// The country codes or platform names, separated by spaces.
    pub values: String,
}

impl Serialize for Restriction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([self.relationship.name(), &self.values])
    }
}

/// What a [`Restriction`] says about the values that it lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relationship {
    /// The video may be shown there only.
    Allow,
    /// The video may be shown everywhere else.
    Deny,
}

impl Relationship {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text {
            "allow" => Some(Self::Allow),
            "deny" => Some(Self::Deny),
            _ => None,
        }
    }

    /// The extension's word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Deny => "deny",
        }
    }
}

/// Google's news extension.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct News {
    /// The publication's name.
    pub name: Option<String>,
    /// The publication's language.
    pub language: Option<String>,
    /// When the article first appeared.
    pub publication_date: Option<Date>,
    /// The article's title.
    pub title: Option<String>,
}

/// A version of a page for another language or region.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Alternate {
    /// The language code.
    pub hreflang: String,
    /// The version's URL.
    pub href: String,
}
