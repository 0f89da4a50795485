//! Decides which pages of a built site belong in its sitemap.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use doorsign::Agent;
use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign::sitemap::Entry;
use doorsign::urls::{Url, are_same_url};
use doorsign_files::{Located, media_type, read_limited};

use crate::service_pages::{ErrorPages, is_verification_file};
use crate::{BuildFolder, FolderPage, RefusedEntry, SitemapError, SitemapSet};

/// A page that could be listed in a sitemap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its address, in the spelling that the page itself prefers.
    pub url: Url,
    /// Why it does not belong in a sitemap, if it does not.
    pub exclusion: Option<Exclusion>,
}

/// Why a page is left out of a sitemap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exclusion {
    /// robots.txt forbids it.
    Disallowed,
    /// It may not be indexed.
    Noindex,
    /// It names another page of the site as canonical, or refreshes to another at once.
    PointsElsewhere,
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
            Self::PointsElsewhere => "pointing to another page",
            Self::ErrorPage => "error page",
            Self::VerificationFile => "a search console's verification file",
        }
    }
}

/// The pages that [`SitemapSet::add_folder`] did not add.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AddedFolder {
    /// The pages that do not belong in a sitemap, by reason.
    pub excluded: BTreeMap<Exclusion, Vec<Url>>,
    /// The pages that belong in one, but that the protocol cannot express.
    pub refused: Vec<RefusedEntry>,
}

impl SitemapSet {
    /// Adds the pages of a folder that belong in a sitemap for `agent`.
    pub fn add_folder(
        &mut self,
        folder: &BuildFolder,
        agent: &Agent,
    ) -> Result<AddedFolder, SitemapError> {
        let mut added = AddedFolder::default();
        for Candidate { url, exclusion } in folder.sitemap_candidates(agent)? {
            if let Some(exclusion) = exclusion {
                added.excluded.entry(exclusion).or_default().push(url);
                continue;
            }
            match self.add(&Entry::new(url)) {
                Ok(_) => {}
                Err(SitemapError::Refused(refused)) => added.refused.push(refused),
                Err(error) => return Err(error),
            }
        }
        Ok(added)
    }
}

impl BuildFolder {
    /// Reads every HTML page, and says whether it belongs in a sitemap for `agent`.
    pub fn sitemap_candidates(&self, agent: &Agent) -> io::Result<Vec<Candidate>> {
        let rules = SiteSigns::new(self.robots_outcome()).for_robot(agent);
        let pages = self.pages()?;
        let paths = pages
            .iter()
            .filter_map(|page| self.relative_path(&page.url));
        let error_pages = ErrorPages::among(paths);
        pages
            .iter()
            .map(|page| self.read_candidate(page, &rules, &error_pages))
            .collect()
    }

    fn read_candidate(
        &self,
        FolderPage { url, file }: &FolderPage,
        rules: &SiteRules,
        error_pages: &ErrorPages,
    ) -> io::Result<Candidate> {
        let body = read_limited(file, MAX_PAGE_BYTES)?;
        let headers = [("Content-Type", media_type(file))];
        let page = Page::read(url, headers, &body, Parts::DIRECTIVES);

        // A page may prefer another spelling of its own address, such as /about for about.html.
        let address = match page.canonical() {
            Some(canonical) if self.is_address_of(canonical, file) => canonical,
            _ => url,
        };
        let path = self.relative_path(url).unwrap_or_default();
        let exclusion = if error_pages.contains(path) {
            Some(Exclusion::ErrorPage)
        } else if is_verification_file(path, &body) {
            Some(Exclusion::VerificationFile)
        } else {
            exclusion_by_signs(&page, address, rules)
        };
        Ok(Candidate {
            url: address.clone(),
            exclusion,
        })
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
}

/// `address` is where the page would be listed. It may differ from `page.url`, so the page's own tests of its refresh and
/// its canonical link do not apply.
fn exclusion_by_signs(page: &Page, address: &Url, rules: &SiteRules) -> Option<Exclusion> {
    let assessment = rules.assess(address.as_str(), Some(&page.signs), Some(Timestamp::now()));
    if !assessment.may_fetch() {
        Some(Exclusion::Disallowed)
    } else if !assessment.may_index() {
        Some(Exclusion::Noindex)
    } else if redirects_away(page, address) || is_copy(page, address) {
        Some(Exclusion::PointsElsewhere)
    } else {
        None
    }
}

fn redirects_away(page: &Page, address: &Url) -> bool {
    let Some(refresh) = &page.refresh else {
        return false;
    };
    refresh.seconds == 0 && !are_same_url(refresh.url.as_str(), address.as_str())
}

/// Whether the page names another page of the same origin as canonical.
fn is_copy(page: &Page, address: &Url) -> bool {
    let Some(canonical) = page.canonical() else {
        return false;
    };
    canonical.origin() == address.origin() && !are_same_url(canonical.as_str(), address.as_str())
}
