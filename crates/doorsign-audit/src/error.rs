//! Why an audit could not be carried out.

use doorsign::urls::Url;
use doorsign_crawl::CrawlError;
use doorsign_lint::UnknownLint;
use doorsign_store::StoreError;

/// Why an audit could not be carried out. A problem of the site is not an error, but a finding.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// No check and no lint has this code.
    #[error(transparent)]
    UnknownCode(UnknownLint),
    /// A request failed on our side, so any findings would blame the site for it.
    #[error("the site cannot be audited: {0}")]
    LocalFailure(String),
    /// The request for a sitemap failed on our side.
    #[error("cannot fetch {url}")]
    SitemapRequest {
        /// The sitemap.
        url: Box<Url>,
        /// The failure.
        source: doorsign_gate::Error,
    },
    /// There were no pages to check, so the lack of findings means nothing.
    #[error("no page of {site} that {agent} may fetch could be read, so nothing was audited")]
    NothingAudited {
        /// The first URL of the crawl.
        site: String,
        /// The robot for which the site was judged.
        agent: String,
    },
    /// One of the crawl's threads failed.
    #[error("the crawl ended without finishing")]
    Unfinished,
    /// The crawl failed.
    #[error(transparent)]
    Crawl(#[from] CrawlError),
    /// The crawl database cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The site's folder cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
