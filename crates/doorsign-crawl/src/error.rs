//! Why a crawl or a search could not go on.

/// Why a crawl or a search could not go on. A page that fails is not one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CrawlError {
    /// The file is not a crawl database that this program may use. It was not changed.
    #[error("{0}")]
    Refused(String),
    /// SQLite failed, as on a full disk.
    #[error("the crawl database cannot be used: {0}")]
    Store(String),
    /// A file or a thread could not be had.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<rusqlite::Error> for CrawlError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}
