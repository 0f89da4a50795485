//! Fetches and reads one URL. This runs on any of the crawl's threads.

use std::sync::Arc;

use doorsign::MediaType;
use doorsign::assess::Assessment;
use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign_gate::{Error, Robots, Url};

use crate::Source;
use crate::revisit::Earlier;
use crate::source::{Ask, Fetched};
use crate::store::{PageRow, outer_directives};

pub(super) struct Job {
    pub url: Url,
    pub robots: Arc<Robots>,
    pub ignore_robots: bool,
    pub earlier: Option<Earlier>,
    pub parts: Parts,
    pub keep_body: bool,
}

pub(super) enum Answer {
    Page(Box<Read>),
    Unchanged(Earlier),
    Redirect(u16, Url),
    Status(u16),
    TooLarge(u16),
    Failed(Error),
}

pub(super) struct Read {
    pub status: u16,
    pub page: Box<Page>,
    pub assessment: Box<Assessment>,
    pub row: PageRow,
    pub body: Option<Vec<u8>>,
}

fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers
        .iter()
        .find(|(own, _)| own == name)
        .map(|(_, value)| &**value)
}

fn media_type(headers: &[(String, String)]) -> Option<MediaType> {
    MediaType::parse(header(headers, "content-type")?)
}

impl Job {
    /// Also gives the origin's robots.txt as it is now.
    pub async fn run(mut self, source: &Source) -> (Answer, Arc<Robots>) {
        let mut fetched = self.fetch(source).await;
        self.robots = source.robots(&self.url).await;
        if let (
            Ok(Fetched {
                status: 304,
                headers,
                ..
            }),
            Some(earlier),
        ) = (&fetched, self.earlier.take())
        {
            // A server may leave X-Robots-Tag out of a 304, so its absence proves nothing.
            let outer = outer_directives(&self.page(headers, b""), &self.robots.rules);
            let in_robots_txt = |directives: &str| directives.contains("robots.txt");
            let is_silent = header(headers, "x-robots-tag").is_none()
                && in_robots_txt(&outer) == in_robots_txt(&earlier.outer_directives);
            if outer == earlier.outer_directives || is_silent && earlier.may_index {
                return (Answer::Unchanged(earlier), self.robots);
            }
            fetched = self.fetch(source).await;
        }
        let answer = match fetched {
            Err(error) => Answer::Failed(error),
            Ok(Fetched {
                status,
                redirect: Some(target),
                ..
            }) => Answer::Redirect(status, target),
            Ok(fetched) if fetched.body.len() > MAX_PAGE_BYTES => Answer::TooLarge(fetched.status),
            Ok(
                fetched @ Fetched {
                    status: 200..300, ..
                },
            ) => Answer::Page(Box::new(self.read(fetched))),
            Ok(fetched) => Answer::Status(fetched.status),
        };
        (answer, self.robots)
    }

    async fn fetch(&self, source: &Source) -> Result<Fetched, Error> {
        let (etag, last_modified) = self.earlier.as_ref().map_or((None, None), |earlier| {
            (earlier.etag.as_deref(), earlier.last_modified.as_deref())
        });
        let is_text = |headers: &[_]| {
            media_type(headers).is_none_or(|kind| kind.is_html() || kind.is_plain_text())
        };
        let ask = Ask {
            ignore_robots: self.ignore_robots,
            etag,
            last_modified,
        };
        source
            .fetch(&self.url, ask, |status, headers| {
                (200..300).contains(&status) && is_text(headers)
            })
            .await
    }

    fn page(&self, headers: &[(String, String)], body: &[u8]) -> Page {
        let headers = headers.iter().map(|(name, value)| (name, value));
        Page::read(&self.url, headers, body, self.parts)
    }

    fn read(
        &self,
        Fetched {
            status,
            headers,
            body,
            ..
        }: Fetched,
    ) -> Read {
        let (mut page, now) = (self.page(&headers, &body), Timestamp::now());
        if !page.is_html && self.parts.text {
            page.set_plain_text(&body);
        }
        let assessment = self
            .robots
            .rules
            .assess(self.url.as_str(), Some(&page.signs), Some(now));
        let [etag, last_modified] =
            ["etag", "last-modified"].map(|name| header(&headers, name).map(str::to_owned));
        let row = PageRow {
            etag,
            last_modified,
            media_type: media_type(&headers).map(|kind| kind.as_str().to_owned()),
            ..PageRow::of(&page, &self.robots.rules, now)
        };
        Read {
            status,
            page: Box::new(page),
            assessment: Box::new(assessment),
            row,
            body: self.keep_body.then_some(body),
        }
    }
}
