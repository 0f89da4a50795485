//! Checks a page's own signs against robots.txt and against one another.

use doorsign::page::{Directive, Rule};
use doorsign::urls::are_same_url;
use doorsign_lint::{Lint, Severity};

use super::Check;
use crate::inventory::{AuditedUrl, Inventory, Standing};

pub(super) static HIDDEN_NOINDEX: Check = Check {
    lint: Lint::new(
        "hidden-noindex",
        Severity::Error,
        "The page says noindex, but robots.txt keeps robots from ever reading that, so the bare URL can still\n\
         be listed. It can be seen in a folder, or with `--ignore-robots`.",
        "open the path in robots.txt, so that robots can read the noindex",
    ),
    problem_once: "page has a noindex that robots.txt hides from robots",
    problem_often: "pages have a noindex that robots.txt hides from robots",
    find_evidence: hidden_noindex,
};

fn hidden_noindex(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let page = url.page.as_ref()?;
    if url.standing != Standing::Blocked || page.assessment.may_index() {
        return None;
    }
    Some(format!(
        "robots never see its {}, because it {}",
        url.noindex_reason(),
        inventory.describe_standing(url)
    ))
}

pub(super) static BLOCKED_RESOURCE: Check = Check {
    lint: Lint::new(
        "blocked-resource",
        Severity::Warning,
        "robots.txt forbids a style sheet or script that an indexable page needs, so a search engine renders\n\
         the page without it.",
        "allow the file in robots.txt",
    ),
    problem_once: "page needs a style sheet or script that robots.txt blocks",
    problem_often: "pages need style sheets or scripts that robots.txt blocks",
    find_evidence: blocked_resource,
};

fn blocked_resource(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let resources = url.indexable_page()?.signs.resources.iter();
    let mut blocked =
        resources.filter_map(|resource| Some((resource, inventory.refusal(resource)?)));
    let (resource, verdict) = blocked.next()?;
    let evidence = format!("it needs {resource}, which is closed by robots.txt {verdict}");
    match blocked.count() {
        0 => Some(evidence),
        more => Some(format!("{evidence}, and {more} more")),
    }
}

pub(super) static BAD_CANONICAL: Check = Check {
    lint: Lint::new(
        "bad-canonical",
        Severity::Error,
        "The page's canonical address is blocked, noindex, broken or a redirect, or the page gives two that\n\
         differ.",
        "point the canonical link at a page that can be fetched and indexed",
    ),
    problem_once: "page has a canonical link that search engines cannot use",
    problem_often: "pages have canonical links that search engines cannot use",
    find_evidence: bad_canonical,
};

fn bad_canonical(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    // The robot never reads a blocked page, so its canonical link does no harm.
    if url.standing == Standing::Blocked {
        return None;
    }
    let (first, others) = url.page.as_ref()?.signs.canonicals.split_first()?;
    if let Some(other) = others.iter().find(|other| !are_same_url(other, first)) {
        return Some(format!(
            "it gives two canonical addresses: {first} and {other}"
        ));
    }
    let target = inventory.find(url.other_canonical()?)?;
    if matches!(target.standing, Standing::Indexable | Standing::NotFetched) {
        return None;
    }
    Some(format!(
        "its canonical address, {}, {}",
        target.url,
        inventory.describe_standing(target)
    ))
}

pub(super) static DIRECTIVE_CONFLICT: Check = Check {
    lint: Lint::new(
        "directive-conflict",
        Severity::Warning,
        "One meta tag or header allows what another forbids. Google obeys the stricter, and Yandex the more\n\
         open.",
        "remove the one that is not meant",
    ),
    problem_once: "page has directives that contradict each other",
    problem_often: "pages have directives that contradict each other",
    find_evidence: directive_conflict,
};

fn directive_conflict(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let directives = url.page.as_ref()?.directives.iter();
    let binding = directives.filter(|directive| directive.binds(inventory.agent));
    for allowing in binding.clone() {
        if let Some(forbidding) = binding.clone().find(|other| contradicts(allowing, other)) {
            return Some(format!("{allowing}, but {forbidding}"));
        }
    }
    None
}

/// Whether the first directive allows what the second forbids, in a way that looks like a mistake.
fn contradicts(allowing: &Directive, forbidding: &Directive) -> bool {
    let are_opposites = matches!(
        (allowing.rule, forbidding.rule),
        (Rule::Index | Rule::All, Rule::NoIndex | Rule::None)
            | (Rule::Follow | Rule::All, Rule::NoFollow | Rule::None)
    );
    // Opening a page to all robots and closing it to one, in the same place, is a choice.
    let is_exception_for_one_robot = allowing.agent.is_none()
        && forbidding.agent.is_some()
        && allowing.source == forbidding.source;
    are_opposites && !is_exception_for_one_robot
}

pub(super) static UNKNOWN_DIRECTIVE: Check = Check {
    lint: Lint::new(
        "unknown-directive",
        Severity::Warning,
        "A robots meta tag or X-Robots-Tag holds a word that no engine reads, or a value that makes no sense.",
        "correct its spelling or its value",
    ),
    problem_once: "page has a directive that robots do not understand",
    problem_often: "pages have directives that robots do not understand",
    find_evidence: unknown_directive,
};

fn unknown_directive(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let mut directives = url.page.as_ref()?.directives.iter();
    let unknown =
        directives.find(|directive| matches!(directive.rule, Rule::Unknown | Rule::Invalid))?;
    unknown.caveat(inventory.agent)
}

pub(super) static HREFLANG_NO_RETURN: Check = Check {
    lint: Lint::new(
        "hreflang-no-return",
        Severity::Warning,
        "The page names a version in another language that does not link back. Google ignores such a link.",
        "link back from the other version",
    ),
    problem_once: "page has an hreflang link that is not returned",
    problem_often: "pages have hreflang links that are not returned",
    find_evidence: hreflang_no_return,
};

fn hreflang_no_return(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    for alternate in &url.indexable_page()?.signs.hreflang {
        if are_same_url(&alternate.url, &url.url) {
            continue;
        }
        let Some(other) = inventory.find(&alternate.url) else {
            continue;
        };
        let problem = match other.standing {
            Standing::NotFetched => continue,
            Standing::Indexable if has_hreflang_link(other, &url.url) => continue,
            Standing::Indexable => "does not link back".to_owned(),
            _ => inventory.describe_standing(other),
        };
        return Some(format!(
            "its version for {}, {}, {problem}",
            alternate.language, alternate.url
        ));
    }
    None
}

fn has_hreflang_link(from: &AuditedUrl, to: &str) -> bool {
    let Some(page) = &from.page else {
        return false;
    };
    let alternates = &page.signs.hreflang;
    // Comparing spellings costs more, so it is done only when no link has the exact text.
    alternates.iter().any(|alternate| alternate.url == to)
        || alternates
            .iter()
            .any(|alternate| are_same_url(&alternate.url, to))
}

pub(super) static AI_SIGNAL_CONFLICT: Check = Check {
    lint: Lint::new(
        "ai-signal-conflict",
        Severity::Warning,
        "One AI-use signal says yes where another says no.",
        "make the signals agree; until then, the no counts",
    ),
    problem_once: "page has AI-use signals that contradict each other",
    problem_often: "pages have AI-use signals that contradict each other",
    find_evidence: ai_signal_conflict,
};

fn ai_signal_conflict(_: &Inventory, url: &AuditedUrl) -> Option<String> {
    let usage = &url.page.as_ref()?.assessment.usage;
    for allowing in usage.signals().filter(|signal| signal.allowed) {
        if let Some(forbidding) = usage.refusal(&[allowing.what]) {
            return Some(format!(
                "for {}, {} says yes, but {} says no",
                allowing.what.name(),
                allowing.source,
                forbidding.source
            ));
        }
    }
    None
}
