//! Which pages of a built site belong in its sitemap.

use std::io;
use std::path::Path;

use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign_files::{Located, media_type, read_limited};
use doorsign_gate::Url;

use super::service_pages::{ErrorPages, is_verification_file};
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
    /// A host serves it for an error, as with `404.html`.
    ErrorPage,
    /// It proves to a search console who owns the site.
    VerificationFile,
}

impl Exclusion {
    /// A few words for a summary.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Disallowed => "disallowed by robots.txt",
            Self::Noindex => "noindex",
            Self::StandsForAnother => "pointing to another page",
            Self::ErrorPage => "error page",
            Self::VerificationFile => "a search console's verification file",
        }
    }
}

impl Folder {
    /// Each HTML page's URL, and why it does not belong in a sitemap, if so.
    pub fn sitemap_candidates(&self) -> io::Result<Vec<(Url, Option<Exclusion>)>> {
        let pages = self.pages()?;
        let error_pages = ErrorPages::among(pages.iter().map(|(url, _)| self.relative_path(url)));
        let mut candidates = Vec::new();
        for (url, file) in &pages {
            let body = read_limited(file, MAX_PAGE_BYTES)?;
            let page = Page::read(
                url,
                [("Content-Type", media_type(file))],
                &body,
                Parts::DIRECTIVES,
            );
            // A page may prefer another spelling of its own address, such as /about for about.html.
            let own_canonical = page
                .canonical()
                .filter(|canonical| self.is_address_of(canonical, file));
            let address = own_canonical.unwrap_or(url);
            let exclusion = if error_pages.contains(self.relative_path(url)) {
                Some(Exclusion::ErrorPage)
            } else if is_verification_file(self.relative_path(url), &body) {
                Some(Exclusion::VerificationFile)
            } else {
                self.exclusion_by_signs(&page, address)
            };
            candidates.push((address.clone(), exclusion));
        }
        Ok(candidates)
    }

    fn relative_path<'a>(&self, url: &'a Url) -> &'a str {
        url.path()
            .strip_prefix(self.base.path())
            .unwrap_or_default()
    }

    /// Hosts differ on the final slash, so `/b` and `/b/` both count unless another file is served there.
    fn is_address_of(&self, url: &Url, file: &Path) -> bool {
        if let Some(Located::File(found)) = self.locate(url) {
            return found == file;
        }
        let mut other = url.clone();
        match url.path().strip_suffix('/') {
            Some(without_slash) => other.set_path(without_slash),
            None => other.set_path(&format!("{}/", url.path())),
        }
        matches!(self.locate(&other), Some(Located::File(found)) if found == file)
    }

    fn exclusion_by_signs(&self, page: &Page, address: &Url) -> Option<Exclusion> {
        let assessment =
            self.robots
                .rules
                .assess(address.as_str(), Some(&page.signs), Some(Timestamp::now()));
        if !assessment.may_fetch() {
            return Some(Exclusion::Disallowed);
        }
        if !assessment.may_index() {
            return Some(Exclusion::Noindex);
        }
        let redirects = page
            .refresh
            .as_ref()
            .is_some_and(|refresh| refresh.seconds == 0 && refresh.url != *address);
        let is_copy = page
            .canonical()
            .is_some_and(|other| other.origin() == address.origin() && other != address);
        (redirects || is_copy).then_some(Exclusion::StandsForAnother)
    }
}
