//! What a sitemap says of one URL.

use serde::Serialize;

use super::Position;
use crate::date::Date;

/// A page, or a sitemap in an index.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its URL.
    pub loc: String,
    /// When it last changed.
    pub lastmod: Option<Date>,
    /// How often it changes.
    pub changefreq: Option<ChangeFrequency>,
    /// From 0 to 1. The protocol takes none as 0.5.
    pub priority: Option<f64>,
    /// The URLs of its images.
    pub images: Vec<String>,
    /// Its videos.
    pub videos: Vec<Video>,
    /// The news article that it holds.
    pub news: Option<Box<News>>,
    /// Its versions in other languages.
    pub alternates: Vec<Alternate>,
    /// Where the entry starts in the file that it was read from.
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
        [
            "always", "hourly", "daily", "weekly", "monthly", "yearly", "never",
        ][self as usize]
    }

    /// How long a copy stays fresh. `None` is for ever.
    pub fn period(self) -> Option<std::time::Duration> {
        [0, 1, 24, 7 * 24, 30 * 24, 365 * 24]
            .get(self as usize)
            .map(|hours| std::time::Duration::from_secs(hours * 3600))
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
    /// `allow` or `deny`, and the country codes.
    pub restriction: Option<(String, String)>,
    /// `allow` or `deny`, and the platforms.
    pub platform: Option<(String, String)>,
    pub requires_subscription: Option<bool>,
    pub uploader: Option<String>,
    pub live: Option<bool>,
    pub tags: Vec<String>,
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
