//! A robots.txt that the user names: a file, a site, or the address of a draft.

use std::path::Path;

use anyhow::{Result, bail};
use doorsign::robots::{Key, MAX_FILE_BYTES, Record};
use doorsign::urls::is_site_address;
use doorsign::{RobotsOutcome, RobotsTxt};
use doorsign_gate::{Error, Robots};

use crate::options::{Network, NetworkOptions, as_url};
use crate::output;

/// What the user should know of a robots.txt before trusting verdicts from it.
pub struct Caveat {
    /// Prints the message as a note, a warning or an error.
    pub tell: fn(String),
    pub message: String,
}

struct Loaded {
    outcome: RobotsOutcome,
    caveat: Option<Caveat>,
    failure: Option<Error>,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(doorsign_files::read_robots_txt(path, MAX_FILE_BYTES)?)
}

/// Reads the file or fetches the URL, and prints any caveat. A site's own robots.txt may turn out to be unreachable.
pub fn load(source: &str, options: &NetworkOptions) -> Result<RobotsOutcome> {
    Ok(load_quietly(source, options)?.print_caveat())
}

/// As [`load`], for commands that have nothing to say if the site does not answer.
pub fn load_known(source: &str, options: &NetworkOptions) -> Result<RobotsOutcome> {
    let loaded = load_quietly(source, options)?;
    if let Some(failure) = &loaded.failure {
        bail!("{source}: {}", Network::advice(failure));
    }
    Ok(loaded.print_caveat())
}

impl Loaded {
    fn print_caveat(self) -> RobotsOutcome {
        if let Some(caveat) = self.caveat {
            (caveat.tell)(caveat.message);
        }
        self.outcome
    }
}

fn load_quietly(source: &str, options: &NetworkOptions) -> Result<Loaded> {
    let Some(url) = as_url(source)? else {
        let outcome = RobotsOutcome::of_file(read(Path::new(source))?);
        let problem = file_problem(outcome.file()).or_else(|| misreading(outcome.file()));
        let caveat = problem.map(|problem| Caveat::new(output::warning, source, &problem));
        return Ok(Loaded {
            outcome,
            caveat,
            failure: None,
        });
    };
    let network = options.connect([&url])?;
    if !is_site_address(&url) {
        let outcome = RobotsOutcome::of_file(network.download(&url, MAX_FILE_BYTES)?);
        let caveat = file_problem(outcome.file())
            .map(|problem| Caveat::new(output::warning, source, &problem));
        return Ok(Loaded {
            outcome,
            caveat,
            failure: None,
        });
    }
    let robots = network.wait(network.gate.robots(&url));
    match robots.failure() {
        Some(failure @ Error::Local(_)) => Err(Network::failure(&robots.url)(failure)),
        failure => Ok(Loaded {
            outcome: robots.outcome.clone(),
            caveat: Caveat::of_fetched(source, &robots),
            failure,
        }),
    }
}

impl Caveat {
    fn new(tell: fn(String), name: &str, problem: &str) -> Self {
        Self {
            tell,
            message: format!("{name}: {problem}"),
        }
    }

    pub fn of_fetched(name: &str, robots: &Robots) -> Option<Self> {
        let caveat = match (robots.failure(), &robots.outcome) {
            (Some(failure), RobotsOutcome::TooManyRedirects) => {
                let problem =
                    format!("{failure}; only Google's robots take that for a site with no rules");
                Self::new(output::warning, name, &problem)
            }
            (Some(Error::Local(cause)), _) => Self::new(output::error, name, &cause),
            (Some(failure), _) => Self::new(output::warning, name, &Network::advice(&failure)),
            (None, RobotsOutcome::Status(status)) => Self::new(
                output::note,
                name,
                &format!("HTTP {status}, so there are no rules to read"),
            ),
            (None, outcome) => Self::new(output::warning, name, &file_problem(outcome.file())?),
        };
        Some(caveat)
    }
}

fn file_problem(file: &RobotsTxt) -> Option<String> {
    let problem = if file.looks_like_html() {
        "this is an HTML page or other markup, not a robots.txt; only lines that look like rules count"
    } else if file.is_cut() {
        "longer than the limit of 4 MiB; later lines do not count"
    } else {
        return None;
    };
    Some(problem.to_owned())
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
    let problem = match file.body() {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            "it is UTF-16, in which Google finds no rules".to_owned()
        }
        _ => format!(
            "robots cannot use line {} as it stands",
            file.records().find(is_lost)?.line()
        ),
    };
    Some(problem + "; `doorsign lint` says how to fix it")
}
