use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Safety, Severity, names};

pub(super) static LINT: Lint = Lint::new(
    "misspelt-robot",
    Severity::Warning,
    "The name is one slip away from a well-known robot's, so that robot does not take the group as its\n\
     own.",
    "use the name that the robot's operator gives",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for record in file.with_key(Key::UserAgent) {
        for part in record.agents() {
            let Some(known) = names::robot_meant_by(names::meant(&part)) else {
                continue;
            };
            if file.audience(known).is_none() {
                let finding = report
                    .add(
                        record.value_span(),
                        format!("{known} does not answer to `{}`", shown(&part)),
                    )
                    .help(format!("write {known}"));
                if record.value() == part {
                    finding.edit(Safety::Unsafe, record.value_span(), known);
                }
            }
        }
    }
}
