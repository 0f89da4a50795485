//! Loads a robots.txt that the user names: a file, a site, or the address of a draft.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, bail};
use doorsign::RobotsOutcome;
use doorsign::assess::FileProblem;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign::urls::{Url, is_site_address};
use doorsign_gate::{Error, Robots};

use crate::options::{Network, NetworkOptions, as_url};
use crate::output::Level;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(doorsign_files::read_robots_txt(path, MAX_FILE_BYTES)?)
}

/// Reads the file or fetches the URL, and prints any caveat. A site's own robots.txt may turn out to be unreachable.
pub fn load(source: &str, options: &NetworkOptions) -> Result<RobotsOutcome> {
    load_with(source, options, IfUnreachable::Warn)
}

/// As [`load`], for commands that have nothing to say if the site does not answer.
pub fn load_known(source: &str, options: &NetworkOptions) -> Result<RobotsOutcome> {
    load_with(source, options, IfUnreachable::Fail)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum IfUnreachable {
    Warn,
    Fail,
}

fn load_with(
    source: &str,
    options: &NetworkOptions,
    if_unreachable: IfUnreachable,
) -> Result<RobotsOutcome> {
    match as_url(source)? {
        Some(url) if is_site_address(&url) => {
            fetch_from_site(source, &url, options, if_unreachable)
        }
        Some(url) => {
            let network = options.connect([&url])?;
            let outcome = RobotsOutcome::of_file(network.download(&url, MAX_FILE_BYTES)?);
            warn_of(source, FileProblem::for_visitor(outcome.file()));
            Ok(outcome)
        }
        None => {
            let outcome = RobotsOutcome::of_file(read(Path::new(source))?);
            warn_of(source, FileProblem::for_author(outcome.file()));
            Ok(outcome)
        }
    }
}

fn warn_of(source: &str, problem: Option<FileProblem>) {
    if let Some(problem) = problem {
        Caveat::new(Level::Warning, source, problem).print();
    }
}

fn fetch_from_site(
    source: &str,
    url: &Url,
    options: &NetworkOptions,
    if_unreachable: IfUnreachable,
) -> Result<RobotsOutcome> {
    let network = options.connect([url])?;
    let robots = network.wait(network.gate.robots(url));
    match robots.failure() {
        // A failure on our side says nothing about the site, so no verdict can come of it.
        Some(failure @ Error::Local(_)) => return Err(Network::failure(&robots.url)(failure)),
        Some(failure) if if_unreachable == IfUnreachable::Fail => {
            bail!("{source}: {}", Network::advice(&failure));
        }
        _ => {}
    }
    if let Some(caveat) = Caveat::of_fetched(source, &robots) {
        caveat.print();
    }
    Ok(robots.outcome.clone())
}

/// What the user should know of a robots.txt before trusting verdicts from it.
pub struct Caveat {
    pub level: Level,
    pub message: String,
}

impl Caveat {
    fn new(level: Level, source: &str, problem: impl Display) -> Self {
        Self {
            level,
            message: format!("{source}: {problem}"),
        }
    }

    /// The caveat on a site's own robots.txt, if there is one. The message calls the file `source`.
    pub fn of_fetched(source: &str, robots: &Robots) -> Option<Self> {
        if let Some(failure) = robots.failure() {
            return Some(Self::of_failure(source, &failure, &robots.outcome));
        }
        if let RobotsOutcome::Status(status) = robots.outcome {
            let problem = format!("HTTP {status}, so there are no rules to read");
            return Some(Self::new(Level::Note, source, problem));
        }
        let problem = FileProblem::for_visitor(robots.outcome.file())?;
        Some(Self::new(Level::Warning, source, problem))
    }

    fn of_failure(source: &str, failure: &Error, outcome: &RobotsOutcome) -> Self {
        if matches!(outcome, RobotsOutcome::TooManyRedirects) {
            let problem =
                format!("{failure}; only Google's robots take that for a site with no rules");
            return Self::new(Level::Warning, source, problem);
        }
        match failure {
            Error::Local(cause) => Self::new(Level::Error, source, cause),
            _ => Self::new(Level::Warning, source, Network::advice(failure)),
        }
    }

    pub fn print(self) {
        self.level.print(self.message);
    }
}
