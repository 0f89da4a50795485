//! What is stored of a fetched page, besides what its visit holds.

use doorsign::assess::SiteRules;
use doorsign::page::{Page, SignSource};

use super::UrlId;

/// What a store needs to know of a fetched page, besides its [`Visit`](crate::Visit).
#[derive(Debug)]
#[non_exhaustive]
pub struct PageRecord {
    /// When it was fetched, in seconds since 1970.
    pub fetched_at: i64,
    /// Its media type, without parameters.
    pub media_type: Option<String>,
    /// Its ETag header.
    pub etag: Option<String>,
    /// Its Last-Modified header.
    pub last_modified: Option<String>,
    /// The other page that it names as canonical.
    pub canonical: Option<UrlId>,
    /// Its directives from outside its body.
    pub outer_directives: OuterDirectives,
    /// Its [`SavedSigns`](super::SavedSigns) as JSON. The fetching tasks encode them, to spare the one writer thread.
    pub signs: String,
    /// The URLs that it links to.
    pub links: PageLinks,
}

/// The targets of a page's links and frames, in order and with repeats.
#[derive(Debug, Default)]
pub struct PageLinks {
    /// The links that may be followed.
    pub followed: Vec<UrlId>,
    /// The links that the page, or their own `rel`, says not to follow.
    pub nofollow: Vec<UrlId>,
}

impl PageLinks {
    pub(crate) fn push(&mut self, target: UrlId, may_follow: bool) {
        if may_follow {
            self.followed.push(target);
        } else {
            self.nofollow.push(target);
        }
    }
}

/// A page's directives from outside its body, in words. They can change while the body does not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OuterDirectives {
    /// The directives from headers, one on each line.
    pub headers: String,
    /// The Noindex line of robots.txt that covers the page.
    pub robots_txt: Option<String>,
}

impl OuterDirectives {
    pub(crate) fn of(page: &Page, rules: &SiteRules) -> Self {
        let directives = page.signs.directives.iter();
        let headers: Vec<String> = directives
            .filter(|directive| directive.source == SignSource::Header)
            .map(ToString::to_string)
            .collect();
        let noindex = rules.noindex(page.url.as_str());
        Self {
            headers: headers.join("\n"),
            robots_txt: noindex.map(|directive| directive.to_string()),
        }
    }
}
