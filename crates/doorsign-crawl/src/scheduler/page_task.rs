//! The task that fetches, parses and assesses one page. Many run at once, on any of the crawl's threads.

use std::sync::Arc;

use doorsign::assess::Assessment;
use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts, Permissions};
use doorsign::urls::Url;
use doorsign_gate::{Error, Robots};

use super::TaskResult;
use crate::Source;
use crate::source::{PageRequest, PageResponse};
use crate::store::{OuterDirectives, PageLinks, PageRecord, SavedSigns, StoredPage, UrlId};

pub(super) struct PageTask {
    pub source: Source,
    pub id: UrlId,
    pub url: Url,
    pub robots: Arc<Robots>,
    pub ignore_robots: bool,
    /// The page from an earlier run. With one, the request is conditional.
    pub stored: Option<StoredPage>,
    pub parts: Parts,
    pub keep_body: bool,
}

pub(super) enum PageResult {
    Page(Box<FetchedPage>),
    /// The stored page, which has these permissions, is still current.
    NotModified(Box<Permissions>),
    Redirect {
        status: u16,
        target: Url,
    },
    ErrorStatus(u16),
    TooLarge {
        status: u16,
    },
    Failed(Error),
}

impl PageResult {
    /// Whether the server asks us to slow down and try again.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::ErrorStatus(429 | 503))
    }
}

pub(super) struct FetchedPage {
    pub status: u16,
    pub page: Box<Page>,
    pub assessment: Box<Assessment>,
    /// Its links and canonical are still empty, because only the scheduler knows the URLs' numbers.
    pub record: PageRecord,
    pub body: Option<Vec<u8>>,
}

impl PageTask {
    pub async fn run(mut self) -> TaskResult {
        let result = match self.fetch_and_read().await {
            Ok(result) => result,
            Err(error) => PageResult::Failed(error),
        };
        TaskResult::Page {
            id: self.id,
            result,
            robots: self.robots,
        }
    }

    async fn fetch_and_read(&mut self) -> Result<PageResult, Error> {
        let response = self.fetch().await;
        self.robots = self.source.robots(&self.url).await;
        let mut response = response?;

        if response.status == 304
            && let Some(stored) = self.stored.take()
        {
            if self.has_same_directives(&stored, &response) {
                return Ok(PageResult::NotModified(stored.permissions()));
            }
            // The page must be assessed again, which takes its body. With `stored` gone, this request is unconditional.
            response = self.fetch().await?;
        }

        let status = response.status;
        let result = if let Some(target) = response.redirect.take() {
            PageResult::Redirect { status, target }
        } else if response.body.len() > MAX_PAGE_BYTES {
            PageResult::TooLarge { status }
        } else if response.is_success() {
            PageResult::Page(Box::new(self.read(response)))
        } else {
            PageResult::ErrorStatus(status)
        };
        Ok(result)
    }

    async fn fetch(&self) -> Result<PageResponse, Error> {
        let stored = self.stored.as_ref();
        let request = PageRequest {
            url: &self.url,
            ignore_robots: self.ignore_robots,
            etag: stored.and_then(|page| page.etag.as_deref()),
            last_modified: stored.and_then(|page| page.last_modified.as_deref()),
        };
        self.source.fetch_page(request).await
    }

    /// A 304 vouches only for the body. This says whether the directives in headers and robots.txt still hold too.
    fn has_same_directives(&self, stored: &StoredPage, response: &PageResponse) -> bool {
        let before = &stored.outer_directives;
        let now = OuterDirectives::of(&self.parse(response), &self.robots.rules);
        if now == *before {
            return true;
        }
        // A server may leave X-Robots-Tag out of a 304, so its absence proves nothing. Even so, a page that was
        // noindex is fetched again, in case the header has really gone.
        let omits_header = response.header("x-robots-tag").is_none();
        let has_same_noindex = now.robots_txt.is_some() == before.robots_txt.is_some();
        omits_header && has_same_noindex && stored.may_index
    }

    fn parse(&self, response: &PageResponse) -> Page {
        let headers = response.headers.iter().map(|(name, value)| (name, value));
        Page::read(&self.url, headers, &response.body, self.parts)
    }

    fn read(&self, response: PageResponse) -> FetchedPage {
        let mut page = self.parse(&response);
        if !page.is_html && self.parts.text {
            page.set_plain_text(&response.body);
        }
        let rules = &self.robots.rules;
        let now = Timestamp::now();
        let assessment = rules.assess(self.url.as_str(), Some(&page.signs), Some(now));
        let signs = SavedSigns::of(&page, rules.agent());
        let record = PageRecord {
            fetched_at: now.as_second(),
            media_type: response
                .media_type()
                .map(|media_type| media_type.as_str().to_owned()),
            etag: response.header("etag").map(str::to_owned),
            last_modified: response.header("last-modified").map(str::to_owned),
            canonical: None,
            outer_directives: OuterDirectives::of(&page, rules),
            signs: serde_json::to_string(&signs).expect("signs are plain data"),
            links: PageLinks::default(),
        };
        FetchedPage {
            status: response.status,
            page: Box::new(page),
            assessment: Box::new(assessment),
            record,
            body: self.keep_body.then_some(response.body),
        }
    }
}
