//! A built site's folder, with the address at which it will be served.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use doorsign::robots::MAX_FILE_BYTES;
use doorsign::{Agent, RobotsTxt};
use doorsign_files::{Located, SiteFolder, media_type, read_robots_txt};
use doorsign_gate::{Error, Robots, Url, parse_url};

/// A folder that stands in for a site. Reading it never causes a request.
#[derive(Debug)]
pub struct Folder {
    files: SiteFolder,
    pub(crate) base: Url,
    pub(crate) robots: Arc<Robots>,
    pub(crate) agent: Agent,
}

impl Folder {
    /// Without `base`, the address is the origin that the folder's robots.txt names for its sitemap.
    pub fn open(path: &Path, base: Option<&Url>, agent: Agent) -> io::Result<Self> {
        let files = SiteFolder::open(path)?;
        let (status, body) = match files.locate("robots.txt") {
            Located::File(file) => (200, read_robots_txt(&file, MAX_FILE_BYTES)?),
            _ => (404, Vec::new()),
        };
        let named = || {
            RobotsTxt::parse(&body)
                .sitemaps()
                .iter()
                .find_map(|sitemap| parse_url(sitemap).ok()?.join("/").ok())
        };
        let unknown = || {
            io::Error::other(format!(
                "the address of {} is not known, as no robots.txt in it names a sitemap; give it with --base",
                path.display()
            ))
        };
        let mut base = base.cloned().or_else(named).ok_or_else(unknown)?;
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        let robots_url = base.join("/robots.txt").map_err(io::Error::other)?;
        let robots = Arc::new(Robots::answered(robots_url, status, &body, &agent));
        Ok(Self {
            files,
            base,
            robots,
            agent,
        })
    }

    /// The address of the folder itself.
    pub fn base(&self) -> &Url {
        &self.base
    }

    /// `None` for a URL that the folder does not stand for.
    pub(crate) fn locate(&self, url: &Url) -> Option<Located> {
        let path = url
            .path()
            .strip_prefix(self.base.path())
            .filter(|_| url.origin() == self.base.origin())?;
        Some(self.files.locate(path))
    }

    /// What a request for the URL would find, if the rules let it be made.
    pub(crate) fn find(&self, url: &Url, ignore_robots: bool) -> Result<Located, Error> {
        (!ignore_robots)
            .then(|| self.robots.admit(url.as_str()))
            .transpose()?;
        self.locate(url)
            .ok_or_else(|| Error::Network("it lies outside the folder".to_owned()))
    }

    pub(crate) fn pages(&self) -> io::Result<Vec<(Url, PathBuf)>> {
        let address = |(path, file): (String, PathBuf)| {
            Some((self.base.join(&format!("./{path}")).ok()?, file))
        };
        Ok(self
            .files
            .files(|file| matches!(media_type(file), "text/html" | "application/xhtml+xml"))?
            .into_iter()
            .filter_map(address)
            .collect())
    }
}
