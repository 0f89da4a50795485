//! Counts the pages that link to each URL.

use doorsign::urls::{MAX_REDIRECTS, redirect_chain};
use doorsign_crawl::store::UrlId;
use doorsign_store::{Database, StoreError};

use super::{AuditedUrl, Inventory, position_of};

/// The other pages that link to a URL. Each page counts once, and as followed if any of its links is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inlinks {
    pub followed: u32,
    pub nofollow: u32,
    /// The position of the first such page.
    pub first_page: Option<usize>,
    /// Pages are read one at a time, so remembering the last is enough to count each once.
    last_page: Option<usize>,
}

#[derive(Clone, Copy)]
enum LinkKind {
    Followed,
    Nofollow,
}

impl Inlinks {
    pub fn is_empty(&self) -> bool {
        self.followed == 0 && self.nofollow == 0
    }

    fn record(&mut self, page: usize, kind: LinkKind) {
        if self.last_page == Some(page) {
            return;
        }
        self.last_page = Some(page);
        self.first_page.get_or_insert(page);
        match kind {
            LinkKind::Followed => self.followed += 1,
            LinkKind::Nofollow => self.nofollow += 1,
        }
    }
}

/// Both lists have an item for each URL. They are kept apart from the URLs, so that the loop stays in the CPU cache.
struct LinkCounter {
    /// The position of the URL that each URL stands for, as a redirect or as an `index.html`.
    stands_for: Vec<Option<usize>>,
    inlinks: Vec<Inlinks>,
}

impl LinkCounter {
    /// A link counts for its target, and for every URL that the target leads on to.
    fn add_links(&mut self, page: usize, targets: &[UrlId], kind: LinkKind) {
        for &target in targets {
            // The step from an `index.html` to its folder can come on top of the redirects.
            let chain = redirect_chain(position_of(target), MAX_REDIRECTS + 1, |&hop| {
                *self.stands_for.get(hop)?
            });
            for position in chain {
                if position != page
                    && let Some(inlinks) = self.inlinks.get_mut(position)
                {
                    inlinks.record(page, kind);
                }
            }
        }
    }
}

impl Inventory<'_> {
    pub(super) fn count_inlinks(&mut self, database: &Database) -> Result<(), StoreError> {
        let mut counter = LinkCounter {
            stands_for: self.urls.iter().map(|url| self.stands_for(url)).collect(),
            inlinks: vec![Inlinks::default(); self.urls.len()],
        };
        database.for_each_page_links(|id, links| {
            let page = position_of(id);
            // A running crawl can have stored this page after the URLs were read.
            let Some(url) = self.urls.get(page) else {
                return;
            };
            counter.add_links(page, &links.followed, kind_of_plain_links(url));
            counter.add_links(page, &links.nofollow, LinkKind::Nofollow);
        })?;
        for (url, inlinks) in self.urls.iter_mut().zip(counter.inlinks) {
            url.inlinks = inlinks;
        }
        Ok(())
    }

    fn stands_for(&self, url: &AuditedUrl) -> Option<usize> {
        if url.leads_to.is_some() {
            return url.leads_to;
        }
        Some(self.find_folder_of_index_page(url)?.position)
    }
}

/// A page can say nofollow to the audit's robot, even though the crawling robot followed its links.
fn kind_of_plain_links(url: &AuditedUrl) -> LinkKind {
    match &url.page {
        Some(page) if !page.assessment.may_follow() => LinkKind::Nofollow,
        _ => LinkKind::Followed,
    }
}
