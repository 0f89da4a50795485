//! Prints what one robot may do with a page.

use std::io::{self, Write};

use doorsign::page::{Directive, Permissions};
use doorsign::usage::Use;

use super::{Judgement, Signs};
use crate::options::NamedAgent;
use crate::output::{BAD, BOLD, DIM, GOOD, Paint, Rows, Safe, WARN, count};

pub const COLUMNS: &[&str] = &[
    "url",
    "agent",
    "fetched",
    "allowed",
    "index",
    "follow",
    "archive",
    "snippet",
    "image_index",
    "translate",
    "index_if_embedded",
    "max_snippet",
    "max_image_preview",
    "max_video_preview",
    "unavailable_after",
    "revisit_after",
    "canonical",
    "refresh",
    "hreflang",
    "title",
    "description",
    "usage",
    "reasons",
    "notes",
    "links",
];

pub fn row(
    rows: &mut Rows,
    signs: &Signs,
    named: &NamedAgent,
    judgement: &Judgement,
) -> io::Result<()> {
    let (page, may) = (signs.page.as_ref(), judgement.may.as_ref());
    let allows = |field: fn(&Permissions) -> bool| may.is_some_and(field);
    let denial = judgement
        .fetch
        .iter()
        .filter(|verdict| !verdict.allowed)
        .map(|verdict| format!("robots.txt: {verdict}"));
    let reasons: Vec<String> = denial
        .chain(
            may.iter()
                .flat_map(|may| &may.reasons)
                .map(Directive::to_string),
        )
        .collect();
    let alternates = page.iter().flat_map(|page| &page.alternates);
    rows.write(&[
        &signs.url.as_str(),
        &named.typed,
        &page.is_some(),
        &judgement.fetch.as_ref().map(|verdict| verdict.allowed),
        &allows(|may| may.index),
        &allows(|may| may.follow),
        &allows(|may| may.archive),
        &allows(|may| may.snippet),
        &allows(|may| may.image_index),
        &allows(|may| may.translate),
        &allows(|may| may.index_if_embedded),
        &may.and_then(|may| may.max_snippet),
        &may.and_then(|may| may.max_image_preview),
        &may.and_then(|may| may.max_video_preview),
        &may.and_then(|may| may.unavailable_after)
            .map(|moment| moment.to_string()),
        &may.and_then(|may| may.revisit_after)
            .map(|period| period.as_secs()),
        &page
            .and_then(|page| page.canonical())
            .map(|url| url.as_str()),
        &page.and_then(|page| page.refresh.as_ref()).map(
            |refresh| serde_json::json!({"seconds": refresh.seconds, "url": refresh.url.as_str()}),
        ),
        &alternates
            .map(
                |other| serde_json::json!({"hreflang": other.hreflang, "href": other.url.as_str()}),
            )
            .collect::<Vec<_>>(),
        &page.and_then(|page| page.title.as_ref()),
        &page.and_then(|page| page.description.as_ref()),
        &judgement.usage,
        &reasons,
        &judgement.notes,
        &judgement
            .links
            .iter()
            .map(|url| url.as_str())
            .collect::<Vec<_>>(),
    ])
}

pub fn text(
    out: &mut impl Write,
    signs: &Signs,
    named: &NamedAgent,
    judgement: &Judgement,
    list_links: bool,
) -> io::Result<()> {
    let whom = if named.agent.name() == "*" {
        "a robot that the site does not name"
    } else {
        named.agent.name()
    };
    writeln!(out, "{} for {}", Paint(BOLD, Safe(&signs.url)), Safe(whom))?;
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
    if let Some(verdict) = &judgement.fetch {
        line("fetch", Some(verdict.allowed), verdict.to_string())?;
    }
    let mut others = Vec::new();
    if let Some(may) = &judgement.may {
        type Field = fn(&Permissions) -> bool;
        let fields: [(&str, Field); 4] = [
            ("index", |may| may.index),
            ("follow", |may| may.follow),
            ("archive", |may| may.archive),
            ("snippet", |may| may.snippet),
        ];
        let forbids = |reason: &Directive, field: Field| {
            !field(&Permissions::of(
                [reason],
                &named.agent,
                Some(doorsign::date::Timestamp::now()),
            ))
        };
        for (what, field) in fields {
            let reasons = may
                .reasons
                .iter()
                .filter(|reason| forbids(reason, field))
                .map(Directive::to_string);
            line(
                what,
                Some(field(may)),
                reasons.collect::<Vec<_>>().join("; "),
            )?;
        }
        let rest = may
            .reasons
            .iter()
            .filter(|reason| !fields.iter().any(|(_, field)| forbids(reason, *field)));
        others.extend(rest.map(|reason| ("also", reason.to_string())));
    }
    for what in Use::ALL {
        let signal = judgement.usage.deciding(what);
        line(
            what.name(),
            signal.map(|signal| signal.allowed),
            signal.map_or(String::new(), |signal| signal.source.clone()),
        )?;
    }
    others.extend(
        judgement
            .usage
            .licenses()
            .iter()
            .map(|url| ("licence", url.clone())),
    );
    others.extend(
        judgement
            .usage
            .tdm_policy()
            .map(|url| ("TDM policy", url.to_owned())),
    );
    if let Some(page) = &signs.page {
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
                count(judgement.links.len(), "URL"),
                count(page.links().count(), "link")
            ),
        ));
        others.extend(
            judgement
                .links
                .iter()
                .filter(|_| list_links)
                .map(|url| ("", url.to_string())),
        );
    }
    others
        .iter()
        .try_for_each(|(what, text)| writeln!(out, "  {what:<13}{}", Safe(text)))?;
    judgement
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "  {:<13}{}", Paint(WARN, "note"), Safe(note)))
}
