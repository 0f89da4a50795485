//! The one thread that writes. It commits, and only then hands out the events.

use std::time::{Duration, Instant};

use doorsign::date::Timestamp;
use doorsign_gate::Url;
use doorsign_lint::Finding;
use rusqlite::{Connection, Params, Result, params};
use tokio::sync::mpsc;

use super::{Content, PageRow, Store, Write};
use crate::route::Id;
use crate::sitemaps::lint_served_robots;
use crate::{CrawlError, Event, Visit};

/// At full speed, a transaction takes in batches for this long.
const LONGEST_TRANSACTION: Duration = Duration::from_millis(50);
/// How long a transaction waits for more to come.
const PATIENCE: Duration = Duration::from_millis(1);

pub(crate) fn write_all(
    store: Option<Store>,
    mut batches: mpsc::Receiver<Vec<Write>>,
    out: &mpsc::Sender<Result<Vec<Event>, CrawlError>>,
) -> Option<Store> {
    while let Some(first) = batches.blocking_recv() {
        let more = || {
            batches.try_recv().ok().or_else(|| {
                std::thread::sleep(PATIENCE);
                batches.try_recv().ok()
            })
        };
        let events = transaction(store.as_ref().map(|store| &store.connection), first, more);
        let failed = events.is_err();
        // If nobody is listening, what is on its way is still worth storing.
        let _ = out.blocking_send(events.map_err(CrawlError::from));
        if failed {
            return None;
        }
    }
    store
}

fn transaction(
    connection: Option<&Connection>,
    first: Vec<Write>,
    mut more: impl FnMut() -> Option<Vec<Write>>,
) -> Result<Vec<Event>> {
    let (mut events, mut batch, started) = (Vec::new(), Some(first), Instant::now());
    connection
        .map(|connection| connection.execute_batch("BEGIN IMMEDIATE"))
        .transpose()?;
    while let Some(writes) = batch {
        for write in writes {
            connection
                .map(|connection| Writer(connection).apply(&write))
                .transpose()?;
            match write {
                Write::Settled(_, visit, ..) | Write::Postponed(_, visit) => {
                    events.push(Event::Visit(visit))
                }
                Write::Event(event) => events.push(event),
                _ => {}
            }
        }
        batch = (started.elapsed() < LONGEST_TRANSACTION)
            .then(&mut more)
            .flatten();
    }
    connection
        .map(|connection| connection.execute_batch("COMMIT"))
        .transpose()?;
    Ok(events)
}

struct Writer<'a>(&'a Connection);

impl Writer<'_> {
    fn run(&self, sql: &str, values: impl Params) -> Result<()> {
        self.0.prepare_cached(sql)?.execute(values).map(drop)
    }

    fn site(&self, root: &Url, assignments: &str, values: &[&dyn rusqlite::ToSql]) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO sites (root) VALUES (?)",
            [root.as_str()],
        )?;
        self.0
            .execute(
                &format!("UPDATE sites SET {assignments} WHERE root = ?"),
                &*[values, &[&root.as_str()]].concat(),
            )
            .map(drop)
    }

    fn apply(&self, write: &Write) -> Result<()> {
        match write {
            Write::Waiting(id, url, route) => self.run(
                "INSERT INTO urls (id, url, found_by, found_on, depth, is_waiting) VALUES (?1, ?2, ?3, ?4, ?5, 1)
                 ON CONFLICT DO UPDATE SET found_by = ?3, found_on = ?4, depth = ?5, is_waiting = 1",
                params![id, url, route.by.name(), route.on, route.depth],
            ),
            Write::Held(id, url, route, (code, reason)) => self.run(
                "INSERT OR REPLACE INTO urls (id, url, found_by, found_on, depth, is_waiting, outcome, code, reason)
                 VALUES (?, ?, ?, ?, ?, 0, 'skipped', ?, ?)",
                params![id, url, route.by.name(), route.on, route.depth, code, reason],
            ),
            Write::Postponed(id, Visit { code, reason, .. }) => self.run(
                "UPDATE urls SET outcome = 'skipped', code = ?, reason = ? WHERE id = ? AND coalesce(outcome, 'skipped') = 'skipped'",
                params![code, reason, id],
            ),
            Write::Settled(id, visit, leads_to, content) => self.settle(*id, visit, *leads_to, content),
            Write::Listed(id, sitemap, lastmod, changefreq) => self.run(
                "INSERT OR REPLACE INTO listings VALUES (?, ?, ?, ?)",
                params![id, sitemap, lastmod.as_ref().map(|date| date.as_str()), changefreq.map(|frequency| frequency.name())],
            ),
            Write::Seeded(root) => self.site(root, "is_seeded = 1", &[]),
            Write::Paused(root, until) => self.site(root, "paused_until = max(paused_until, ?)", &[until]),
            Write::Robots(root, robots) => {
                let (status, error) = match &robots.status {
                    Ok(status) => (Some(*status), None),
                    Err(error) => (None, Some(error.to_string())),
                };
                self.site(root, "robots_status = ?, robots_error = ?, robots_txt = ?", &[&status, &error, &robots.file().body()])?;
                self.run("DELETE FROM findings WHERE url = ?", [robots.url.as_str()])?;
                self.findings(root, &robots.url, lint_served_robots(robots, &Default::default()).as_slice())
            }
            Write::SitemapsBegun(root) => {
                self.site(root, "has_sitemaps_read = 0", &[])?;
                self.run("DELETE FROM findings WHERE root = ? AND code LIKE '%sitemap%'", [root.as_str()])?;
                // The lastmod stays, to be compared with the next.
                self.run("UPDATE listings SET sitemap = NULL WHERE (SELECT instr(url, ?) FROM urls WHERE urls.id = listings.id) = 1", [root.as_str()])
            }
            Write::SitemapsRead(root, files) => {
                self.site(root, "has_sitemaps_read = 1", &[])?;
                files.iter().try_for_each(|(url, findings)| self.findings(root, url, findings))
            }
            Write::Event(_) => Ok(()),
        }
    }

    fn findings(&self, root: &Url, url: &Url, findings: &[Finding]) -> Result<()> {
        findings.iter().try_for_each(|finding| {
            let values = params![
                root.as_str(),
                url.as_str(),
                finding.code,
                finding.severity.name(),
                finding.message,
                finding.place.line
            ];
            self.run("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)", values)
        })
    }

    fn settle(&self, id: Id, visit: &Visit, leads_to: Option<Id>, content: &Content) -> Result<()> {
        if let Content::NotDue | Content::Unchanged = content {
            // What a fault in between left in the row no longer holds.
            self.run(
                "UPDATE urls SET is_waiting = 0, outcome = 'fetched', code = iif(outcome != 'fetched', 'not-modified', code),
                 reason = iif(outcome != 'fetched', '', reason), status = iif(outcome != 'fetched', 200, status) WHERE id = ?",
                [id],
            )?;
        } else {
            self.run(
                "UPDATE urls SET is_waiting = 0, outcome = ?, code = ?, reason = ?, status = ?, leads_to = ? WHERE id = ?",
                params![visit.outcome.name(), visit.code, visit.reason, visit.status, leads_to, id],
            )?;
        }
        match content {
            Content::New(row) => self.page(id, visit, row),
            Content::Unchanged => self.run(
                "UPDATE pages SET fetched_at = ? WHERE id = ?",
                params![Timestamp::now().as_second(), id],
            ),
            Content::Gone => self
                .run("DELETE FROM pages WHERE id = ?", [id])
                .and_then(|()| self.run("DELETE FROM texts WHERE page = ?", [id])),
            Content::NotDue | Content::Kept => Ok(()),
        }
    }

    fn page(&self, id: Id, visit: &Visit, row: &PageRow) -> Result<()> {
        let (Some(page), Some(may)) = (&visit.page, &visit.permissions) else {
            return Ok(());
        };
        let [links, nofollow_links] = row
            .links
            .each_ref()
            .map(|ids| serde_json::to_string(ids).expect("plain data"));
        let (expiry, revisit) = (
            may.unavailable_after.map(Timestamp::as_second),
            may.revisit_after.map(|period| period.as_secs() as i64),
        );
        self.run(
            "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                row.fetched_at,
                row.media_type,
                row.etag,
                row.last_modified,
                page.title,
                may.index,
                may.follow,
                may.archive,
                may.max_snippet,
                expiry,
                revisit,
                row.canonical,
                row.outer_directives,
                row.signs,
                links,
                nofollow_links,
            ],
        )?;
        if !may.index
            || visit.allowed == Some(false)
            || page.text.content.is_empty() && page.title.is_none()
        {
            return self.run("DELETE FROM texts WHERE page = ?", [id]);
        }
        let for_snippets = (!page.text.no_snippet.is_empty()).then(|| page.text.for_snippets());
        let values = params![id, page.description, for_snippets, page.text.content];
        self.run(
            "INSERT OR REPLACE INTO texts (page, description, for_snippets, content) VALUES (?, ?, ?, ?)",
            values,
        )
    }
}
