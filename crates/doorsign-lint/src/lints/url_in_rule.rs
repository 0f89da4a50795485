use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "url-in-rule",
    Severity::Error,
    "A rule holds a path, not a whole URL. One that starts with `https://` matches nothing.",
    "give the path alone",
);

pub(super) fn path_of(value: &str) -> Option<&str> {
    let (_, rest) = value.split_once("://").filter(|(scheme, _)| {
        ["http", "https"]
            .iter()
            .any(|known| scheme.eq_ignore_ascii_case(known))
    })?;
    Some(rest.find('/').map_or("", |slash| &rest[slash..]))
}

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file
        .rules()
        .filter(|rule| !rule.value_bytes().starts_with(b"/"))
    {
        let value = rule.value();
        let Some(path) = path_of(&value) else {
            continue;
        };
        let finding = report.add(
            rule.value_span(),
            "a whole URL matches nothing, so robots skip this rule",
        );
        // Left with `/` alone, a rule meant for another host would close this whole site.
        if path.trim_end_matches('*').len() > 1 {
            finding.edit(Safety::Unsafe, rule.value_span(), path);
        }
    }
}
