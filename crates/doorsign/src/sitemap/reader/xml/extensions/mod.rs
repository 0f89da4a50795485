//! Google's image, video, news and hreflang extensions, and the rules that Google sets for them.

mod field;
mod news;
mod video;

use field::ExtensionField;

use super::tag::StartTag;
use crate::sitemap::fault::quoted;
use crate::sitemap::language::hreflang_problem;
use crate::sitemap::reader::output::Output;
use crate::sitemap::{Alternate, Entry, FaultKind, News, Position, Relationship, Video};
use crate::urls::are_same_url;

const MAX_IMAGES: usize = 1000;

/// An image, a video or a news article whose end tag has not been reached yet.
pub(super) enum DraftExtension {
    Image {
        loc: Option<String>,
    },
    Video {
        video: Box<Video>,
        /// The `relationship` attribute of the open field.
        relationship: Option<Relationship>,
    },
    News(Box<News>),
}

impl DraftExtension {
    pub fn image() -> Self {
        Self::Image { loc: None }
    }

    pub fn video() -> Self {
        Self::Video {
            video: Box::default(),
            relationship: None,
        }
    }

    pub fn news() -> Self {
        Self::News(Box::default())
    }

    /// Keeps the attribute that will be needed when the field closes.
    pub fn open_field(&mut self, tag: &StartTag) {
        if let Self::Video { relationship, .. } = self {
            let attribute = tag.attribute("relationship");
            *relationship = attribute.as_deref().and_then(Relationship::parse);
        }
    }

    /// Stores a field's text. Unknown fields are ignored.
    pub fn close_field(&mut self, name: &str, text: &str, position: Position, output: &mut Output) {
        let mut field = ExtensionField {
            name,
            text: text.trim(),
            position,
            output,
        };
        match self {
            Self::Image { loc } if name == "loc" => field.store_url(loc),
            Self::Image { .. } => {}
            Self::Video {
                video,
                relationship,
            } => {
                video::read_field(video, &mut field, relationship.take());
            }
            Self::News(news) => news::read_field(news, &mut field),
        }
    }

    /// Reports missing fields, and adds the extension to its entry.
    pub fn add_to(self, entry: &mut Entry, position: Position, output: &mut Output) {
        match self {
            Self::Image { loc: Some(loc) } => entry.images.push(loc),
            Self::Image { loc: None } => report_missing("image", &["loc"], position, output),
            Self::Video { video, .. } => {
                report_missing("video", &video::missing_fields(&video), position, output);
                entry.videos.push(*video);
            }
            Self::News(_) if entry.news.is_some() => {
                let message = "the entry has more than one news article; the first counts";
                output.add_fault(FaultKind::BadExtension, position, message);
            }
            Self::News(news) => {
                report_missing(
                    "news article",
                    &news::missing_fields(&news),
                    position,
                    output,
                );
                entry.news = Some(news);
            }
        }
    }
}

fn report_missing(owner: &str, fields: &[&str], position: Position, output: &mut Output) {
    for field in fields {
        let message = format!("the {owner} lacks its required {field}");
        output.add_fault(FaultKind::BadExtension, position, message);
    }
}

/// Reads an `xhtml:link`. One with no hreflang is for something else, such as a mobile version.
pub(super) fn read_alternate(tag: &StartTag, output: &mut Output) -> Option<Alternate> {
    let hreflang = tag.attribute("hreflang")?;
    if let Some(problem) = hreflang_problem(&hreflang) {
        let message = format!("hreflang {} {problem}", quoted(&hreflang));
        output.add_fault(FaultKind::BadExtension, tag.position, message);
    }
    let written_href = tag.attribute("href").unwrap_or_default();
    let href = output.parse_url(&written_href, tag.position)?;
    Some(Alternate { hreflang, href })
}

/// Checks the rules that need the whole entry.
#[inline]
pub(super) fn check_entry(entry: &Entry, output: &mut Output) {
    if entry.images.len() > MAX_IMAGES {
        let message = "the entry has more than 1,000 images";
        output.add_fault(FaultKind::BadExtension, entry.position, message);
    }
    if !entry.alternates.is_empty() && !is_among_own_alternates(entry) {
        let message = "the hreflang links do not include the page itself";
        output.add_fault(FaultKind::BadExtension, entry.position, message);
    }
    for video in &entry.videos {
        video::check_against_entry(video, entry, output);
    }
}

fn is_among_own_alternates(entry: &Entry) -> bool {
    let mut hrefs = entry.alternates.iter().map(|alternate| &alternate.href);
    // An exact match is usual, and much cheaper to find.
    hrefs.clone().any(|href| *href == entry.loc) || hrefs.any(|href| are_same_url(href, &entry.loc))
}
