//! Fetches pages and sitemaps through the gate.

use std::io::{self, Seek, Write};

use doorsign::page::MAX_PAGE_BYTES;
use doorsign::sitemap::MAX_BYTES;
use doorsign::urls::Url;
use doorsign_gate::header::{HeaderValue, IF_MODIFIED_SINCE, IF_NONE_MATCH};
use doorsign_gate::{Error, Gate};

use super::{PageRequest, PageResponse, SitemapResponse};

/// A larger sitemap waits in a temporary file until it is read.
const MAX_SITEMAP_BYTES_IN_MEMORY: usize = 1 << 20;

pub(super) async fn fetch_page(gate: &Gate, page: PageRequest<'_>) -> Result<PageResponse, Error> {
    let mut request = gate.get(page.url).ignore_robots(page.ignore_robots);
    if let Some(etag) = header_value(page.etag) {
        request = request.header(IF_NONE_MATCH, etag);
    }
    if let Some(date) = header_value(page.last_modified) {
        request = request.header(IF_MODIFIED_SINCE, date);
    }
    let response = request.send().await?;
    let mut fetched = PageResponse {
        status: response.status(),
        headers: response.header_pairs(),
        redirect: response.redirect().transpose()?,
        body: Vec::new(),
    };
    if fetched.is_body_needed() {
        fetched.body = response.body(MAX_PAGE_BYTES + 1).await?.bytes;
    }
    Ok(fetched)
}

fn header_value(text: Option<&str>) -> Option<HeaderValue> {
    text?.parse().ok()
}

/// Downloads the whole file before it is read, so that a slow reader does not hold the connection.
pub(super) async fn fetch_sitemap(
    gate: &Gate,
    url: &Url,
    ignore_robots: bool,
) -> Result<SitemapResponse, Error> {
    // A sitemap can be much larger than a page, so it gets more time.
    let request = gate.get(url).ignore_robots(ignore_robots).timeout_factor(4);
    let mut response = request.follow_redirects().await?;
    let mut body = tempfile::spooled_tempfile(MAX_SITEMAP_BYTES_IN_MEMORY);
    let mut length = 0;
    // The download goes just past the limit, so that the reader can report that the file is too large.
    while response.status() < 300 && length <= MAX_BYTES {
        let Some(chunk) = response.chunk().await? else {
            break;
        };
        body.write_all(&chunk).map_err(temporary_file_error)?;
        length += chunk.len();
    }
    body.rewind().map_err(temporary_file_error)?;
    Ok(SitemapResponse {
        url: response.url().clone(),
        status: response.status(),
        body: Box::new(body),
    })
}

fn temporary_file_error(error: io::Error) -> Error {
    Error::local(format!(
        "cannot keep the sitemap in a temporary file: {error}; check TMPDIR"
    ))
    .caused_by(error)
}
