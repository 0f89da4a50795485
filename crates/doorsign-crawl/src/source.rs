//! Where a site's bytes come from.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;

use doorsign::Agent;
use doorsign::sitemap::MAX_BYTES;
use doorsign_files::Located;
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

pub(crate) fn local(error: std::io::Error) -> Error {
    Error::Network(error.to_string())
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
                let mut response =
                    gate.get(url).ignore_robots(ignore_robots).patience(4).follow_redirects().await?;
                let (mut spool, mut length) = (tempfile::spooled_tempfile(1 << 20), 0);
                while length <= MAX_BYTES && response.status() < 300 {
                    let Some(chunk) = response.chunk().await? else { break };
                    spool.write_all(&chunk).map_err(local)?;
                    length += chunk.len();
                }
                spool.rewind().map_err(local)?;
                Ok((response.url().clone(), response.status(), Box::new(spool)))
            }
            Self::Folder(folder) => {
                (!ignore_robots).then(|| folder.robots.admit(url.as_str())).transpose()?;
                match folder.locate(url) {
                    Some(Located::File(file)) => {
                        Ok((url.clone(), 200, Box::new(File::open(file).map_err(local)?)))
                    }
                    Some(_) => Ok((url.clone(), 404, Box::new(std::io::empty()))),
                    None => Err(Error::Network("it lies outside the folder".to_owned())),
                }
            }
        }
    }
}
