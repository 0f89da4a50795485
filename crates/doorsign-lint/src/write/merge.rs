//! One robots.txt from those of many authors, each confined to their own folder.

use std::collections::{BTreeSet, HashSet};

use doorsign::agent::Catalogue;
use doorsign::robots::{GOOGLE_FILE_BYTES, Key};
use doorsign::{Agent, RobotsTxt, Rules};

use super::Written;
use super::layout::{Layout, Line};
use crate::diff::{Change, named_robots, verdict_changes};
use crate::names;
use crate::proof::Budget;

const HEADING: &str =
    "# Merged by doorsign. Edit the root file or a folder's own, and merge again.\n\n";

/// An author's file.
#[derive(Clone, Debug)]
pub struct Author {
    /// The folder's URL path, such as `/~ann/`.
    pub folder: String,
    /// What the author wrote. Paths are taken within the folder, unless they start with it already.
    pub file: RobotsTxt,
}

struct Source<'a> {
    folder: String,
    file: &'a RobotsTxt,
}

/// Combines the root file with the authors'.
///
/// Every robot that anyone names gets a group with what each file says to it, so no author's named group lifts
/// another's rules. An author's Allow is kept only if it is proved to open nothing that another file closes.
/// An author's sitemap is kept if it lies in their folder under `base`.
pub fn merge(
    root: &RobotsTxt,
    authors: &[Author],
    base: Option<&url::Url>,
) -> Result<Written, String> {
    if root.text().starts_with(HEADING.trim_end().as_bytes()) {
        return Err(
            "the root file is the result of an earlier merge; give the one that it was made from"
                .to_owned(),
        );
    }
    let (mut remarks, mut layout, budget) = (BTreeSet::new(), Layout::default(), Budget::default());
    let mut sources = vec![Source {
        folder: "/".to_owned(),
        file: root,
    }];
    for author in authors {
        let folder = format!("/{}/", author.folder.trim_matches('/')).replace('*', "%2A");
        let folder = Line::new(false, &folder)
            .filter(|_| folder.len() > 2)
            .ok_or("an author's folder cannot be the root")?
            .value();
        sources.push(Source {
            folder,
            file: &author.file,
        });
    }
    for Source { folder, file } in &sources {
        let dead = file.records().filter(|rule| rule.lacks_slash());
        remarks.extend(dead.map(|rule| {
            format!(
                "{folder}: line {} is left out, as its path starts with neither / nor *",
                rule.line()
            )
        }));
    }
    for name in robots(&sources, &mut remarks) {
        let robot = Agent::new(&name);
        let said: Vec<Vec<Line>> = sources
            .iter()
            .map(|source| source.confined_rules(&robot))
            .collect();
        let mut rules = said[0].clone();
        for (author, own) in said.iter().enumerate().skip(1) {
            let folder = &sources[author].folder;
            let overlapping = |other: &usize| {
                *other != author
                    && (folder.starts_with(&sources[*other].folder)
                        || sources[*other].folder.starts_with(folder))
            };
            let others: Vec<&[Line]> = (0..said.len())
                .filter(overlapping)
                .map(|other| &said[other][..])
                .collect();
            for rule in own {
                match with_bans_kept(rule, &others, &budget) {
                    Ok(kept) => rules.extend(kept),
                    Err(ban) => drop(remarks.insert(format!(
                        "{folder}: `Allow: {}` is left out where it would lift {ban}",
                        rule.value()
                    ))),
                }
            }
            let opening: Vec<Line> = said[0].iter().filter(|rule| rule.allow).cloned().collect();
            remarks.extend(lifted(&opening, own, &budget).map(|ban| {
                format!("{folder}: an Allow of the root file lifts {ban} for some URLs")
            }));
        }
        layout.add(&name, &root.rules(&robot).records().lines(), rules);
        // Each group can repeat every author's rules, so the whole could be far larger than the inputs.
        check_size(layout.content_bytes())?;
    }
    let of_file = |key| {
        matches!(
            key,
            Key::Sitemap | Key::Host | Key::CleanParam | Key::License | Key::Visit
        )
    };
    let mut records: Vec<String> = root
        .records()
        .filter(|record| of_file(record.key()))
        .map(|record| format!("{}: {}", record.key().name(), record.value()))
        .collect();
    for Source { folder, file } in &sources[1..] {
        let home = base.and_then(|base| base.join(folder).ok());
        for record in file
            .records()
            .filter(|record| of_file(record.key()) || record.key().binds_names_above())
        {
            let own = home.as_ref().and_then(|home| {
                home.join(&record.value())
                    .ok()
                    .filter(|url| url.as_str().starts_with(home.as_str()))
            });
            match own.filter(|_| record.key() == Key::Sitemap) {
                Some(url) => records.push(format!("Sitemap: {url}")),
                None => drop(remarks.insert(format!(
                    "{folder}: {} is left out, as it cannot be confined to the folder",
                    record.key().name()
                ))),
            }
        }
    }
    let body = (HEADING.to_owned() + &layout.render(&records)).into_bytes();
    check_size(body.len())?;
    Ok(Written {
        body,
        remarks: remarks.into_iter().collect(),
    })
}

fn check_size(bytes: usize) -> Result<(), String> {
    if bytes > GOOGLE_FILE_BYTES {
        let problem = "the merged file would be past the limit of 500 KiB that robots read";
        return Err(format!("{problem}; drop rules or named groups"));
    }
    Ok(())
}

/// The names that get a group. One that would also address another robot could carry rules into that robot's group.
fn robots(sources: &[Source], remarks: &mut BTreeSet<String>) -> Vec<String> {
    let named = |source: &Source| {
        let mut all = named_robots(&[source.file]);
        all.retain(|name| {
            name != "Googlebot"
                || source.file.rules(&Agent::new(name)).group() == doorsign::GroupKind::Named
        });
        all
    };
    let everyone: HashSet<String> = sources
        .iter()
        .flat_map(named)
        .map(|name| name.to_ascii_lowercase())
        .collect();
    let (mut kept, mut seen) = (Vec::new(), HashSet::new());
    for (position, source) in sources.iter().enumerate() {
        for name in named(source)
            .into_iter()
            .filter(|name| seen.insert(name.to_ascii_lowercase()))
        {
            let is_taken = |other: &str| {
                other != name
                    && (everyone.contains(&other.to_ascii_lowercase())
                        || Catalogue::builtin().find(other).is_some())
            };

            if position == 0 || names::is_plain(&name) && !names::addressed(&name).any(is_taken) {
                kept.push(name);
            } else {
                remarks.insert(format!(
                    "{}: the group for {name:?} is left out, as that name could address other robots",
                    source.folder
                ));
            }
        }
    }
    kept
}

impl Source<'_> {
    fn confined_rules(&self, robot: &Agent) -> Vec<Line> {
        let confine = |rule: doorsign::robots::Rule| {
            // The value as text has lost any byte that is not UTF-8, which the pattern has as an escape.
            let written = rule.value();
            let value = match written.contains('\u{FFFD}') {
                true => Line::new(false, &String::from_utf8_lossy(rule.pattern().text())),
                false => Line::new(false, &written),
            }?
            .value();
            let within = match value.strip_prefix(self.folder.trim_end_matches('/')) {
                _ if self.folder == "/" => return Line::new(rule.allows(), &value),
                Some(rest) if rest.is_empty() || rest.starts_with('/') => rest,
                _ => &value,
            };
            Line::new(
                rule.allows(),
                &format!(
                    "{}{}",
                    self.folder,
                    within.strip_prefix('/').unwrap_or(within)
                ),
            )
        };
        self.file.rules(robot).iter().filter_map(confine).collect()
    }
}

/// An author's rule, with the bans of other files repeated below it where it would outrank them. Or the ban it lifts.
fn with_bans_kept(rule: &Line, others: &[&[Line]], budget: &Budget) -> Result<Vec<Line>, String> {
    let lifted_by = |added: &[Line]| others.iter().find_map(|other| lifted(added, other, budget));
    let mut kept = vec![rule.clone()];
    if rule.allow && lifted_by(&kept).is_some() {
        let floating = others
            .iter()
            .flat_map(|other| other.iter())
            .filter(|ban| !ban.allow && !rule.pattern.is_anchored());
        kept.extend(floating.filter_map(|ban| {
            Line::new(
                false,
                &format!(
                    "{}*{}",
                    rule.value(),
                    ban.value().trim_start_matches('/').strip_prefix('*')?
                ),
            )
        }));
        return lifted_by(&kept).map_or(Ok(kept), Err);
    }
    Ok(kept)
}

/// A ban among `rules` that the added lines may lift.
fn lifted(added: &[Line], rules: &[Line], budget: &Budget) -> Option<String> {
    let intricate = || "a ban that is too intricate to check".to_owned();
    if !budget.spend(20 * rules.len()) {
        return rules.iter().any(|rule| !rule.allow).then(intricate);
    }
    let text = |lines: &[&[Line]]| {
        lines
            .concat()
            .iter()
            .fold("User-agent: *\n".to_owned(), |text, line| {
                text + &line.text()
            })
    };
    let before = Rules::parse(text(&[rules]), &Agent::unnamed());
    let after = Rules::parse(text(&[rules, added]), &Agent::unnamed());
    verdict_changes(before, after, budget)
        .into_iter()
        .find_map(|change| match change {
            Change::Verdict { old, new, .. } => old
                .rule
                .filter(|_| new.allowed)
                .map(|rule| format!("`{rule}`")),
            _ => Some(intricate()),
        })
}
