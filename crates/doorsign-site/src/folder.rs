//! A built site's folder, with the address at which it will be served.

use std::io;
use std::path::{Path, PathBuf};

use doorsign::robots::MAX_FILE_BYTES;
use doorsign::urls::{Url, parse_url};
use doorsign::{MediaType, RobotsOutcome, RobotsTxt};
use doorsign_files::{Located, SiteFolder, media_type, read_robots_txt};

/// A folder that stands in for a site. Reading it never causes a request.
#[derive(Debug)]
pub struct BuildFolder {
    files: SiteFolder,
    /// Its path always ends with a slash.
    base: Url,
    robots_txt: Option<Vec<u8>>,
}

/// An HTML file of a [`BuildFolder`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FolderPage {
    /// The address at which it will be served.
    pub url: Url,
    /// Where it is on disk.
    pub file: PathBuf,
}

/// Why a folder cannot stand in for a site.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// No address was given, and none could be inferred.
    #[error("the address of {} is unknown, because it has no robots.txt that names a sitemap", .0.display())]
    UnknownAddress(PathBuf),
    /// The folder or its robots.txt cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl BuildFolder {
    /// Opens a folder that will be served at `base`.
    ///
    /// Without `base`, the address is the origin of the sitemap that the folder's robots.txt names.
    pub fn open(path: &Path, base: Option<&Url>) -> Result<Self, FolderError> {
        let files = SiteFolder::open(path)?;
        let robots_txt = match files.locate("robots.txt") {
            Located::File(file) => Some(read_robots_txt(&file, MAX_FILE_BYTES)?),
            Located::NeedsSlash | Located::Missing => None,
        };
        let base = match base {
            Some(base) => Some(base.clone()),
            None => robots_txt.as_deref().and_then(root_of_named_sitemap),
        };
        let Some(mut base) = base else {
            return Err(FolderError::UnknownAddress(path.to_owned()));
        };
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        tracing::debug!(?path, base_path = ?base.path(), "opened a build folder");
        Ok(Self {
            files,
            base,
            robots_txt,
        })
    }

    /// The address of the folder itself.
    pub fn base(&self) -> &Url {
        &self.base
    }

    /// The bytes of the folder's robots.txt, if it has one.
    pub fn robots_txt(&self) -> Option<&[u8]> {
        self.robots_txt.as_deref()
    }

    /// What a robot would get when it asks the host for robots.txt.
    pub fn robots_outcome(&self) -> RobotsOutcome {
        match &self.robots_txt {
            Some(body) => RobotsOutcome::of_file(body),
            None => RobotsOutcome::Status(404),
        }
    }

    /// What the host would do with a URL. `None` means that the URL lies outside the folder.
    pub fn locate(&self, url: &Url) -> Option<Located> {
        let path = self.relative_path(url)?;
        if url.origin() != self.base.origin() {
            return None;
        }
        Some(self.files.locate(path))
    }

    /// Every HTML page, in order of path.
    pub fn pages(&self) -> io::Result<Vec<FolderPage>> {
        let mut pages = Vec::new();
        for (path, file) in self.files.files(is_html_file)? {
            // The leading dot keeps a name with a colon from being read as a scheme.
            if let Ok(url) = self.base.join(&format!("./{path}")) {
                pages.push(FolderPage { url, file });
            }
        }
        Ok(pages)
    }

    /// The part of a URL's path that follows the folder's own.
    pub(crate) fn relative_path<'a>(&self, url: &'a Url) -> Option<&'a str> {
        url.path().strip_prefix(self.base.path())
    }
}

fn is_html_file(file: &Path) -> bool {
    MediaType::parse(media_type(file)).is_some_and(|media_type| media_type.is_html())
}

fn root_of_named_sitemap(robots_txt: &[u8]) -> Option<Url> {
    let sitemaps = RobotsTxt::parse(robots_txt).sitemaps();
    let first = sitemaps.iter().find_map(|named| parse_url(named).ok())?;
    first.join("/").ok()
}
