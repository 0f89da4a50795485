//! Checks over real files, which `DOORSIGN_SHARED` points to.

use std::path::Path;

use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use doorsign_lint::{
    Change, Finding, Fix, Options, Safety, apply, diff, fix, lint_robots, named_robots,
};

struct CorpusFile {
    name: String,
    file: RobotsTxt,
}

/// The files in order of their names.
fn corpus() -> Vec<CorpusFile> {
    let shared = std::env::var_os("DOORSIGN_SHARED").expect("DOORSIGN_SHARED is not set");
    let mut files = Vec::new();
    for entry in std::fs::read_dir(Path::new(&shared).join("corpus/robots")).unwrap() {
        let path = entry.unwrap().path();
        files.push(CorpusFile {
            name: path.display().to_string(),
            file: RobotsTxt::parse(std::fs::read(path).unwrap()),
        });
    }
    files.sort_by(|first, second| first.name.cmp(&second.name));
    files
}

/// Safe fixes must keep every verdict in these two dialects.
fn in_both_dialects(name: &str) -> [Agent; 2] {
    [Dialect::Standard, Dialect::Google].map(|dialect| Agent::new(name).with_dialect(dialect))
}

fn safe_fix(finding: &Finding) -> Option<&Fix> {
    finding
        .fix
        .as_ref()
        .filter(|fix| fix.safety == Safety::Safe)
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn safe_fixes_settle_and_are_neutral() {
    let mut changed = 0;
    for CorpusFile { name, file } in corpus() {
        let fixed = RobotsTxt::parse(fix(file.body(), Safety::Safe, &Options::default()).body);
        if fixed.body() == file.body() {
            continue;
        }
        changed += 1;
        let names = named_robots(&[&file]);
        let robots: Vec<Agent> = names
            .iter()
            .flat_map(|name| in_both_dialects(name))
            .collect();
        assert!(diff(&file, &fixed, &robots).is_empty(), "{name}");
        let left = lint_robots(fixed.body(), &Options::default());
        assert!(
            left.iter().all(|finding| safe_fix(finding).is_none()),
            "{name}"
        );
    }
    println!("{changed} files changed");
    assert!(changed > 0);
}

/// The file's length picks the rule, so that the choice varies between files but not between runs.
fn without_one_rule(file: &RobotsTxt) -> Option<RobotsTxt> {
    let rules: Vec<_> = file
        .records()
        .filter(|record| record.key().is_rule())
        .collect();
    if rules.is_empty() {
        return None;
    }
    let rule = rules[file.text().len() % rules.len()];
    let mut text = file.text().to_vec();
    text.drain(rule.span());
    Some(RobotsTxt::parse(text))
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn a_file_less_one_rule_is_decided() {
    let mut files = 0;
    let mut examples = 0;
    let mut undecided = Vec::new();
    for CorpusFile { name, file: old } in corpus() {
        let Some(new) = without_one_rule(&old) else {
            continue;
        };
        files += 1;
        let robots: Vec<Agent> = named_robots(&[&old])
            .iter()
            .map(|name| Agent::new(name))
            .collect();
        for difference in diff(&old, &new, &robots).differences {
            let robot = &robots[difference.robots[0]];
            let before = old.rules(robot);
            let after = new.rules(robot);
            for change in difference.changes {
                match change {
                    Change::Verdict { path, .. } => {
                        assert_ne!(before.allows(&path), after.allows(&path), "{name}: {path}");
                        examples += 1;
                    }
                    Change::Undecided => undecided.push(name.clone()),
                    Change::Record { .. } => {}
                }
            }
        }
    }
    undecided.dedup();
    println!("{files} files, {examples} examples, undecided: {undecided:?}");
    assert!(undecided.len() * 100 <= files);
    assert!(examples > 0);
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn half_a_megabyte_of_real_rules_is_within_the_budget() {
    let files = corpus();
    let small_plain_bodies: Vec<&[u8]> = files
        .iter()
        .map(|entry| entry.file.body())
        .filter(|body| body.len() < 20_000 && !body.contains(&b'<'))
        .collect();
    let joined = small_plain_bodies.join(&b'\n');
    let findings = lint_robots(&joined[..500_000], &Options::default());
    let codes: Vec<&str> = findings.iter().map(|finding| finding.code).collect();
    assert!(codes.contains(&"order-dependent"));
    assert!(!codes.contains(&"too-intricate"));
}

/// A path that each rule of the file matches, and one just below it.
fn paths_from_rules(file: &RobotsTxt) -> Vec<String> {
    let mut paths = vec!["/".to_owned()];
    for record in file.records().filter(|record| record.key().is_rule()) {
        let path = record.value().replace('*', "x").replace('$', "");
        paths.push(format!("{path}/x"));
        paths.push(path);
    }
    paths
}

/// The first few robots of the group that contains a line.
fn robots_at_line(file: &RobotsTxt, line: u32) -> Vec<Agent> {
    let Some(group) = file
        .groups()
        .find(|group| group.records().any(|record| record.line() == line))
    else {
        return Vec::new();
    };
    group
        .agents()
        .take(3)
        .flat_map(|name| in_both_dialects(&name))
        .collect()
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn every_safe_fix_alone_keeps_every_verdict() {
    let mut checked = 0;
    for CorpusFile { name, file } in corpus() {
        let paths = paths_from_rules(&file);
        for finding in lint_robots(file.body(), &Options::default()) {
            let Some(fix) = safe_fix(&finding) else {
                continue;
            };
            let place = format!("{name}, line {}, {}", finding.place.line, finding.code);
            let fixed =
                apply(file.body(), &[fix]).unwrap_or_else(|error| panic!("{place}: {error}"));
            assert_ne!(fixed.body, file.body(), "{place}");
            // The proof is checked against the matcher, for the robots whose group was edited.
            for robot in robots_at_line(&file, finding.place.line) {
                let before = file.rules(&robot);
                let after = Rules::parse(&fixed.body, &robot);
                for path in &paths {
                    assert_eq!(before.allows(path), after.allows(path), "{place}");
                }
            }
            checked += 1;
        }
    }
    println!("{checked} safe fixes");
    assert!(checked > 0);
}
