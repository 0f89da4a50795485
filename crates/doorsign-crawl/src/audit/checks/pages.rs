//! A page's own signs, against robots.txt and one another.

use doorsign::page::{Directive, Rule};
use doorsign_lint::{Lint, Severity};

use crate::audit::inventory::{Entry, Inventory, Standing};

pub(super) static HIDDEN_NOINDEX: Lint = Lint::new(
    "hidden-noindex",
    Severity::Error,
    "The page says noindex, but robots.txt keeps robots from ever reading that, so the bare URL can still\n\
     be listed. It can be seen in a folder, or with `--ignore-robots`.",
    "open the path in robots.txt, so that robots can read the noindex",
);

pub(super) fn hidden_noindex(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let page = entry
        .page
        .as_ref()
        .filter(|page| entry.standing == Standing::Blocked && !page.assessment.may_index())?;
    Some(format!(
        "robots never see its {}, because it {}",
        page.noindex_reason(),
        inventory.trouble(entry)
    ))
}

pub(super) static BLOCKED_RESOURCE: Lint = Lint::new(
    "blocked-resource",
    Severity::Warning,
    "robots.txt forbids a style sheet or script that an indexable page needs, so a search engine renders\n\
     the page without it.",
    "allow the file in robots.txt",
);

pub(super) fn blocked_resource(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let page = entry
        .page
        .as_ref()
        .filter(|_| entry.standing == Standing::Indexable)?;
    let mut blocked = page
        .signs
        .resources
        .iter()
        .filter_map(|url| Some((url, inventory.ban(url)?)));
    let (url, ban) = blocked.next()?;
    let more = Some(blocked.count())
        .filter(|&more| more > 0)
        .map_or(String::new(), |more| format!(", and {more} more"));
    Some(format!(
        "it needs {url}, which is closed by robots.txt {ban}{more}"
    ))
}

pub(super) static BAD_CANONICAL: Lint = Lint::new(
    "bad-canonical",
    Severity::Error,
    "The page's canonical address is blocked, noindex, broken or a redirect, or the page gives two that\n\
     differ.",
    "point the canonical link at a page that can be fetched and indexed",
);

pub(super) fn bad_canonical(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let canonicals = &entry
        .page
        .as_ref()
        .filter(|_| entry.standing != Standing::Blocked)?
        .signs
        .canonicals;
    if let Some(other) = canonicals.iter().find(|other| **other != canonicals[0]) {
        return Some(format!(
            "it gives two canonical addresses: {} and {other}",
            canonicals[0]
        ));
    }
    let target = inventory
        .find(entry.canonical()?)
        .filter(|target| !matches!(target.standing, Standing::Indexable | Standing::Unseen))?;
    Some(format!(
        "its canonical address, {}, {}",
        target.url,
        inventory.trouble(target)
    ))
}

pub(super) static DIRECTIVE_CONFLICT: Lint = Lint::new(
    "directive-conflict",
    Severity::Warning,
    "One meta tag or header allows what another forbids. Google obeys the stricter, and Yandex the more\n\
     open.",
    "remove the one that is not meant",
);

pub(super) fn directive_conflict(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let binding = || {
        entry
            .page
            .iter()
            .flat_map(|page| &page.directives)
            .filter(|directive| directive.binds(inventory.judge))
    };
    let opposes = |open: &Directive, closed: &Directive| {
        let undoes = matches!(
            (open.rule, closed.rule),
            (Rule::Index | Rule::All, Rule::NoIndex | Rule::None)
                | (Rule::Follow | Rule::All, Rule::NoFollow | Rule::None)
        );
        // Opening a page to all and closing it to one robot is a choice.
        undoes && (open.agent.is_some() || closed.agent.is_none() || open.source != closed.source)
    };
    binding().find_map(|open| {
        Some(format!(
            "{open}, but {}",
            binding().find(|closed| opposes(open, closed))?
        ))
    })
}

pub(super) static UNKNOWN_DIRECTIVE: Lint = Lint::new(
    "unknown-directive",
    Severity::Warning,
    "A robots meta tag or X-Robots-Tag holds a word that no engine reads, or a value that makes no sense.",
    "correct its spelling or its value",
);

pub(super) fn unknown_directive(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let mut directives = entry.page.as_ref()?.directives.iter();
    directives
        .find(|directive| matches!(directive.rule, Rule::Unknown | Rule::Invalid))?
        .caveat(inventory.judge)
}

pub(super) static HREFLANG_NO_RETURN: Lint = Lint::new(
    "hreflang-no-return",
    Severity::Warning,
    "Google ignores an hreflang link unless the other page links back.",
    "link back from the other version",
);

pub(super) fn hreflang_no_return(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let alternates = &entry
        .page
        .as_ref()
        .filter(|_| entry.standing == Standing::Indexable)?
        .signs
        .hreflang;
    alternates
        .iter()
        .filter(|(_, url)| *url != entry.url)
        .find_map(|(code, url)| {
            let other = inventory
                .find(url)
                .filter(|other| other.standing != Standing::Unseen)?;
            if other.standing != Standing::Indexable {
                return Some(format!(
                    "its version for {code}, {url}, {}",
                    inventory.trouble(other)
                ));
            }
            let links_back = other
                .page
                .as_ref()?
                .signs
                .hreflang
                .iter()
                .any(|(_, url)| *url == entry.url);
            (!links_back).then(|| format!("its version for {code}, {url}, does not link back"))
        })
}

pub(super) static AI_SIGNAL_CONFLICT: Lint = Lint::new(
    "ai-signal-conflict",
    Severity::Warning,
    "One AI-use signal says yes where another says no.",
    "make the signals agree; until then, the no counts",
);

pub(super) fn ai_signal_conflict(_: &Inventory, entry: &Entry) -> Option<String> {
    let usage = &entry.page.as_ref()?.assessment.usage;
    usage
        .signals()
        .filter(|signal| signal.allowed)
        .find_map(|yes| {
            let no = usage.refusal(&[yes.what])?;
            Some(format!(
                "for {}, {} says yes, but {} says no",
                yes.what.name(),
                yes.source,
                no.source
            ))
        })
}
