//! A built site's folder, read as a static server would serve it.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::naming;

const IN_SEGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b'\\');
const INDEX_PAGES: [&str; 2] = ["index.html", "index.htm"];

/// A folder that stands in for a site.
#[derive(Clone, Debug)]
pub struct SiteFolder(PathBuf);

/// What a server would do with a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    /// Send this file.
    File(PathBuf),
    /// Redirect to the same path with a slash after it.
    NeedsSlash,
    /// Answer 404.
    Missing,
}

/// The Content-Type that a server would give a file, as far as robots care.
pub fn media_type(file: &Path) -> &'static str {
    match file
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
        .as_ref()
        .and_then(|extension| extension.to_str())
    {
        Some("html" | "htm") => "text/html",
        Some("xhtml" | "xht") => "application/xhtml+xml",
        Some("txt") => "text/plain",
        _ => "application/octet-stream",
    }
}

impl SiteFolder {
    /// Fails if there is no such folder.
    pub fn open(root: &Path) -> io::Result<Self> {
        root.read_dir()
            .and_then(|_| root.canonicalize())
            .map(Self)
            .map_err(naming(root, "read"))
    }

    /// Finds a URL path, given without its leading slash. `about` may be `about.html`. Nothing outside is found.
    pub fn locate(&self, url_path: &str) -> Located {
        let path = self.0.join(
            percent_decode_str(url_path)
                .decode_utf8_lossy()
                .trim_start_matches('/'),
        );
        let file = |path: PathBuf| {
            path.canonicalize()
                .ok()
                .filter(|real| real.starts_with(&self.0) && real.is_file())
                .map(|_| path)
        };
        let index = || INDEX_PAGES.iter().find_map(|name| file(path.join(name)));
        if url_path.is_empty() || url_path.ends_with('/') {
            return index().map_or(Located::Missing, Located::File);
        }
        let mut page = path.clone().into_os_string();
        page.push(".html");
        let found = file(path.clone())
            .or_else(|| file(page.into()))
            .map(Located::File);
        found
            .or_else(|| index().map(|_| Located::NeedsSlash))
            .unwrap_or(Located::Missing)
    }

    /// Each wanted file with its URL path, less the leading slash. Hidden files and links that lead outside are left out.
    pub fn files(&self, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<(String, PathBuf)>> {
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&self.0)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(visible)
        {
            let path = entry
                .map_err(io::Error::from)
                .map_err(naming(&self.0, "read"))?
                .into_path();
            let names = path
                .strip_prefix(&self.0)
                .unwrap_or(&path)
                .iter()
                .map(|name| name.to_string_lossy());
            let segment = |name: &str| {
                if INDEX_PAGES.contains(&name) {
                    String::new()
                } else {
                    utf8_percent_encode(name, IN_SEGMENT).to_string()
                }
            };
            let url_path = names
                .map(|name| segment(&name))
                .collect::<Vec<_>>()
                .join("/");
            if wanted(&path) && self.locate(&url_path) == Located::File(path.clone()) {
                files.push((url_path, path));
            }
        }
        files.sort();
        Ok(files)
    }
}
