//! Which pages of a built site belong in its sitemap.

use std::io;

use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign_files::{Located, read_limited};
use doorsign_gate::Url;

use crate::Folder;

/// Why a page is left out of a sitemap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exclusion {
    /// robots.txt forbids it.
    Disallowed,
    /// It may not be indexed.
    Noindex,
    /// It names another page of the site as canonical, or refreshes to another at once.
    StandsForAnother,
    /// It is `404.html`.
    ErrorPage,
}

impl Exclusion {
    /// A few words for a summary.
    pub fn describe(self) -> &'static str {
        ["disallowed by robots.txt", "noindex", "pointing to another page", "error page"][self as usize]
    }
}

impl Folder {
    /// Each HTML page's URL, and why it does not belong in a sitemap, if so.
    pub fn sitemap_candidates(&self) -> io::Result<Vec<(Url, Option<Exclusion>)>> {
        let now = Some(Timestamp::now());
        let judge = |(url, file): (Url, std::path::PathBuf)| {
            let mut page =
                Page::read::<&str, &str>(&url, [], &read_limited(&file, MAX_PAGE_BYTES)?, Parts::DIRECTIVES);
            page.add_robots_txt(&self.robots.rules, &self.agent);
            let canonical = page.canonical().filter(|canonical| canonical.origin() == url.origin());
            let canonical = canonical.map(|canonical| (canonical, self.locate(canonical)));
            // A page may prefer another spelling of its own address, such as /about for about.html.
            let url = canonical
                .as_ref()
                .filter(|(_, found)| *found == Some(Located::File(file.clone())))
                .map_or(&url, |(own, _)| own);
            let moves_on =
                page.refresh.as_ref().is_some_and(|refresh| refresh.seconds == 0 && refresh.url != *url);
            let exclusion = [
                (self.robots.admit(url.as_str()).is_err(), Exclusion::Disallowed),
                (!page.permissions(&self.agent, now).index, Exclusion::Noindex),
                (
                    moves_on || canonical.as_ref().is_some_and(|(canonical, _)| *canonical != url),
                    Exclusion::StandsForAnother,
                ),
                (file.ends_with("404.html"), Exclusion::ErrorPage),
            ];
            Ok((url.clone(), exclusion.into_iter().find(|(holds, _)| *holds).map(|(_, exclusion)| exclusion)))
        };
        self.pages()?.into_iter().map(judge).collect()
    }
}
