//! `doorsign merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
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
    /// The site's folder. Each robots.txt in its subfolders belongs to an author
    #[arg(required_unless_present = "from")]
    folder: Option<PathBuf>,
    /// An author's file that is stored elsewhere, after the URL path of their folder. Can be repeated
    #[arg(long, value_name = "PATH=FILE", value_parser = parse_author_file)]
    from: Vec<AuthorFile>,
    /// The site's own rules [default: the folder's robots.txt, if it has one]
    #[arg(long, value_name = "FILE")]
    root: Option<PathBuf>,
    /// The site's address. If it is given, authors' sitemaps inside their own folders are kept
    #[arg(long, value_name = "URL", value_parser = options::url)]
    base: Option<Url>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone)]
struct AuthorFile {
    /// The URL path of the author's folder.
    folder: String,
    path: PathBuf,
}

fn parse_author_file(text: &str) -> Result<AuthorFile> {
    let Some((folder, path)) = text.split_once('=') else {
        bail!("there is no = in it; write a URL path, = and a file, such as /~ann/=ann.txt");
    };
    Ok(AuthorFile {
        folder: folder.to_owned(),
        path: path.into(),
    })
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let root_path = root_path(arguments);
    let mut author_files = arguments.from.clone();
    if let Some(folder) = &arguments.folder {
        author_files.extend(find_author_files(folder)?);
    }

    let author_paths = author_files.iter().map(|file| &file.path);
    let inputs = root_path.iter().chain(author_paths);
    if let Err(error) = output::refuse_overwriting(arguments.out.as_deref(), inputs) {
        bail!("{error}, or keep the site's own rules elsewhere and name them with --root");
    }

    let root = match root_path {
        Some(path) => read(&path)?,
        None => RobotsTxt::parse(""),
    };
    let mut authors = Vec::new();
    for AuthorFile { folder, path } in author_files {
        let file = read(&path)?;
        authors.push(Author { folder, file });
    }
    let written = merge(&root, &authors, arguments.base.as_ref())?;
    output::deliver(&written, arguments.out.as_deref())?;
    Ok(Outcome::Fine)
}

fn root_path(arguments: &Arguments) -> Option<PathBuf> {
    if let Some(root) = &arguments.root {
        return Some(root.clone());
    }
    let in_folder = arguments.folder.as_ref()?.join("robots.txt");
    in_folder.exists().then_some(in_folder)
}

fn find_author_files(site: &Path) -> Result<Vec<AuthorFile>> {
    let mut files = Vec::new();
    for (url_path, path) in SiteFolder::open(site)?.files(is_named_robots_txt)? {
        // The site's own robots.txt has no folder in its path.
        if let Some((folder, _)) = url_path.rsplit_once('/') {
            files.push(AuthorFile {
                folder: folder.to_owned(),
                path,
            });
        }
    }
    Ok(files)
}

fn is_named_robots_txt(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("robots.txt"))
}

fn read(path: &Path) -> Result<RobotsTxt> {
    Ok(RobotsTxt::parse(robots_source::read(path)?))
}
