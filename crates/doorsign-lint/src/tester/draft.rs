//! The requests that replace the draft: opening a file, loading a site's, and fixing a finding.

use doorsign::{RobotsOutcome, RobotsTxt};
use serde::{Deserialize, Serialize};

use super::TesterError;
use crate::{Finding, Options, apply, lint_robots};

/// The text to show in the editor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Draft {
    /// The robots.txt.
    pub robots: String,
}

impl Draft {
    /// A small file to start from when the user has given none.
    pub fn example() -> Self {
        Self {
            robots: "User-agent: *\nAllow: /admin/help\nDisallow: /admin/\n".to_owned(),
        }
    }

    /// A file's text, converted to UTF-8 with no byte order mark.
    pub fn of_file(file: &RobotsTxt) -> Result<Self, TesterError> {
        if file.is_cut() {
            return Err(TesterError::FileTooLarge);
        }
        let text = String::from_utf8_lossy(file.text());
        Ok(Self {
            robots: text.trim_start_matches('\u{FEFF}').to_owned(),
        })
    }

    /// The text that a site served at `url`. The caller reports a request that failed.
    pub fn of_site(url: &str, outcome: &RobotsOutcome) -> Result<Self, TesterError> {
        match *outcome {
            RobotsOutcome::Status(status) => Err(TesterError::NoRobotsTxt {
                url: url.to_owned(),
                status,
            }),
            _ => Self::of_file(outcome.file()),
        }
    }
}

/// Asks for a site's robots.txt as the draft.
#[derive(Clone, Debug, Deserialize)]
pub struct LoadRequest {
    /// The site, as the user typed it.
    pub url: String,
}

impl LoadRequest {
    /// The site's address. A bare host name gets `https://`.
    pub fn site_url(&self) -> String {
        if self.url.contains("://") {
            self.url.clone()
        } else {
            format!("https://{}", self.url.trim())
        }
    }
}

/// Asks for the fix of one finding.
#[derive(Clone, Debug, Deserialize)]
pub struct FixRequest {
    /// The draft.
    pub robots: String,
    /// The finding's code.
    pub code: String,
    /// The finding's line.
    pub line: u32,
    /// The finding's column.
    pub column: u32,
}

impl FixRequest {
    fn identifies(&self, finding: &Finding) -> bool {
        finding.code == self.code
            && finding.place.line == self.line
            && finding.place.column == self.column
    }
}

/// The draft with one finding fixed. A safe fix is proved first.
pub fn fix(request: &FixRequest) -> Result<Draft, TesterError> {
    // The tester keeps no state between requests, so the finding has to be found again.
    let body = request.robots.as_bytes();
    let findings = lint_robots(body, &Options::default());
    let finding = findings
        .into_iter()
        .find(|finding| request.identifies(finding));
    let Some(fix) = finding.and_then(|finding| finding.fix) else {
        return Err(TesterError::NoSuchFix);
    };
    let applied = apply(body, &[&fix])?;
    Ok(Draft {
        robots: String::from_utf8_lossy(&applied.body).into_owned(),
    })
}
