//! Puts a set of sitemap files in place, all or none.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use doorsign::sitemap::{Entry, File, Writer};
use doorsign_files::{AtomicFile, naming};
use doorsign_gate::Url;

/// Sitemaps being written into a folder. Old files stay as they are until [`commit`](Self::commit).
#[derive(Debug)]
pub struct SitemapSet {
    writer: Writer,
    folder: PathBuf,
    seen: HashSet<String>,
    files: Vec<(PathBuf, AtomicFile)>,
}

/// What a [`SitemapSet`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The files, with the index last.
    pub files: Vec<PathBuf>,
    /// Parts that an earlier, larger set left in the folder. Nothing names them now.
    pub stale: Vec<PathBuf>,
    /// How many URLs they hold.
    pub urls: usize,
    /// The address to name in robots.txt.
    pub address: String,
}

impl SitemapSet {
    /// `base` is the address under which the files will be served.
    pub fn new(folder: &Path, base: &Url, gzip: bool) -> Self {
        Self {
            writer: Writer::new(base, gzip),
            folder: folder.to_owned(),
            seen: HashSet::new(),
            files: Vec::new(),
        }
    }

    /// Adds an entry, unless its URL is there already, and gives that URL. The inner error is a refused entry.
    pub fn add(&mut self, entry: &Entry) -> io::Result<Result<Url, String>> {
        let (url, full) = match self.writer.address(&entry.loc) {
            Ok(url) if self.seen.contains(url.as_str()) => return Ok(Ok(url)),
            url => match url.and_then(|url| Ok((url, self.writer.add(entry)?))) {
                Ok(added) => added,
                Err(cause) => return Ok(Err(cause)),
            },
        };
        self.files
            .extend(full.map(|file| stage(&self.folder, &file)).transpose()?);
        self.seen.insert(url.to_string());
        Ok(Ok(url))
    }

    /// Replaces the old files, the index last. With no entries it fails, and leaves them.
    pub fn commit(mut self) -> io::Result<Written> {
        if self.seen.is_empty() {
            return Err(io::Error::other(
                "there are no URLs to write, so nothing was written",
            ));
        }
        let folder_url = self.writer.url_of("");
        let last = self.writer.finish();
        let address = folder_url + last.last().map_or("", |file| &file.name);
        for file in &last {
            self.files.push(stage(&self.folder, file)?);
        }
        let files: Vec<PathBuf> = self
            .files
            .into_iter()
            .map(|(path, file)| file.commit().map(|()| path))
            .collect::<io::Result<_>>()?;
        let part = |number| {
            ["", ".gz"]
                .map(|ending| self.folder.join(format!("sitemap-{number}.xml{ending}")))
                .into_iter()
                .find(|part| part.exists())
        };
        let stale = (files.len()..).map_while(part).collect();
        Ok(Written {
            stale,
            files,
            urls: self.seen.len(),
            address,
        })
    }
}

fn stage(folder: &Path, file: &File) -> io::Result<(PathBuf, AtomicFile)> {
    std::fs::create_dir_all(folder).map_err(naming(folder, "write"))?;
    let path = folder.join(&file.name);
    let mut staged = AtomicFile::create(&path)?;
    staged.write_all(&file.bytes)?;
    staged.sync()?;
    Ok((path, staged))
}
