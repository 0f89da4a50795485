//! Where a site's bytes come from.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;

use doorsign::Agent;
use doorsign::page::MAX_PAGE_BYTES;
use doorsign::sitemap::MAX_BYTES;
use doorsign_files::{Located, media_type, read_limited};
use doorsign_gate::header::{IF_MODIFIED_SINCE, IF_NONE_MATCH};
use doorsign_gate::{Error, Gate, Robots, Url};

use crate::Folder;

/// The web, through a gate, or a folder.
#[derive(Clone, Debug)]
pub enum Source {
    /// Sites on the web.
    Web(Gate),
    /// One built site.
    Folder(Arc<Folder>),
}

/// What goes with a request besides its URL.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ask<'a> {
    pub ignore_robots: bool,
    pub etag: Option<&'a str>,
    pub last_modified: Option<&'a str>,
}

pub(crate) struct Fetched {
    pub status: u16,
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    pub redirect: Option<Url>,
    /// One byte past the limit, if the page is longer.
    pub body: Vec<u8>,
}

fn local(error: std::io::Error) -> Error {
    Error::Network(error.to_string())
}

fn cannot_spool(error: std::io::Error) -> Error {
    Error::Local(format!(
        "cannot keep the sitemap in a temporary file: {error}; check TMPDIR"
    ))
}

impl Source {
    /// The robot whose rules are obeyed.
    pub fn agent(&self) -> &Agent {
        match self {
            Self::Web(gate) => gate.agent(),
            Self::Folder(folder) => &folder.agent,
        }
    }

    /// The robots.txt that governs a URL.
    pub async fn robots(&self, url: &Url) -> Arc<Robots> {
        match self {
            Self::Web(gate) => gate.robots(url).await,
            Self::Folder(folder) => folder.robots.clone(),
        }
    }

    /// Makes one request. The body is read only if `wanted` says so, given the status and the headers.
    pub(crate) async fn fetch(
        &self,
        url: &Url,
        ask: Ask<'_>,
        wanted: impl FnOnce(u16, &[(String, String)]) -> bool,
    ) -> Result<Fetched, Error> {
        match self {
            Self::Web(gate) => {
                let conditions = [
                    (IF_NONE_MATCH, ask.etag),
                    (IF_MODIFIED_SINCE, ask.last_modified),
                ];
                let conditions = conditions
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, value?.parse().ok()?)));
                let request = conditions.fold(gate.get(url), |request, (name, value)| {
                    request.header(name, value)
                });
                let response = request.ignore_robots(ask.ignore_robots).send().await?;
                let (status, headers, redirect) = (
                    response.status(),
                    response.header_pairs(),
                    response.redirect().transpose()?,
                );
                let body = if wanted(status, &headers) {
                    response.body(MAX_PAGE_BYTES + 1).await?.bytes
                } else {
                    Vec::new()
                };
                Ok(Fetched {
                    status,
                    headers,
                    redirect,
                    body,
                })
            }
            Self::Folder(folder) => {
                let mut fetched = Fetched {
                    status: 404,
                    headers: Vec::new(),
                    redirect: None,
                    body: Vec::new(),
                };
                match folder.find(url, ask.ignore_robots)? {
                    Located::File(file) => {
                        (fetched.status, fetched.headers) =
                            (200, vec![("content-type".into(), media_type(&file).into())]);
                        if wanted(200, &fetched.headers) {
                            fetched.body = read_limited(&file, MAX_PAGE_BYTES).map_err(local)?;
                        }
                    }
                    Located::NeedsSlash => {
                        fetched.status = 301;
                        fetched
                            .redirect
                            .insert(url.clone())
                            .set_path(&format!("{}/", url.path()));
                    }
                    Located::Missing => {}
                }
                Ok(fetched)
            }
        }
    }

    /// The address after redirects, the status, and the body.
    ///
    /// A large body waits on disk, so that a slow reader neither fills memory nor holds the connection.
    pub(crate) async fn sitemap(
        &self,
        url: &Url,
        ignore_robots: bool,
    ) -> Result<(Url, u16, Box<dyn Read + Send>), Error> {
        match self {
            Self::Web(gate) => {
                let mut response = gate
                    .get(url)
                    .ignore_robots(ignore_robots)
                    .timeout_factor(4)
                    .follow_redirects()
                    .await?;
                let (mut spool, mut length) = (tempfile::spooled_tempfile(1 << 20), 0);
                while length <= MAX_BYTES && response.status() < 300 {
                    let Some(chunk) = response.chunk().await? else {
                        break;
                    };
                    spool.write_all(&chunk).map_err(cannot_spool)?;
                    length += chunk.len();
                }
                spool.rewind().map_err(cannot_spool)?;
                Ok((response.url().clone(), response.status(), Box::new(spool)))
            }
            Self::Folder(folder) => match folder.find(url, ignore_robots)? {
                Located::File(file) => {
                    Ok((url.clone(), 200, Box::new(File::open(file).map_err(local)?)))
                }
                _ => Ok((url.clone(), 404, Box::new(std::io::empty()))),
            },
        }
    }
}
