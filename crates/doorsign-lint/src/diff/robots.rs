//! Which robots a file speaks to.

use std::collections::HashSet;

use doorsign::agent::Catalogue;
use doorsign::{Agent, Dialect, GroupKind, RobotsTxt, Rules};

use crate::names;

/// Names in the order in which they were first added, each once whatever its case.
#[derive(Default)]
struct NameList {
    names: Vec<String>,
    lower_case: HashSet<String>,
}

impl NameList {
    fn add(&mut self, name: &str) {
        if self.lower_case.insert(name.to_ascii_lowercase()) {
            self.names.push(name.to_owned());
        }
    }

    fn contains(&self, name: &str) -> bool {
        self.lower_case.contains(&name.to_ascii_lowercase())
    }
}

/// `*`, Googlebot, and every robot that one of the files names.
pub fn named_robots(files: &[&RobotsTxt]) -> Vec<String> {
    named(files).names
}

fn named(files: &[&RobotsTxt]) -> NameList {
    let mut list = NameList::default();
    list.add("*");
    list.add("Googlebot");
    for file in files {
        for part in file.records().flat_map(|record| record.agents()) {
            list.add(names::meant(&part));
        }
    }
    list
}

/// Every name that has a group in one of the files, in `standard` or in `google`.
pub(crate) fn addressed_names(files: &[&RobotsTxt]) -> Vec<String> {
    addressed(files).names
}

fn addressed(files: &[&RobotsTxt]) -> NameList {
    let mut list = NameList::default();
    for file in files {
        let as_google_reads_it = RobotsTxt::parse_as(file.body(), Dialect::Google);
        for record in file.records().chain(as_google_reads_it.records()) {
            for part in record.agents() {
                for name in names::addressed(&part) {
                    list.add(name);
                }
            }
        }
    }
    list
}

/// The robots for which two files should be compared when the user names none.
///
/// These are the [`named_robots`] and the known robots that obey a named group, as Applebot obeys Googlebot's. All
/// others obey `*`. Google's robots among those are added if Google reads the rules for `*` in its own way and
/// Googlebot cannot stand for them.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("User-agent: Googlebot\nDisallow: /");
/// assert!(doorsign_lint::robots_to_compare(&file, &file).contains(&"Applebot".to_owned()));
/// ```
pub fn robots_to_compare(old: &RobotsTxt, new: &RobotsTxt) -> Vec<String> {
    let files = [old, new];
    let mut list = named(&files);
    let addressed = addressed(&files);
    let googlebot = Agent::new("Googlebot");
    let googlebot_has_group = files
        .iter()
        .any(|file| file.rules(&googlebot).group() == GroupKind::Named);
    let needs_googles_robots =
        googlebot_has_group && !files.into_iter().all(is_default_group_read_alike);
    for robot in Catalogue::builtin().robots() {
        let obeys_named_group = addressed.contains(&robot.name)
            || robot.fallback.iter().any(|name| addressed.contains(name));
        let reads_default_as_google = robot.dialect == Dialect::Google && !robot.ignores_default;
        if obeys_named_group || needs_googles_robots && reads_default_as_google {
            list.add(&robot.name);
        }
    }
    list.names
}

fn is_default_group_read_alike(file: &RobotsTxt) -> bool {
    let patterns = |rules: Rules| -> Vec<(bool, Vec<u8>)> {
        rules
            .iter()
            .map(|rule| (rule.allows(), rule.pattern().text().to_vec()))
            .collect()
    };
    let standard = file.rules(&Agent::unnamed());
    let google = file.rules(&Agent::unnamed().with_dialect(Dialect::Google));
    patterns(standard) == patterns(google)
}
