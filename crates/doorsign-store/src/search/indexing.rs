//! Brings the word index up to date. Searches do this, so that a crawl that is never searched does not pay for it.
//!
//! Each row of `texts` has a rising serial number, and `crawl.indexed_up_to` is the last one that has been indexed.

use rusqlite::{Connection, Result, params};

use super::query::separate_unspaced_words;
use crate::columns::text;

/// Transactions are kept short, so that a crawl that is running gets its turns to write.
const TEXTS_PER_TRANSACTION: i64 = 2000;

/// Indexes the texts that were stored since the last search, and drops those that are gone.
pub(super) fn update_index(connection: &Connection) -> Result<()> {
    if !has_new_texts(connection)? {
        return Ok(());
    }
    while has_new_texts(connection)? {
        connection.execute_batch("BEGIN IMMEDIATE")?;
        index_next_texts(connection)?;
        connection.execute_batch("COMMIT")?;
    }
    let sql = "DELETE FROM words WHERE rowid NOT IN (SELECT serial FROM texts)";
    connection.execute(sql, [])?;
    Ok(())
}

fn has_new_texts(connection: &Connection) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM texts WHERE serial > indexed_up_to) FROM crawl";
    connection.query_row(sql, [], |row| row.get(0))
}

fn index_next_texts(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare_cached(
        "SELECT serial, title, description, content FROM texts JOIN pages ON pages.id = page
         WHERE serial > (SELECT indexed_up_to FROM crawl)
         ORDER BY serial LIMIT ?",
    )?;
    let mut insert =
        connection.prepare_cached("INSERT INTO words (rowid, title, content) VALUES (?, ?, ?)")?;
    let mut rows = select.query([TEXTS_PER_TRANSACTION])?;
    let mut last_serial = None;
    while let Some(row) = rows.next()? {
        let serial: i64 = row.get(0)?;
        let title = separate_unspaced_words(text(row, 1)?.unwrap_or_default());
        let description = separate_unspaced_words(text(row, 2)?.unwrap_or_default());
        let content = separate_unspaced_words(text(row, 3)?.unwrap_or_default());
        insert.execute(params![serial, title, [description, content].join("\n")])?;
        last_serial = Some(serial);
    }
    // If the only new texts have lost their pages, the mark must still pass them, or indexing would never end.
    connection.execute(
        "UPDATE crawl SET indexed_up_to = coalesce(?, (SELECT max(serial) FROM texts))",
        [last_serial],
    )?;
    tracing::debug!(last_serial, "indexed stored texts");
    Ok(())
}
