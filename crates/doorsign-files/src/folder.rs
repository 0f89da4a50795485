//! A built site's folder, read as a static server would serve it.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use walkdir::{DirEntry, WalkDir};

use crate::error::cannot_read;

/// The characters of a file's name that have to be escaped in a URL's path.
const ESCAPED_IN_SEGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b'\\');
/// The files that a server sends when it is asked for their folder, in order of preference.
const INDEX_PAGES: [&str; 2] = ["index.html", "index.htm"];

/// A folder that stands in for a site.
#[derive(Clone, Debug)]
pub struct SiteFolder {
    /// The path is canonical, so that it can be compared with the targets of symbolic links.
    root: PathBuf,
}

/// What a server would do with a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    /// It would send this file.
    File(PathBuf),
    /// It would redirect to the same path with a slash after it.
    NeedsSlash,
    /// It would answer 404.
    Missing,
}

/// The Content-Type that a server would give a file, as far as robots care.
pub fn media_type(file: &Path) -> &'static str {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("html" | "htm") => "text/html",
        Some("xhtml" | "xht") => "application/xhtml+xml",
        Some("txt") => "text/plain",
        _ => "application/octet-stream",
    }
}

impl SiteFolder {
    /// Fails if there is no such folder, or if it cannot be listed.
    pub fn open(root: &Path) -> io::Result<Self> {
        let name_folder = |error| cannot_read(root, error);
        root.read_dir().map_err(name_folder)?;
        let root = root.canonicalize().map_err(name_folder)?;
        Ok(Self { root })
    }

    /// Finds a URL path, given without its leading slash. `about` may be `about.html`.
    ///
    /// No file outside the folder is ever found.
    pub fn locate(&self, url_path: &str) -> Located {
        let decoded = percent_decode_str(url_path).decode_utf8_lossy();
        let path = self.root.join(decoded.trim_start_matches('/'));
        if url_path.is_empty() || url_path.ends_with('/') {
            return match self.index_page(&path) {
                Some(index) => Located::File(index),
                None => Located::Missing,
            };
        }
        if self.contains_file(&path) {
            return Located::File(path);
        }
        let mut page = path.clone();
        page.as_mut_os_string().push(".html");
        if self.contains_file(&page) {
            return Located::File(page);
        }
        match self.index_page(&path) {
            Some(_) => Located::NeedsSlash,
            None => Located::Missing,
        }
    }

    /// Lists each wanted file with its URL path, which has no leading slash, in the order of those paths.
    ///
    /// Hidden files and links that lead outside the folder are left out.
    pub fn files(&self, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<(String, PathBuf)>> {
        let mut files = Vec::new();
        let walk = WalkDir::new(&self.root).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| cannot_read(&self.root, error.into()))?;
            let path = entry.into_path();
            if !wanted(&path) {
                continue;
            }
            // A file counts only if a request for its URL would get it. An `index.htm` beside an `index.html` fails this.
            let url_path = self.url_path_of(&path);
            if matches!(self.locate(&url_path), Located::File(served) if served == path) {
                files.push((url_path, path));
            }
        }
        files.sort();
        tracing::debug!(root = ?self.root, files = files.len(), "listed a site's folder");
        Ok(files)
    }

    /// Whether the path leads to a file inside the folder, once `..` and symbolic links are resolved.
    fn contains_file(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| real.starts_with(&self.root) && real.is_file())
    }

    fn index_page(&self, folder: &Path) -> Option<PathBuf> {
        INDEX_PAGES
            .iter()
            .map(|name| folder.join(name))
            .find(|page| self.contains_file(page))
    }

    fn url_path_of(&self, file: &Path) -> String {
        let relative = file.strip_prefix(&self.root).unwrap_or(file);
        let segments: Vec<String> = relative
            .iter()
            .map(|name| url_segment(&name.to_string_lossy()))
            .collect();
        segments.join("/")
    }
}

/// The root is always visible, even if its own name starts with a dot.
fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// An index page has the URL of its folder, so its segment is empty.
fn url_segment(file_name: &str) -> String {
    if INDEX_PAGES.contains(&file_name) {
        String::new()
    } else {
        utf8_percent_encode(file_name, ESCAPED_IN_SEGMENT).to_string()
    }
}
