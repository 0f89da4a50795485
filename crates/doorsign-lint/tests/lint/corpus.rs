//! Checks over real files, which `DOORSIGN_SHARED` points to.

use doorsign::{Agent, Dialect, RobotsTxt};
use doorsign_lint::{Change, Options, Safety, apply, diff, fix, lint_robots, named_robots};

fn corpus() -> Vec<(String, RobotsTxt)> {
    let folder = std::path::PathBuf::from(
        std::env::var_os("DOORSIGN_SHARED").expect("DOORSIGN_SHARED is not set"),
    );
    let files = std::fs::read_dir(folder.join("corpus/robots"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .map(|file| {
            (
                file.display().to_string(),
                RobotsTxt::parse(std::fs::read(file).unwrap()),
            )
        })
        .collect()
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn safe_fixes_settle_and_are_neutral() {
    let mut changed = 0;
    for (name, file) in corpus() {
        let fixed = RobotsTxt::parse(fix(file.body(), Safety::Safe, &Options::default()).body);
        if fixed.body() != file.body() {
            changed += 1;
            let both = |name: &String| {
                [Dialect::Standard, Dialect::Google]
                    .map(|dialect| Agent::new(name).with_dialect(dialect))
            };
            let robots: Vec<_> = named_robots(&[&file]).iter().flat_map(both).collect();
            assert!(diff(&file, &fixed, &robots).is_empty(), "{name}");
            let left = lint_robots(fixed.body(), &Options::default());
            assert!(
                left.iter()
                    .filter_map(|finding| finding.fix.as_ref())
                    .all(|fix| fix.safety != Safety::Safe),
                "{name}"
            );
        }
    }
    println!("{changed} files changed");
    assert!(changed > 0);
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn a_file_less_one_rule_is_decided() {
    let (mut files, mut undecided, mut examples) = (0, Vec::new(), 0);
    for (name, old) in corpus() {
        let rules: Vec<_> = old
            .records()
            .filter(|record| record.key().is_rule())
            .collect();
        let Some(rule) = rules.get(old.text().len() % rules.len().max(1)) else {
            continue;
        };
        let new = RobotsTxt::parse(
            [
                &old.text()[..rule.span().start],
                &old.text()[rule.span().end..],
            ]
            .concat(),
        );
        let robots: Vec<_> = named_robots(&[&old])
            .iter()
            .map(|name| Agent::new(name))
            .collect();
        files += 1;
        for difference in diff(&old, &new, &robots).differences {
            let [before, after] =
                [&old, &new].map(|file| file.rules(&robots[difference.robots[0]]));
            for change in difference.changes {
                match change {
                    Change::Verdict { path, .. } if before.allows(&path) != after.allows(&path) => {
                        examples += 1
                    }
                    Change::Verdict { path, .. } => panic!("{name}: {path} is no example"),
                    Change::Undecided => undecided.push(name.clone()),
                    Change::Record { .. } => {}
                }
            }
        }
    }
    undecided.dedup();
    println!("{files} files, {examples} examples, undecided: {undecided:?}");
    assert!(undecided.len() * 100 <= files && examples > 0);
}

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn half_a_megabyte_of_real_rules_is_within_the_budget() {
    let mut files = corpus();
    files.sort_by(|one, other| one.0.cmp(&other.0));
    let bodies = files
        .iter()
        .map(|(_, file)| file.body())
        .filter(|body| body.len() < 20_000 && !body.contains(&b'<'));
    let findings = lint_robots(
        &bodies.collect::<Vec<_>>().join(&b'\n')[..500_000],
        &Options::default(),
    );
    let has = |code| findings.iter().any(|finding| finding.code == code);
    assert!(has("order-dependent") && !has("too-intricate"));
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

#[test]
#[ignore = "needs DOORSIGN_SHARED"]
fn every_safe_fix_alone_keeps_every_verdict() {
    let mut checked = 0;
    for (name, file) in corpus() {
        let paths = paths_from_rules(&file);
        for finding in lint_robots(file.body(), &Options::default()) {
            let Some(fix) = finding
                .fix
                .as_ref()
                .filter(|fix| fix.safety == Safety::Safe)
            else {
                continue;
            };
            let place = format!("{name}, line {}, {}", finding.place.line, finding.code);
            let fixed =
                apply(file.body(), &[fix]).unwrap_or_else(|error| panic!("{place}: {error}"));
            assert_ne!(fixed.body, file.body(), "{place}");
            // The proof is checked against the matcher, for the robots whose group was edited.
            let line = finding.place.line;
            let group = file
                .groups()
                .find(|group| group.records().any(|record| record.line() == line));
            for robot in group.iter().flat_map(|group| group.agents()).take(3) {
                for dialect in [Dialect::Standard, Dialect::Google] {
                    let robot = Agent::new(&robot).with_dialect(dialect);
                    let before = file.rules(&robot);
                    let after = doorsign::Rules::parse(&fixed.body, &robot);
                    assert!(
                        paths
                            .iter()
                            .all(|path| before.allows(path) == after.allows(path)),
                        "{place}"
                    );
                }
            }
            checked += 1;
        }
    }
    println!("{checked} safe fixes");
    assert!(checked > 0);
}
