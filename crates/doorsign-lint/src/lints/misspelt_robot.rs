use doorsign::agent::Catalogue;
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

const WELL_KNOWN: [&str; 22] = [
    "Googlebot",
    "Googlebot-Image",
    "Googlebot-News",
    "Googlebot-Video",
    "Google-Extended",
    "AdsBot-Google",
    "Mediapartners-Google",
    "bingbot",
    "Applebot",
    "Applebot-Extended",
    "Baiduspider",
    "DuckDuckBot",
    "YandexBot",
    "GPTBot",
    "ChatGPT-User",
    "ClaudeBot",
    "PerplexityBot",
    "Bytespider",
    "AhrefsBot",
    "SemrushBot",
    "Twitterbot",
    "facebookexternalhit",
];

pub(super) fn check(file: &File, report: &mut Report) {
    for record in file.with_key(Key::UserAgent) {
        for part in record.agents() {
            let name = names::meant(&part).to_ascii_lowercase();
            let is_near = |known: &&&str| {
                name.len().abs_diff(known.len()) <= 1
                    && name.as_bytes().first() == Some(&known.as_bytes()[0].to_ascii_lowercase())
                    && strsim::osa_distance(&name, &known.to_ascii_lowercase()) == 1
            };
            let Some(known) = WELL_KNOWN.iter().find(is_near) else { continue };
            if Catalogue::builtin().find(&name).is_none() && file.audience(known).is_none() {
                let finding = report
                    .add(record.value_span(), format!("{known} does not answer to `{}`", shown(&part)))
                    .help(format!("write {known}"));
                if record.value() == part {
                    finding.edit(Safety::Unsafe, record.value_span(), *known);
                }
            }
        }
    }
}
