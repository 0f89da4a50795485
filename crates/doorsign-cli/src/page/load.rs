//! Reads or fetches the page, and the files of its site that apply to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use doorsign::RobotsOutcome;
use doorsign::assess::SiteSigns;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign::urls::without_credentials;
use doorsign::usage::TdmFile;
use doorsign_gate::{Error, Response, Url};

use super::Arguments;
use crate::options::{Network, as_url};
use crate::{output, robots_source, usage};

/// Everything that was read.
pub struct LoadedPage {
    /// The page's address, after redirects.
    pub url: Url,
    /// `None` if robots.txt kept us from fetching it.
    pub page: Option<Page>,
    robots_txt: Option<RobotsOutcome>,
    tdm_file: Option<TdmFile>,
}

impl LoadedPage {
    pub fn site_signs(&self) -> SiteSigns {
        let signs = match &self.robots_txt {
            Some(robots_txt) => SiteSigns::new(robots_txt.clone()),
            None => SiteSigns::default(),
        };
        signs.with_tdm_file(self.tdm_file.clone())
    }
}

/// Files that the user names replace those of the live site.
pub fn load(arguments: &Arguments) -> Result<LoadedPage> {
    let mut loaded = match as_url(&arguments.page)? {
        Some(url) => fetch(arguments, &url)?,
        None => read_file(arguments)?,
    };
    if let Some(source) = &arguments.robots {
        loaded.robots_txt = Some(robots_source::load(source, &arguments.network)?);
    }
    if arguments.tdmrep.is_some() {
        loaded.tdm_file = usage::load_tdm_file(arguments.tdmrep.as_deref(), &arguments.network)?;
    }
    Ok(loaded)
}

fn read_file(arguments: &Arguments) -> Result<LoadedPage> {
    let path = Path::new(&arguments.page);
    let body = doorsign_files::read_limited(path, MAX_PAGE_BYTES)?;
    let url = match &arguments.url {
        Some(url) => url.clone(),
        None => address_of_file(path, arguments.robots.as_deref())?,
    };
    let is_bare_utf16 = matches!(body[..], [b'<', 0, ..] | [0, b'<', ..]);
    ensure!(
        !is_bare_utf16,
        "{} is UTF-16 with no byte order mark, which robots cannot read; save it as UTF-8",
        arguments.page
    );

    // A server would choose the markup's syntax by the file's name. A header from the user comes later, and wins.
    let mut headers = Vec::new();
    let media_type = doorsign_files::media_type(path);
    if matches!(media_type, "text/html" | "application/xhtml+xml") {
        headers.push(("Content-Type".to_owned(), media_type.to_owned()));
    }
    headers.extend_from_slice(&arguments.headers);
    Ok(LoadedPage {
        page: Some(Page::read(&url, headers, &body, Parts::LINKS)),
        url,
        robots_txt: None,
        tdm_file: None,
    })
}

/// The `file:` URL by which a page is judged if the user gives no address.
fn address_of_file(path: &Path, robots_txt: Option<&str>) -> Result<Url> {
    let mut path = std::path::absolute(path)?;
    if let Some(robots_txt) = robots_txt {
        match path_on_site(&path, Path::new(robots_txt)) {
            Some(on_site) => path = on_site,
            None => output::warning(
                "robots.txt is applied to the file's own path; give the page's address with --url",
            ),
        }
    }
    Url::from_file_path(path)
        .ok()
        .context("the file's path makes no URL; give the page's address with --url")
}

/// A robots.txt stands at its site's root, so a page in the same folder or below has a known path on the site.
fn path_on_site(page: &Path, robots_txt: &Path) -> Option<PathBuf> {
    let robots_txt = std::path::absolute(robots_txt).ok()?;
    let below_root = page.strip_prefix(robots_txt.parent()?).ok()?;
    Some(Path::new("/").join(below_root))
}

fn fetch(arguments: &Arguments, url: &Url) -> Result<LoadedPage> {
    ensure!(
        arguments.url.is_none(),
        "--url is for a page that is read from a file; leave it out"
    );
    let network = arguments.network.connect([url])?;
    let mut last_url = url.clone();
    let request = network.gate.get(url);
    let request = request.follow_redirects_noting(|target| last_url = target.clone());
    let page = match network.wait(request) {
        Ok(response) => Some(read_response(&network, response, &arguments.headers)?),
        Err(refusal @ (Error::Disallowed(_) | Error::Unreachable(_))) => {
            let our_name = network.gate.agent();
            output::warning(format_args!(
                "{last_url} was not fetched as {our_name}: {refusal}"
            ));
            None
        }
        Err(error) => return Err(Network::failure(url)(error)),
    };

    let mut tdm_file = None;
    if let Some(page) = &page {
        last_url = page.url.clone();
        if arguments.tdmrep.is_none() {
            tdm_file = fetch_tdm_file(&network, &page.url);
        }
    }
    let robots = network.wait(network.gate.robots(&last_url));
    Ok(LoadedPage {
        url: without_credentials(last_url),
        page,
        robots_txt: Some(robots.outcome.clone()),
        tdm_file,
    })
}

fn read_response(
    network: &Network,
    response: Response,
    extra_headers: &[(String, String)],
) -> Result<Page> {
    let url = response.url().clone();
    Network::require_success(&url, response.status())?;
    let mut headers = response.header_pairs();
    headers.extend_from_slice(extra_headers);

    // Only HTML has signs in its body, so no other body is downloaded.
    let without_body = Page::read(&url, headers.clone(), b"", Parts::LINKS);
    if !without_body.is_html {
        return Ok(without_body);
    }
    // The extra byte shows that the page is longer than the limit.
    let body = network.wait(response.body(MAX_PAGE_BYTES + 1));
    let body = body.map_err(Network::failure(&url))?;
    Ok(Page::read(&url, headers, &body.bytes, Parts::LINKS))
}

/// Most sites have no such file, and many answer any address with a page, so a failure is not reported.
fn fetch_tdm_file(network: &Network, page_url: &Url) -> Option<TdmFile> {
    let url = page_url.join(TdmFile::PATH).ok()?;
    let body = network.download(&url, TdmFile::MAX_BYTES).ok()?;
    TdmFile::parse(&body).ok()
}
