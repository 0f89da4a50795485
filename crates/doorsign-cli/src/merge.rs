//! `doorsign merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use doorsign::RobotsTxt;
use doorsign_files::SiteFolder;
use doorsign_gate::Url;
use doorsign_lint::{Author, merge};

use crate::{Outcome, options, output, robots_source};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign merge public --root root.txt --out public/robots.txt\n  \
    doorsign merge --root root.txt --from /~ann/=/home/ann/public_html/robots.txt"
)]
pub struct Arguments {
    /// The site's folder. Each robots.txt in a folder below it is an author's
    #[arg(required_unless_present = "from")]
    folder: Option<PathBuf>,
    /// An author's file that lies elsewhere, with the URL path of its folder. Repeats
    #[arg(long, value_name = "PATH=FILE", value_parser = mounted)]
    from: Vec<(String, PathBuf)>,
    /// The site's own rules [default: the folder's robots.txt, if it has one]
    #[arg(long, value_name = "FILE")]
    root: Option<PathBuf>,
    /// The site's address. With it, an author's sitemap within their folder is kept
    #[arg(long, value_name = "URL", value_parser = options::url)]
    base: Option<Url>,
    /// Write this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn mounted(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=')
        .map(|(folder, file)| (folder.to_owned(), file.into()))
        .ok_or("give a URL path, = and a file")
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let read = |path: &Path| robots_source::read(path).map(RobotsTxt::parse);
    let root = arguments.root.clone().or_else(|| {
        Some(arguments.folder.as_ref()?.join("robots.txt")).filter(|path| path.exists())
    });
    let mut files = arguments.from.clone();
    if let Some(folder) = &arguments.folder {
        let found = SiteFolder::open(folder)?.files(|file| {
            file.file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("robots.txt"))
        })?;
        files.extend(
            found
                .into_iter()
                .filter_map(|(path, file)| Some((path.rsplit_once('/')?.0.to_owned(), file))),
        );
    }
    output::refuse_overwriting(
        arguments.out.as_deref(),
        root.iter().chain(files.iter().map(|(_, file)| file)),
    )
    .map_err(|cause| {
        anyhow!("{cause}, or keep the site's own rules elsewhere and name them with --root")
    })?;
    let authors = files.iter().map(|(folder, file)| {
        Ok(Author {
            folder: folder.clone(),
            file: read(file)?,
        })
    });
    let root = root.map_or_else(|| Ok(RobotsTxt::parse("")), |path| read(&path))?;
    let written = merge(
        &root,
        &authors.collect::<Result<Vec<_>>>()?,
        arguments.base.as_ref(),
    )
    .map_err(anyhow::Error::msg)?;
    output::deliver(&written, arguments.out.as_deref())?;
    Ok(Outcome::Fine)
}
