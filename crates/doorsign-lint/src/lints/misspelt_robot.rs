use doorsign::robots::Key;

use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity, names};

pub(super) static LINT: Lint = Lint::new(
    "misspelt-robot",
    Severity::Warning,
    "The name is one typo away from that of a well-known robot, so that robot does not obey the group.",
    "use the name that the robot's operator publishes",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for record in file.records_with_key(Key::UserAgent) {
        for agent in record.agents() {
            let Some(intended) = names::robot_meant_by(names::product_token(&agent)) else {
                continue;
            };
            // If the file also has the correct name, the similar one is probably deliberate.
            if file.audience_of(intended).is_some() {
                continue;
            }
            let message = format!(
                "`{}` looks like a misspelling of {intended}, which does not obey this group",
                shortened(&agent)
            );
            let finding = findings.add(record.value_span(), message);
            finding.help = format!("write {intended}");
            let is_only_name_on_line = record.value() == agent;
            if is_only_name_on_line {
                finding.fix_by_replacing(Safety::Unsafe, record.value_span(), intended);
            }
        }
    }
}
