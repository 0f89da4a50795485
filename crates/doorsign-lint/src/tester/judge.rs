//! Everything that the tester shows about a draft: verdicts, findings, and changes from the original.

use std::collections::HashSet;

use doorsign::assess::{RulesCache, SiteRules, SiteSigns};
use doorsign::{Agent, RobotsOutcome, RobotsTxt, Verdict};
use serde::{Deserialize, Serialize};

use super::TesterError;
use crate::diff::is_url_or_path;
use crate::{DiffRow, Finding, Options, diff, lint_robots, list_names, robots_to_compare};

// The page sends a request after every keystroke and draws the whole response, so responses are kept small.
pub(super) const MAX_ROBOTS: usize = 200;
pub(super) const MAX_VERDICTS: usize = 50_000;
const MAX_FINDINGS: usize = 200;
const MAX_CHANGES: usize = 2000;

/// Asks what a draft means.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct JudgeRequest {
    /// The draft.
    pub robots: String,
    /// The file that the draft started from.
    pub original: Option<String>,
    /// The URLs or paths to give verdicts on.
    #[serde(default)]
    pub urls: Vec<String>,
    /// Robots, or purposes such as `@search`. With none, the verdicts are for a robot that no group names.
    #[serde(default)]
    pub agents: Vec<String>,
}

impl JudgeRequest {
    /// Asks only for the findings on a draft.
    pub fn new(draft: impl Into<String>) -> Self {
        Self {
            robots: draft.into(),
            ..Self::default()
        }
    }

    /// Also asks what has changed from this file.
    #[must_use]
    pub fn with_original(mut self, original: impl Into<String>) -> Self {
        self.original = Some(original.into());
        self
    }

    /// Also asks for verdicts on these URLs or paths.
    #[must_use]
    pub fn with_urls(mut self, urls: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.urls.extend(urls.into_iter().map(Into::into));
        self
    }

    /// Asks for the verdicts for these robots or purposes.
    #[must_use]
    pub fn with_agents(mut self, agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.agents.extend(agents.into_iter().map(Into::into));
        self
    }
}

/// What a draft means.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JudgeResponse {
    /// The robots, with each purpose replaced by the robots that have it.
    pub agents: Vec<String>,
    /// For each URL, the verdict for each robot. Text that is not a URL or a path gets `None`.
    pub verdicts: Vec<Option<Vec<GridVerdict>>>,
    /// The 200 most severe findings.
    pub findings: Vec<Finding>,
    /// The number of findings, including those that are not listed.
    pub finding_count: usize,
    /// The first 2,000 changes from the original.
    pub changes: Vec<SharedChange>,
}

/// The verdict on one URL for one robot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GridVerdict {
    /// Whether the robot may fetch the URL.
    pub allowed: bool,
    /// The line of the deciding rule, if a rule decides.
    pub line: Option<u32>,
    /// What decided, in words.
    pub why: String,
}

impl From<Verdict> for GridVerdict {
    fn from(verdict: Verdict) -> Self {
        Self {
            allowed: verdict.allowed,
            line: verdict.line,
            why: verdict.to_string(),
        }
    }
}

/// A change, listed once for all the robots that share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SharedChange {
    /// The robots' names as one text, or `None` if the change belongs to the whole file.
    pub agents: Option<String>,
    /// The change, as it is for the first of those robots.
    #[serde(flatten)]
    pub row: DiffRow,
}

/// Judges a draft.
pub fn judge(request: &JudgeRequest) -> Result<JudgeResponse, TesterError> {
    let agents = robot_names(&request.agents)?;
    if agents.len() > MAX_ROBOTS || agents.len() * request.urls.len() > MAX_VERDICTS {
        return Err(TesterError::GridTooLarge);
    }
    let draft = RobotsOutcome::of_file(&request.robots);
    let verdicts = verdict_grid(&draft, &agents, &request.urls);

    let mut findings = lint_robots(request.robots.as_bytes(), &Options::default());
    let finding_count = findings.len();
    findings.sort_by_key(|finding| finding.severity);
    findings.truncate(MAX_FINDINGS);

    let changes = match &request.original {
        Some(original) if *original != request.robots => {
            shared_changes(&RobotsTxt::parse(original), draft.file())
        }
        _ => Vec::new(),
    };
    Ok(JudgeResponse {
        agents,
        verdicts,
        findings,
        finding_count,
        changes,
    })
}

/// Expands purposes and lists into names, and drops repeats.
fn robot_names(agents: &[String]) -> Result<Vec<String>, TesterError> {
    if agents.is_empty() {
        return Ok(vec!["*".to_owned()]);
    }
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    for text in agents {
        for name in doorsign::agent::expand(text)? {
            if seen.insert(name) {
                names.push(name.to_owned());
            }
        }
    }
    Ok(names)
}

fn verdict_grid(
    draft: &RobotsOutcome,
    robots: &[String],
    urls: &[String],
) -> Vec<Option<Vec<GridVerdict>>> {
    let mut site = RulesCache::new(SiteSigns::new(draft.clone()));
    let columns: Vec<SiteRules> = robots
        .iter()
        .map(|name| site.for_robot(&Agent::new(name)).clone())
        .collect();
    urls.iter().map(|url| verdict_row(url, &columns)).collect()
}

fn verdict_row(url: &str, columns: &[SiteRules]) -> Option<Vec<GridVerdict>> {
    if !is_url_or_path(url) {
        return None;
    }
    Some(
        columns
            .iter()
            .map(|rules| rules.check(url).into())
            .collect(),
    )
}

fn shared_changes(original: &RobotsTxt, draft: &RobotsTxt) -> Vec<SharedChange> {
    let names = robots_to_compare(original, draft);
    let robots: Vec<Agent> = names.iter().map(|name| Agent::new(name)).collect();
    let diff = diff(original, draft, &robots);

    let mut changes = Vec::new();
    for difference in &diff.differences {
        let agents = list_names(difference.robots.iter().map(|&robot| robots[robot].name()));
        let first_agent = robots[difference.robots[0]].name();
        for change in &difference.changes {
            changes.push(SharedChange {
                agents: Some(agents.clone()),
                row: DiffRow::new(Some(first_agent), change),
            });
        }
    }
    for change in &diff.file_changes {
        changes.push(SharedChange {
            agents: None,
            row: DiffRow::new(None, change),
        });
    }
    changes.truncate(MAX_CHANGES);
    changes
}
