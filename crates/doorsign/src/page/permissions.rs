//! Adds up the directives that bind one robot.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::directive::{Directive, ImagePreview, Rule};
use crate::date::Timestamp;

/// What a robot may do with a page. Restrictions add up: no directive lifts another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Permissions {
    /// Whether it may list the page in results.
    pub index: bool,
    /// Whether it may follow the page's links.
    pub follow: bool,
    /// Whether it may show a stored copy.
    pub archive: bool,
    /// Whether it may show an excerpt.
    pub snippet: bool,
    /// Whether it may index the page's images.
    pub image_index: bool,
    /// Whether it may offer a translation.
    pub translate: bool,
    /// Whether it may index the page as part of another that embeds it, even if `index` is false.
    pub index_if_embedded: bool,
    /// The longest excerpt, in characters.
    pub max_snippet: Option<u32>,
    /// The largest thumbnail.
    pub max_image_preview: Option<ImagePreview>,
    /// The longest video preview, in seconds.
    pub max_video_preview: Option<u32>,
    /// When the page must leave the results. It is serialized in ISO 8601.
    #[serde(serialize_with = "as_iso_8601")]
    pub unavailable_after: Option<Timestamp>,
    /// How long to wait before fetching the page again. It is serialized in seconds.
    #[serde(serialize_with = "as_seconds")]
    pub revisit_after: Option<Duration>,
    /// The directives that had an effect.
    pub reasons: Vec<Directive>,
    /// The moment for which `unavailable_after` was applied.
    #[serde(skip)]
    judged_at: Option<Timestamp>,
}

/// One of the main [`Permissions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Listing the page in results.
    Index,
    /// Following its links.
    Follow,
    /// Showing a stored copy.
    Archive,
    /// Showing an excerpt.
    Snippet,
}

impl Permission {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Index, Self::Follow, Self::Archive, Self::Snippet];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Follow => "follow",
            Self::Archive => "archive",
            Self::Snippet => "snippet",
        }
    }
}

impl Default for Permissions {
    fn default() -> Self {
        Self {
            index: true,
            follow: true,
            archive: true,
            snippet: true,
            image_index: true,
            translate: true,
            index_if_embedded: false,
            max_snippet: None,
            max_image_preview: None,
            max_video_preview: None,
            unavailable_after: None,
            revisit_after: None,
            reasons: Vec::new(),
            judged_at: None,
        }
    }
}

impl Permissions {
    /// Whether one of the main permissions is given.
    pub fn allows(&self, permission: Permission) -> bool {
        match permission {
            Permission::Index => self.index,
            Permission::Follow => self.follow,
            Permission::Archive => self.archive,
            Permission::Snippet => self.snippet,
        }
    }

    /// The directives that withhold a permission.
    pub fn reasons_against(&self, permission: Permission) -> impl Iterator<Item = &Directive> {
        // A directive withholds a permission if it would do so on its own.
        self.reasons.iter().filter(move |&directive| {
            let alone = Self::of([directive], self.judged_at);
            !alone.allows(permission)
        })
    }

    /// Adds up the directives that bind one robot. Without `now`, no page has expired.
    pub(crate) fn of<'a>(
        directives: impl IntoIterator<Item = &'a Directive>,
        now: Option<Timestamp>,
    ) -> Self {
        let mut permissions = Self {
            judged_at: now,
            ..Self::default()
        };
        for directive in directives {
            permissions.apply(directive);
        }
        permissions
    }

    fn apply(&mut self, directive: &Directive) {
        match directive.rule {
            Rule::NoIndex => self.index = false,
            Rule::NoFollow => self.follow = false,
            Rule::None => {
                self.index = false;
                self.follow = false;
            }
            Rule::NoArchive | Rule::NoCache => self.archive = false,
            Rule::NoSnippet | Rule::MaxSnippet(Some(0)) => {
                self.snippet = false;
                self.max_snippet = Some(0);
            }
            Rule::MaxSnippet(Some(length)) => lower_limit(&mut self.max_snippet, length),
            Rule::MaxImagePreview(size) => lower_limit(&mut self.max_image_preview, size),
            Rule::MaxVideoPreview(Some(seconds)) => {
                lower_limit(&mut self.max_video_preview, seconds)
            }
            Rule::NoImageIndex => self.image_index = false,
            Rule::NoTranslate => self.translate = false,
            Rule::IndexIfEmbedded => self.index_if_embedded = true,
            Rule::UnavailableAfter(expiry) => {
                lower_limit(&mut self.unavailable_after, expiry);
                if self.judged_at.is_some_and(|now| now > expiry) {
                    self.index = false;
                }
            }
            Rule::RevisitAfter(period) => self.revisit_after = self.revisit_after.max(Some(period)),
            // The other rules change no permission, so they are not reasons.
            _ => return,
        }
        self.reasons.push(directive.clone());
    }
}

/// Sets a limit, unless it is already lower.
fn lower_limit<T: Ord + Copy>(limit: &mut Option<T>, value: T) {
    if limit.is_none_or(|current| value < current) {
        *limit = Some(value);
    }
}

fn as_iso_8601<S: Serializer>(
    moment: &Option<Timestamp>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    moment
        .map(|moment| moment.to_string())
        .serialize(serializer)
}

fn as_seconds<S: Serializer>(period: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    period.map(|period| period.as_secs()).serialize(serializer)
}
