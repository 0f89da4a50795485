//! What can be wrong with a table, or with one of its rows.

use std::str::Utf8Error;

/// Why a table cannot be read. [`Table`](super::Table) reports it as the cause in a [`FileError`](crate::FileError).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The first row holds a zero byte.
    #[error("it is not text, or is UTF-16 with no byte order mark; save it as UTF-8")]
    NotText,
    /// The file is JSON in another shape than JSON lines.
    #[error(
        "it looks like JSON, but its first line is not one valid object; give one object a line"
    )]
    NotJsonLines,
    /// The column that was asked for is missing.
    #[error("no column is called {name:?}; the first row has: {first_row}")]
    MissingColumn {
        /// The name that was asked for.
        name: String,
        /// The start of the first row.
        first_row: String,
    },
    /// The key column's header appears twice.
    #[error("two columns are called {0:?}; rename one")]
    DuplicateColumn(String),
    /// The column with this header sounds as if it held the URLs, but another one does.
    #[error("the URLs are not under {0:?}; call their column \"url\", or name it with --column")]
    UrlsInOtherColumn(String),
    /// No header says which of several columns of URLs is meant.
    #[error("several columns hold URLs; call one \"url\", or name it with --column")]
    SeveralUrlColumns,
    /// A row does not end within the limit.
    #[error(
        "a row is longer than the limit of 64 MiB, so it lacks a line end or a closing quote; \
        if quotes are text in this file, pass --quoting none"
    )]
    RowTooLong,
    /// A quoted cell may hide rows.
    #[error(
        "line {line} opens a quote that closes on a later line, and the lines between look like rows of their own; \
        pass --quoting none if quotes are text in this file, or --quoting csv if they enclose cells"
    )]
    AmbiguousQuotes {
        /// The line on which the row starts, counted from 1.
        line: u64,
    },
}

impl TableError {
    pub(super) fn missing_column(name: &str, first_row: &str) -> Self {
        const SHOWN_CHARACTERS: usize = 200;
        Self::MissingColumn {
            name: name.to_owned(),
            first_row: first_row.chars().take(SHOWN_CHARACTERS).collect(),
        }
    }
}

/// Why a cell of one row cannot be read. The table's other rows are not affected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// A line of a plain list has a URL after other text.
    #[error("the line holds more than one URL, or other words first; give each URL a line")]
    SeveralUrls,
    /// A quoted cell does not end.
    #[error("a quote is opened and never closed; if quotes are text here, pass --quoting none")]
    UnclosedQuote,
    /// The row has text past the table's last column.
    #[error(
        "the row has more than the table's {columns} cells; quote a cell that holds the separator"
    )]
    TooManyCells {
        /// How many columns the table has.
        columns: usize,
    },
    /// The cell is in another encoding.
    #[error("the text is not UTF-8; save the file as UTF-8")]
    NotUtf8(#[from] Utf8Error),
    /// A line of a JSON lines file is malformed.
    #[error("the line is not a JSON object ({0})")]
    NotJsonObject(serde_json::Error),
}
