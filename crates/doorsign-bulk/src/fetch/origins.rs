//! The distinct origins of a list or table of URLs.

use std::io;

use doorsign::urls::{origin_of, root_of};
use doorsign_files::table::{RowError, Table};
use hashlink::LinkedHashSet;

/// The origins to ask, each once, in the order in which they were first added.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    origins: LinkedHashSet<String>,
}

/// Why a row of a table gives no origin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidRow {
    /// The row cannot be divided into its cells.
    #[error(transparent)]
    Malformed(RowError),
    /// The cell holds something other than a URL that can be fetched.
    #[error("not an http or https URL")]
    NotHttpUrl,
}

/// Why a table gives no origins.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OriginsError {
    /// The table cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// No row is valid, which suggests the wrong file or the wrong column.
    #[error("{table} holds no http or https URL")]
    NoUrls {
        /// The table's name.
        table: String,
    },
}

impl Origins {
    /// Collects the origins of a table's URLs. `on_invalid` gets the line of each row that has none.
    pub fn from_table(
        table: &mut Table,
        mut on_invalid: impl FnMut(u64, InvalidRow),
    ) -> Result<Self, OriginsError> {
        let mut origins = Self::default();
        table.for_each_row(|row| {
            let added = match row.key() {
                Ok(url) => origins.add(&url),
                Err(cause) => Err(InvalidRow::Malformed(cause)),
            };
            if let Err(invalid) = added {
                on_invalid(row.line, invalid);
            }
            io::Result::Ok(())
        })?;
        if origins.origins.is_empty() {
            return Err(OriginsError::NoUrls {
                table: table.name().to_owned(),
            });
        }
        Ok(origins)
    }

    /// Adds the origin of a URL, unless it is there already.
    pub fn add(&mut self, url: &str) -> Result<(), InvalidRow> {
        // Most URLs repeat an origin in its usual spelling, which can be seen without parsing the host.
        if root_of(url).is_some_and(|root| self.origins.contains(root)) {
            return Ok(());
        }
        let origin = origin_of(url).ok_or(InvalidRow::NotHttpUrl)?;
        // Unlike `insert`, this leaves a known origin in its place in the order.
        self.origins.replace(origin);
        Ok(())
    }

    /// The origins, as [`origin_of`] spells them.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.origins.iter().map(String::as_str)
    }
}
