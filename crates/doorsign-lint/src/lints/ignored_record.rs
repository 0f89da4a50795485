use doorsign::agent::Catalogue;
use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::{Lint, Severity, names};

pub(super) static LINT: Lint = Lint::new(
    "ignored-record",
    Severity::Note,
    "The record is addressed to a robot that is known to ignore it, such as Crawl-delay for Googlebot.\n\
     Noindex is reported under `*` too, since Google stopped reading it in 2019.",
    "remove the record; for Noindex, use a robots meta tag or X-Robots-Tag",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for group in file.document.groups() {
        let (mut names, mut in_run, mut reported) = (Vec::new(), false, Vec::new());
        for record in group.records() {
            let key = record.key();
            if key == Key::UserAgent {
                if !in_run {
                    (names, reported) = Default::default();
                }
                names.extend(record.agents());
            } else if key != Key::Disallow && !reported.contains(&key) {
                reported.push(key);
                let robot = |name: &str| {
                    Catalogue::builtin().find(if name == "*" && key == Key::Noindex {
                        "Googlebot"
                    } else {
                        names::meant(name)
                    })
                };
                let ignoring: Vec<_> = names
                    .iter()
                    .filter_map(|name| robot(name))
                    .filter(|robot| robot.ignores_record(key))
                    .collect();
                if let Some(robot) = ignoring.first().filter(|_| ignoring.len() == names.len()) {
                    report.add(
                        record.span(),
                        format!("{} ignores {}", robot.name, key.name()),
                    );
                }
            }
            in_run = key == Key::UserAgent;
        }
    }
}
