//! Prints what one robot may do with a page.

use std::io::{self, Write};

use doorsign::assess::{Assessment, PageReport};
use doorsign::page::{Directive, Page, Permission};
use doorsign::usage::Use;

use crate::options::NamedAgent;
use crate::output::{BAD, BOLD, DIM, GOOD, Paint, Safe, WARN, count};

pub fn text(
    out: &mut impl Write,
    report: &PageReport,
    assessment: &Assessment,
    page: Option<&Page>,
    named: &NamedAgent,
    list_links: bool,
) -> io::Result<()> {
    let whom = if named.agent.name() == "*" {
        "a robot that the site does not name"
    } else {
        named.agent.name()
    };
    writeln!(out, "{} for {}", Paint(BOLD, Safe(&report.url)), Safe(whom))?;
    let mut line = |what: &str, answer: Option<bool>, why: String| {
        let answer = answer.map_or(Paint(DIM, "unstated"), |yes| {
            if yes {
                Paint(GOOD, "yes")
            } else {
                Paint(BAD, "no")
            }
        });
        let width = if why.is_empty() { 0 } else { 10 };
        writeln!(out, "  {what:<13}{answer:<width$}{}", Paint(DIM, Safe(why)))
    };
    if let Some(verdict) = &assessment.fetch {
        line("fetch", Some(verdict.allowed), verdict.to_string())?;
    }
    let mut others = Vec::new();
    if let Some(permissions) = &assessment.permissions {
        let mut shown: Vec<&Directive> = Vec::new();
        for permission in Permission::ALL {
            let reasons: Vec<String> = permissions
                .reasons_against(permission)
                .map(Directive::to_string)
                .collect();
            line(
                permission.name(),
                Some(permissions.allows(permission)),
                reasons.join("; "),
            )?;
            shown.extend(permissions.reasons_against(permission));
        }
        let rest = permissions
            .reasons
            .iter()
            .filter(|reason| !shown.contains(reason));
        others.extend(rest.map(|reason| ("also", reason.to_string())));
    }
    for what in Use::ALL {
        let signal = assessment.usage.deciding(what);
        line(
            what.name(),
            signal.map(|signal| signal.allowed),
            signal.map_or(String::new(), |signal| signal.source.clone()),
        )?;
    }
    others.extend(
        assessment
            .usage
            .licenses()
            .iter()
            .map(|url| ("licence", url.clone())),
    );
    others.extend(
        assessment
            .usage
            .tdm_policy()
            .map(|url| ("TDM policy", url.to_owned())),
    );
    if let Some(page) = page {
        others.extend(
            page.canonicals
                .iter()
                .map(|canonical| ("canonical", canonical.url.to_string())),
        );
        others.extend(page.refresh.iter().map(|refresh| {
            (
                "refresh",
                format!("{} after {} s", refresh.url, refresh.seconds),
            )
        }));
        others.extend(
            page.alternates
                .iter()
                .map(|other| ("hreflang", format!("{} {}", other.hreflang, other.url))),
        );
        others.push((
            "links",
            format!(
                "{} to follow, from {}",
                count(report.links.len(), "URL"),
                count(page.links().count(), "link")
            ),
        ));
        others.extend(
            report
                .links
                .iter()
                .filter(|_| list_links)
                .map(|url| ("", url.to_string())),
        );
    }
    others
        .iter()
        .try_for_each(|(what, text)| writeln!(out, "  {what:<13}{}", Safe(text)))?;
    assessment
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "  {:<13}{}", Paint(WARN, "note"), Safe(note)))
}
