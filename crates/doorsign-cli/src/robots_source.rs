//! A robots.txt that the user names: a file, a site, or the address of a draft.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use doorsign::robots::{Key, MAX_FILE_BYTES, Record};
use doorsign::{Agent, RobotsTxt};
use doorsign_crawl::sitemaps::is_sites_own;
use doorsign_gate::{Answer, Error, Robots, Url};

use crate::options::{Network, NetworkOptions, as_url};
use crate::output;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(doorsign_files::read_robots_txt(path, MAX_FILE_BYTES)?)
}

/// How the way in which a file was saved or typed keeps robots from reading it as it was meant.
fn misreading(file: &RobotsTxt) -> Option<String> {
    let is_lost = |record: &Record| match record.key() {
        Key::Malformed => true,
        Key::Unknown => !record
            .name()
            .bytes()
            .all(|byte| byte.is_ascii_graphic() || byte == b' '),
        Key::Allow | Key::Disallow => {
            record.lacks_slash() || str::from_utf8(record.value_bytes()).is_err()
        }
        _ => false,
    };
    let what = match file.body() {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            "it is UTF-16, in which Google finds no rules".to_owned()
        }
        _ => format!(
            "robots cannot use line {} as it stands",
            file.records().find(is_lost)?.line()
        ),
    };
    Some(what + "; `doorsign lint` says how to mend it")
}

/// Reads the file, or fetches the URL. A site's own robots.txt may turn out to be missing or unreachable.
pub fn load(source: &str, options: &NetworkOptions) -> Result<Arc<Robots>> {
    let local = |url, body: &[u8]| {
        Arc::new(Robots::local(
            url,
            Answer::Status(200),
            body,
            &Agent::unnamed(),
        ))
    };
    let Some(url) = as_url(source)? else {
        return Ok(local(
            Url::parse("file:///robots.txt")?,
            &read(Path::new(source))?,
        ));
    };
    let network = options.connect([&url])?;
    if is_sites_own(&url) {
        let robots = network.wait(network.gate.robots(&url));
        return match robots.failure() {
            Some(failure @ Error::Local(_)) => Err(Network::failure(&robots.url)(failure)),
            _ => Ok(robots),
        };
    }
    Ok(local(url.clone(), &network.download(&url, MAX_FILE_BYTES)?))
}

/// What the user should know of a robots.txt before trusting verdicts from it.
pub fn caveat(name: &str, robots: &Robots) -> Option<(fn(String), String)> {
    let (how, what): (fn(String), _) = match (robots.failure(), &robots.answer) {
        (Some(failure), Answer::Failed(Error::TooManyRedirects(_))) => {
            (output::warning, format!("{failure}; only Google's robots take that for a site with no rules"))
        }
        (Some(failure), _) if robots.has_failed_locally() => (output::error, failure.to_string()),
        (Some(failure), _) => (output::warning, Network::advice(&failure)),
        (None, Answer::Status(status @ 400..)) => {
            (output::note, format!("HTTP {status}, so there are no rules to read"))
        }
        _ if robots.file.looks_like_html() => (
            output::warning,
            "this is an HTML page or other markup, not a robots.txt; only lines that look like rules count"
                .to_owned(),
        ),
        _ if robots.file.is_cut() => {
            (output::warning, "longer than the limit of 4 MiB; later lines do not count".to_owned())
        }
        _ if robots.url.scheme() == "file" => (output::warning, misreading(&robots.file)?),
        _ => return None,
    };
    Some((how, format!("{name}: {what}")))
}

/// As [`load`], for commands that have nothing to say if the site does not answer.
pub fn load_known(source: &str, options: &NetworkOptions) -> Result<Arc<Robots>> {
    let robots = load(source, options)?;
    if let Some(failure) = robots.failure() {
        anyhow::bail!("{source}: {}", Network::advice(&failure));
    }
    caveat(source, &robots)
        .into_iter()
        .for_each(|(tell, caveat)| tell(caveat));
    Ok(robots)
}
