//! What an earlier run left, read back for the scheduler.

use std::sync::Arc;

use doorsign_gate::Url;
use foldhash::{HashMap, HashSet};
use rusqlite::Row;

use super::Store;
use crate::revisit::Earlier;
use crate::route::{Id, Route};
use crate::{CrawlError, FoundBy};

#[derive(Default)]
pub(crate) struct Memory {
    pub sites: Vec<StoredSite>,
    /// In order of their numbers, which have no gaps.
    pub urls: Vec<StoredUrl>,
    pub pages: HashMap<Id, Earlier>,
}

pub(crate) struct StoredSite {
    pub root: Url,
    pub is_seeded: bool,
    pub has_sitemaps_read: bool,
    pub paused_until: i64,
}

pub(crate) struct StoredUrl {
    pub url: Arc<str>,
    pub route: Route,
    pub is_waiting: bool,
    /// Why it was skipped, if it was.
    pub skipped_for: Option<String>,
}

impl Store {
    pub fn select<T, All: FromIterator<T>>(
        &self,
        sql: &str,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<All, CrawlError> {
        Ok(self
            .connection
            .prepare(sql)?
            .query_map([], read)?
            .collect::<Result<_, _>>()?)
    }

    pub fn recall(&self) -> Result<Memory, CrawlError> {
        let has_gaps: bool = self.connection.query_row(
            "SELECT count(*) != coalesce(max(id), 0) FROM urls",
            [],
            |row| row.get(0),
        )?;
        if has_gaps {
            return Err(CrawlError::Refused(
                "rows were deleted from the table `urls`, so the crawl cannot go on; crawl into a new file"
                    .into(),
            ));
        }
        let sites: Vec<_> = self.select(
            "SELECT root, is_seeded, has_sitemaps_read, paused_until FROM sites",
            |row| {
                let (is_seeded, has_sitemaps_read, paused_until) =
                    (row.get(1)?, row.get(2)?, row.get(3)?);
                Ok(row
                    .get::<_, String>(0)?
                    .parse()
                    .ok()
                    .map(|root| StoredSite {
                        root,
                        is_seeded,
                        has_sitemaps_read,
                        paused_until,
                    }))
            },
        )?;
        let mut places = HashSet::<Arc<str>>::default();
        let mut shared = |text: Arc<str>| {
            places
                .get(&text)
                .cloned()
                .unwrap_or_else(|| (places.insert(text.clone()), text).1)
        };
        let sql = "SELECT url, found_by, found_on, depth, is_waiting, iif(outcome = 'skipped' AND NOT is_waiting, code, NULL) FROM urls ORDER BY id";
        let urls = self.select(sql, |row| {
            let by = FoundBy::ALL.into_iter().find(|by| {
                row.get_ref(1)
                    .is_ok_and(|name| name.as_str().ok() == Some(by.name()))
            });
            let route = Route {
                by: by.unwrap_or(FoundBy::Link),
                on: row.get::<_, Option<_>>(2)?.map(&mut shared),
                depth: row.get(3)?,
            };
            Ok(StoredUrl {
                url: row.get(0)?,
                route,
                is_waiting: row.get(4)?,
                skipped_for: row.get(5)?,
            })
        })?;
        let sql = "SELECT id, fetched_at, etag, last_modified, revisit_after, may_index, may_follow, outer_directives, lastmod
                   FROM pages LEFT JOIN listings USING (id)";
        let pages = self.select(sql, |row| {
            let earlier = Earlier {
                fetched_at: row.get(1)?,
                etag: row.get(2)?,
                last_modified: row.get(3)?,
                revisit_after: row.get(4)?,
                may_index: row.get(5)?,
                may_follow: row.get(6)?,
                outer_directives: row.get(7)?,
                lastmod: row.get(8)?,
                listed: (None, None),
            };
            Ok((row.get(0)?, earlier))
        })?;
        Ok(Memory {
            sites: sites.into_iter().flatten().collect(),
            urls,
            pages,
        })
    }
}
