//! Adds up the directives that bind one robot.

use std::time::Duration;

use super::directive::{Directive, ImagePreview, Rule};
use crate::date::Timestamp;

/// What a robot may do with a page. Restrictions add up: no directive lifts another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permissions {
    /// List it in results.
    pub index: bool,
    /// Follow its links.
    pub follow: bool,
    /// Show a stored copy.
    pub archive: bool,
    /// Show an excerpt.
    pub snippet: bool,
    /// Index its images.
    pub image_index: bool,
    /// Offer a translation.
    pub translate: bool,
    /// Index it as part of a page that embeds it, even if `index` is false.
    pub index_if_embedded: bool,
    /// The longest excerpt, in characters.
    pub max_snippet: Option<u32>,
    /// The largest thumbnail.
    pub max_image_preview: Option<ImagePreview>,
    /// The longest video preview, in seconds.
    pub max_video_preview: Option<u32>,
    /// When it must leave the results.
    pub unavailable_after: Option<Timestamp>,
    /// How long to wait before fetching it again.
    pub revisit_after: Option<Duration>,
    /// The directives that had an effect.
    pub reasons: Vec<Directive>,
    /// The moment for which `unavailable_after` was applied.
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

fn tighten<T: Ord + Copy>(limit: &mut Option<T>, value: T) {
    *limit = Some(limit.map_or(value, |limit| limit.min(value)));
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
        let withholds = move |directive: &&Directive| {
            !Self::of([*directive], self.judged_at).allows(permission)
        };
        self.reasons.iter().filter(withholds)
    }

    /// Adds up the directives that bind one robot.
    pub(crate) fn of<'a>(
        directives: impl IntoIterator<Item = &'a Directive>,
        now: Option<Timestamp>,
    ) -> Self {
        let mut may = Self {
            judged_at: now,
            ..Self::default()
        };
        for directive in directives {
            match directive.rule {
                Rule::NoIndex => may.index = false,
                Rule::NoFollow => may.follow = false,
                Rule::None => (may.index, may.follow) = (false, false),
                Rule::NoArchive | Rule::NoCache => may.archive = false,
                Rule::NoSnippet | Rule::MaxSnippet(Some(0)) => {
                    (may.snippet, may.max_snippet) = (false, Some(0))
                }
                Rule::MaxSnippet(Some(length)) => tighten(&mut may.max_snippet, length),
                Rule::MaxImagePreview(size) => tighten(&mut may.max_image_preview, size),
                Rule::MaxVideoPreview(Some(seconds)) => {
                    tighten(&mut may.max_video_preview, seconds)
                }
                Rule::NoImageIndex => may.image_index = false,
                Rule::NoTranslate => may.translate = false,
                Rule::IndexIfEmbedded => may.index_if_embedded = true,
                Rule::UnavailableAfter(moment) => {
                    tighten(&mut may.unavailable_after, moment);
                    may.index &= now.is_none_or(|now| now <= moment);
                }
                Rule::RevisitAfter(period) => {
                    may.revisit_after = may.revisit_after.max(Some(period))
                }
                _ => continue,
            }
            may.reasons.push(directive.clone());
        }
        may
    }
}
