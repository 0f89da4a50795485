//! Puts a set of sitemap files in place, all or none.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use doorsign::sitemap::{Entry, EntryError, File, Writer};
use doorsign::urls::Url;
use doorsign_files::{AtomicFile, naming};

/// A message shows this many characters of a refused URL, which can be megabytes long.
const SHOWN_URL_CHARACTERS: usize = 200;

/// Sitemaps being written into a folder. Old files stay as they are until [`commit`](Self::commit).
#[derive(Debug)]
pub struct SitemapSet {
    writer: Writer,
    folder: PathBuf,
    pub(crate) base: Url,
    urls: HashSet<String>,
    staged: Vec<StagedFile>,
}

/// A complete file that waits under a temporary name.
#[derive(Debug)]
struct StagedFile {
    path: PathBuf,
    file: AtomicFile,
}

/// What a [`SitemapSet`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WrittenSitemaps {
    /// The files, with the index last.
    pub files: Vec<PathBuf>,
    /// The parts that an earlier, larger set left in the folder. Nothing names them now.
    pub stale: Vec<PathBuf>,
    /// How many URLs the files hold.
    pub urls: usize,
    /// The address to name in robots.txt.
    pub address: String,
}

/// Why an entry was not added, or the sitemaps were not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SitemapError {
    /// One entry cannot be listed. The set is unchanged, and takes further entries.
    #[error(transparent)]
    Refused(#[from] RefusedEntry),
    /// The set has no entries. The old files stay as they are.
    #[error("there are no URLs to write, so nothing was written")]
    Empty,
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// An entry that the sitemap protocol cannot express.
#[derive(Debug, thiserror::Error)]
#[error("{url:?} cannot be listed")]
#[non_exhaustive]
pub struct RefusedEntry {
    /// The start of the entry's URL, as it was given.
    pub url: String,
    /// What is wrong with the entry.
    #[source]
    pub cause: EntryError,
}

impl RefusedEntry {
    fn new(entry: &Entry, cause: EntryError) -> Self {
        Self {
            url: entry.loc.chars().take(SHOWN_URL_CHARACTERS).collect(),
            cause,
        }
    }
}

impl SitemapSet {
    /// An empty set of plain XML files. `base` is the address under which they will be served.
    pub fn new(folder: &Path, base: &Url) -> Self {
        Self::with_gzip(folder, base, false)
    }

    /// As [`new`](Self::new), but the files are compressed if `gzip` is set.
    pub fn with_gzip(folder: &Path, base: &Url, gzip: bool) -> Self {
        Self {
            writer: Writer::new(base, gzip),
            folder: folder.to_owned(),
            base: base.clone(),
            urls: HashSet::new(),
            staged: Vec::new(),
        }
    }

    /// Adds an entry unless its URL is there already, and returns the URL as it is written.
    pub fn add(&mut self, entry: &Entry) -> Result<Url, SitemapError> {
        let url = self
            .writer
            .address(&entry.loc)
            .map_err(|cause| RefusedEntry::new(entry, cause))?;
        if self.urls.contains(url.as_str()) {
            return Ok(url);
        }
        let full_file = self
            .writer
            .add(entry)
            .map_err(|cause| RefusedEntry::new(entry, cause))?;
        if let Some(file) = full_file {
            self.staged.push(stage(&self.folder, &file)?);
        }
        self.urls.insert(url.to_string());
        Ok(url)
    }

    /// Replaces the old files. The index goes last, so that it never names a file that is missing.
    pub fn commit(mut self) -> Result<WrittenSitemaps, SitemapError> {
        if self.urls.is_empty() {
            return Err(SitemapError::Empty);
        }
        let mut address = self.writer.url_of("");
        let last_files = self.writer.finish();
        if let Some(index) = last_files.last() {
            address.push_str(&index.name);
        }
        for file in &last_files {
            self.staged.push(stage(&self.folder, file)?);
        }

        let mut files = Vec::new();
        for StagedFile { path, file } in self.staged {
            file.commit()?;
            tracing::debug!(?path, "wrote a sitemap");
            files.push(path);
        }
        // Parts are numbered from 1, and the last file is not a numbered part.
        let first_unused_number = files.len();
        Ok(WrittenSitemaps {
            stale: existing_parts(&self.folder, first_unused_number),
            files,
            urls: self.urls.len(),
            address,
        })
    }
}

fn stage(folder: &Path, sitemap: &File) -> io::Result<StagedFile> {
    std::fs::create_dir_all(folder).map_err(naming(folder, "write"))?;
    let path = folder.join(&sitemap.name);
    let mut file = AtomicFile::create(&path)?;
    file.write_all(&sitemap.bytes)?;
    file.sync()?;
    Ok(StagedFile { path, file })
}

/// The numbered parts in a folder, from `first_number` up to the first gap.
fn existing_parts(folder: &Path, first_number: usize) -> Vec<PathBuf> {
    let mut parts = Vec::new();
    for number in first_number.. {
        let plain = folder.join(format!("sitemap-{number}.xml"));
        let compressed = folder.join(format!("sitemap-{number}.xml.gz"));
        if plain.exists() {
            parts.push(plain);
        } else if compressed.exists() {
            parts.push(compressed);
        } else {
            break;
        }
    }
    parts
}
