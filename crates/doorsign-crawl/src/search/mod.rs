//! Full-text search over a stored crawl, which honours what each page's directives allow.

mod query;
mod snippet;

use std::path::Path;

use doorsign::date::Timestamp;
use rusqlite::{OptionalExtension, params};

use self::query::{Query, spaced};
use crate::CrawlError;
use crate::store::Store;

/// A stored crawl, open for searching.
#[derive(Debug)]
pub struct Index(Store);

/// A page that matches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: Option<String>,
    /// An excerpt. Empty if the page forbids one.
    pub snippet: String,
}

/// A page that is listed: not expired, and not a copy of one that is.
const LISTED: &str = "coalesce(unavailable_after >= ?2, 1)
    AND NOT EXISTS (SELECT 1 FROM texts AS other JOIN pages AS original ON original.id = other.page
                    WHERE other.page = pages.canonical AND original.canonical IS NULL)";

impl Index {
    /// Opens a crawl database.
    pub fn open(path: &Path) -> Result<Self, CrawlError> {
        Store::open(path).map(Self)
    }

    /// Indexes the pages that were stored since the last search, and drops those that have left.
    fn catch_up(&self) -> Result<(), CrawlError> {
        const PER_TRANSACTION: i64 = 2000;
        let connection = &self.0.connection;
        let is_behind =
            "SELECT EXISTS (SELECT 1 FROM texts WHERE serial > indexed_up_to) FROM crawl";
        let mut was_behind = false;
        // In short transactions, so that a crawl which is running gets its turns.
        while connection.query_row(is_behind, [], |row| row.get(0))? {
            connection.execute_batch("BEGIN IMMEDIATE")?;
            let mut select = connection.prepare_cached(
                "SELECT serial, coalesce(title, ''), coalesce(description, ''), content FROM texts JOIN pages ON pages.id = page
                 WHERE serial > (SELECT indexed_up_to FROM crawl) ORDER BY serial LIMIT ?",
            )?;
            let (mut rows, mut last) = (select.query([PER_TRANSACTION])?, None);
            while let Some(row) = rows.next()? {
                let text = |column| {
                    row.get_ref(column)
                        .map(|value| spaced(value.as_str().unwrap_or_default()))
                };
                last = Some(row.get::<_, i64>(0)?);
                let values = params![last, text(1)?, [text(2)?, text(3)?].join("\n")];
                connection
                    .prepare_cached("INSERT INTO words (rowid, title, content) VALUES (?, ?, ?)")?
                    .execute(values)?;
            }
            connection.execute(
                "UPDATE crawl SET indexed_up_to = coalesce(?, (SELECT max(serial) FROM texts))",
                [last],
            )?;
            connection.execute_batch("COMMIT")?;
            was_behind = true;
        }
        if was_behind {
            connection.execute(
                "DELETE FROM words WHERE rowid NOT IN (SELECT serial FROM texts)",
                [],
            )?;
        }
        Ok(())
    }

    /// The best pages that have all the words. `"two words"` is a phrase; nothing else in a query is syntax.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>, CrawlError> {
        let Some(query) = Query::parse(query) else {
            return Ok(Vec::new());
        };
        self.catch_up()?;
        let mut statement = self.0.connection.prepare(&format!(
            "WITH best AS MATERIALIZED (
                SELECT serial, bm25(words, 8.0, 1.0) AS score FROM words JOIN texts ON serial = words.rowid JOIN pages ON pages.id = page
                WHERE words MATCH ?1 AND {LISTED} ORDER BY score LIMIT ?3)
             SELECT url, title, max_snippet, coalesce(for_snippets, content) FROM best JOIN texts USING (serial)
             JOIN pages ON pages.id = page JOIN urls ON urls.id = page ORDER BY score"
        ))?;
        let values = params![
            query.expression,
            Timestamp::now().as_second(),
            i64::try_from(limit).unwrap_or(-1)
        ];
        let hits = statement.query_map(values, |row| {
            let snippet = snippet::excerpt(row.get_ref(3)?.as_str()?, &query.words, row.get(2)?);
            Ok(Hit {
                url: row.get(0)?,
                title: row.get(1)?,
                snippet,
            })
        })?;
        Ok(hits.collect::<Result<_, _>>()?)
    }

    /// A page's stored text. The inner error says why it cannot be shown.
    pub fn cached(&self, url: &str) -> Result<Result<String, &'static str>, CrawlError> {
        let url = doorsign_gate::parse_url(url).map_or_else(
            |_| url.to_owned(),
            |url| url[..url::Position::AfterQuery].to_owned(),
        );
        let sql =
            "SELECT content, may_archive, max_snippet IS 0, coalesce(unavailable_after < ?2, 0)
                   FROM urls JOIN pages USING (id) LEFT JOIN texts ON page = id WHERE url = ?1";
        let found = self
            .0
            .connection
            .query_row(sql, params![url, Timestamp::now().as_second()], |row| {
                row.try_into()
            })
            .optional()?;
        Ok(match found {
            None => Err("the crawl has not stored that page"),
            Some((_, false, _, _)) => Err("the page forbids a stored copy with noarchive"),
            Some((_, _, true, _)) => Err("the page forbids a stored copy with nosnippet"),
            Some((_, _, _, true)) => Err("the page's unavailable_after has passed"),
            Some((text, true, false, false)) => Option::ok_or(
                text,
                "the page is noindex or has no text, so none is stored",
            ),
        })
    }
}
