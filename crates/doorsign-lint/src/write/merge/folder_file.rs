//! A robots.txt that speaks for one folder of the site.

use doorsign::robots::Rule;
use doorsign::urls::Url;
use doorsign::{Agent, RobotsTxt};

use super::{Author, MergeError};
use crate::diff::{has_googlebot_group, named_robots};
use crate::write::rule_line::RuleLine;

pub(super) struct FolderFile<'a> {
    /// The folder's path, escaped as a pattern is. It starts and ends with a slash.
    pub folder: String,
    pub file: &'a RobotsTxt,
}

impl<'a> FolderFile<'a> {
    pub fn of_root(file: &'a RobotsTxt) -> Self {
        Self {
            folder: "/".to_owned(),
            file,
        }
    }

    pub fn of_author(author: &'a Author) -> Result<Self, MergeError> {
        let name = author.folder.trim_matches('/');
        if name.is_empty() {
            return Err(MergeError::AuthorAtRoot);
        }
        // A star in the folder's name must not act as a wildcard.
        let path = format!("/{}/", name.replace('*', "%2A"));
        let escaped = RuleLine::disallow(&path).expect("the path starts with a slash");
        Ok(Self {
            folder: escaped.value().into_owned(),
            file: &author.file,
        })
    }

    /// Whether one of the two folders contains the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.folder.starts_with(&other.folder) || other.folder.starts_with(&self.folder)
    }

    /// `*`, and the robots that the file names.
    pub fn named_robots(&self) -> Vec<String> {
        let mut names = named_robots(&[self.file]);
        // That list always includes Googlebot.
        if !has_googlebot_group(self.file) {
            names.retain(|name| name != "Googlebot");
        }
        names
    }

    /// The file's rules for a robot, rewritten to match only inside the folder.
    pub fn confined_rules(&self, robot: &Agent) -> Vec<RuleLine> {
        let rules = self.file.rules(robot);
        rules.iter().filter_map(|rule| self.confine(rule)).collect()
    }

    fn confine(&self, rule: Rule) -> Option<RuleLine> {
        let line = in_standard_dialect(rule)?;
        if self.folder == "/" {
            return Some(line);
        }
        let pattern = line.value();
        // The author may have written the folder already, but `/~annex` does not lie in `/~ann/`.
        let relative = match pattern.strip_prefix(self.folder.trim_end_matches('/')) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => rest,
            _ => &pattern,
        };
        let relative = relative.strip_prefix('/').unwrap_or(relative);
        RuleLine::new(line.is_allow, &format!("{}{relative}", self.folder))
    }

    /// Resolves a URL against the folder on the site `base`. Returns `None` if the result lies outside the folder.
    pub fn url_within_folder(&self, base: &Url, reference: &str) -> Option<Url> {
        let folder_url = base.join(&self.folder).ok()?;
        let url = folder_url.join(reference).ok()?;
        url.as_str().starts_with(folder_url.as_str()).then_some(url)
    }
}

/// The rule was read in its robot's dialect, and each dialect escapes patterns differently.
fn in_standard_dialect(rule: Rule) -> Option<RuleLine> {
    let written = rule.value();
    // The value as text has lost any byte that is not UTF-8, but the pattern still has that byte as an escape.
    if written.contains(char::REPLACEMENT_CHARACTER) {
        let pattern = rule.pattern();
        RuleLine::new(rule.allows(), &String::from_utf8_lossy(pattern.text()))
    } else {
        RuleLine::new(rule.allows(), &written)
    }
}
