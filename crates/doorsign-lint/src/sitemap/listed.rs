//! The lints that compare one entry's URLs with another's: duplicates, and one-way hreflang links.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use doorsign::sitemap::{Entry, Position};

use super::findings::SitemapFindings;
use super::lints;
use crate::finding::shortened;

/// A URL's 64-bit hash. A file can hold a million URLs, so their text is not kept.
type UrlHash = u64;

#[derive(PartialEq, Eq, Hash)]
struct HreflangLink {
    from: UrlHash,
    to: UrlHash,
}

/// The URLs that a sitemap has listed so far, and the hreflang links between them.
#[derive(Default)]
pub(super) struct ListedUrls {
    hasher: RandomState,
    urls: HashSet<UrlHash>,
    /// Each link, with the position of the entry that has it.
    hreflang_links: HashMap<HreflangLink, Position>,
}

impl ListedUrls {
    /// Records an entry, and reports it if its URL was listed before.
    pub fn add(&mut self, entry: &Entry, findings: &mut SitemapFindings) {
        let url = self.hasher.hash_one(&entry.loc);
        let is_new = self.urls.insert(url);
        if !is_new {
            findings.add(&lints::DUPLICATE, entry.position, || {
                format!("{} is listed again", shortened(&entry.loc))
            });
        }
        for alternate in &entry.alternates {
            let link = HreflangLink {
                from: url,
                to: self.hasher.hash_one(&alternate.href),
            };
            self.hreflang_links.insert(link, entry.position);
        }
    }

    /// Reports each entry that has an hreflang link with no link back.
    pub fn check_return_links(&self, findings: &mut SitemapFindings) {
        let mut entries = BTreeSet::new();
        for (link, &position) in &self.hreflang_links {
            let return_link = HreflangLink {
                from: link.to,
                to: link.from,
            };
            // A page that this file does not list may link back from another sitemap, or from its HTML.
            if self.urls.contains(&link.to) && !self.hreflang_links.contains_key(&return_link) {
                entries.insert(position);
            }
        }
        for position in entries {
            findings.add(&lints::ONE_WAY, position, || {
                "a page that this entry gives as an alternate does not link back".to_owned()
            });
        }
    }
}
