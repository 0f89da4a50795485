use doorsign::Dialect;
use doorsign::agent::Catalogue;
use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::{Lint, Safety, Severity, names};

pub(super) static LINT: Lint = Lint::new(
    "name-cut-short",
    Severity::Warning,
    "Google reads a User-agent value only up to the first character that is not a letter, `_` or `-`. In\n\
     a list it sees the first name only, and `Googlebot Image` is Googlebot to it. A list with no Google\n\
     robot in it is only a note. A `*` within a name is no wildcard.",
    "give each robot a User-agent line of its own, with its product token alone",
);

pub(super) fn check(file: &File, report: &mut Report) {
    let is_googles = |name: &str| {
        Catalogue::builtin()
            .find(name)
            .is_some_and(|robot| robot.dialect == Dialect::Google)
    };
    for record in file.with_key(Key::UserAgent) {
        let value = record.value();
        let cut = names::as_google_cuts(&value);
        if cut.len() == value.len() || value == "*" {
            continue;
        }
        let parts: Vec<_> = record.agents().collect();
        if parts.len() > 1 && !value.contains(['(', ';']) {
            let missed = parts[1..]
                .iter()
                .any(|part| part == "*" || is_googles(names::meant(part)))
                || parts[0] == "*";
            let finding = report.add(
                record.value_span(),
                "Google, like many robots, reads no name after the first in a list",
            );
            finding.note_if(!missed).edit(
                Safety::Unsafe,
                record.value_span(),
                parts.join(&format!("{}User-agent: ", file.line_end())),
            );
        } else if is_googles(cut) && names::meant(&value) != cut {
            report.add(
                record.value_span(),
                format!("Google reads this as `{cut}`, so the group binds all of that robot"),
            );
        } else if value.starts_with('*') && parts[0] != "*" {
            report.add(
                record.value_span(),
                "* is no wildcard within a name, so this group binds no robot",
            );
        } else if value.starts_with("Mozilla/")
            && let Some(robot) = Catalogue::builtin().identify(&value)
        {
            let message = format!(
                "robots read this as `Mozilla`, so the group does not bind {}",
                robot.name
            );
            report.add(record.value_span(), message).edit(
                Safety::Unsafe,
                record.value_span(),
                robot.name.clone(),
            );
        }
    }
}
