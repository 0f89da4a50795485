//! Makes sitemap entries from a list of URLs, or from a table with dates and priorities.

use doorsign::date::Date;
use doorsign::sitemap::{ChangeFrequency, Entry};
use doorsign_files::table::{Row, RowError, Table};

use crate::{RefusedEntry, SitemapError, SitemapSet};

const LASTMOD_HEADERS: &[&str] = &[
    "lastmod",
    "last modified",
    "modified",
    "updated",
    "last updated",
    "date modified",
];
const CHANGEFREQ_HEADERS: &[&str] = &["changefreq", "change frequency"];
const PRIORITY_HEADERS: &[&str] = &["priority"];

/// What [`SitemapSet::add_table`] noticed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AddedTable {
    /// How many rows have another scheme or host than the sitemap. Their own robots.txt must name it.
    pub foreign_urls: u64,
}

/// What is wrong with one row of a table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RowProblem {
    /// The row has no URL that can be read, so it is left out.
    #[error(transparent)]
    Unreadable(RowError),
    /// The URL cannot be listed, so the row is left out.
    #[error(transparent)]
    Refused(RefusedEntry),
    /// An optional cell makes no sense, so the URL is listed without it.
    #[error("{cell:?} is not {expected}; the URL is written without it")]
    InvalidCell {
        /// The cell's text.
        cell: String,
        /// What the column should hold.
        expected: &'static str,
    },
}

/// A column that a table may have besides its URLs.
struct OptionalColumn<T> {
    position: Option<usize>,
    parse: fn(&str) -> Option<T>,
    expected: &'static str,
}

impl<T> OptionalColumn<T> {
    /// The row's value in this column. An invalid one is reported, and counts as absent.
    fn read(&self, row: Row, report: &mut impl FnMut(u64, RowProblem)) -> Option<T> {
        let Ok(Some(cell)) = row.optional(self.position) else {
            return None;
        };
        let value = (self.parse)(&cell);
        if value.is_none() {
            let problem = RowProblem::InvalidCell {
                cell: cell.into_owned(),
                expected: self.expected,
            };
            report(row.line, problem);
        }
        value
    }
}

impl SitemapSet {
    /// Adds an entry for each row. `report` gets each problem with its line number, and the work goes on.
    pub fn add_table(
        &mut self,
        table: &mut Table,
        mut report: impl FnMut(u64, RowProblem),
    ) -> Result<AddedTable, SitemapError> {
        let lastmod = OptionalColumn {
            position: table.layout().column(LASTMOD_HEADERS),
            parse: Date::parse,
            expected: "a date that can be read in only one way, such as 2027-01-31",
        };
        let changefreq = OptionalColumn {
            position: table.layout().column(CHANGEFREQ_HEADERS),
            parse: ChangeFrequency::parse,
            expected: "a changefreq",
        };
        let priority = OptionalColumn {
            position: table.layout().column(PRIORITY_HEADERS),
            parse: parse_priority,
            expected: "a priority from 0 to 1",
        };

        let mut added = AddedTable::default();
        table.for_each_row(|row| {
            let mut entry = match row.key() {
                Ok(url) => Entry::new(url),
                Err(cause) => {
                    report(row.line, RowProblem::Unreadable(cause));
                    return Ok(());
                }
            };
            entry.lastmod = lastmod.read(row, &mut report);
            entry.changefreq = changefreq.read(row, &mut report);
            entry.priority = priority.read(row, &mut report);
            match self.add(&entry) {
                Ok(url) if url.host() == self.base.host() && url.scheme() == self.base.scheme() => {
                }
                Ok(_) => added.foreign_urls += 1,
                Err(SitemapError::Refused(refused)) => {
                    report(row.line, RowProblem::Refused(refused));
                }
                Err(error) => return Err(error),
            }
            Ok(())
        })?;
        Ok(added)
    }
}

/// A priority is at most 1, so a comma in it can only be a decimal comma.
fn parse_priority(cell: &str) -> Option<f64> {
    let priority = cell.replace(',', ".").parse().ok()?;
    (0.0..=1.0).contains(&priority).then_some(priority)
}
