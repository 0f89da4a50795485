//! Checks how pages are reached.

use doorsign::urls::{MAX_REDIRECTS, redirect_chain};
use doorsign_crawl::VisitCode;
use doorsign_lint::{Lint, Severity};

use super::Check;
use crate::inventory::{AuditedUrl, Inventory, Standing};

pub(super) static ORPHAN_PAGE: Check = Check {
    lint: Lint::new(
        "orphan-page",
        Severity::Warning,
        "A sitemap lists the page, but no page links to it. This check runs only if the audit could read\n\
         every page.",
        "link to it from a related page, or remove it from the sitemap",
    ),
    problem_once: "page in a sitemap has no links to it",
    problem_often: "pages in sitemaps have no links to them",
    find_evidence: orphan_page,
};

fn orphan_page(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let sitemap = url.sitemap.as_ref()?;
    let is_unlinked = url.standing == Standing::Indexable && url.inlinks.is_empty();
    if !is_unlinked || !lack_of_links_is_a_problem(inventory, url) {
        return None;
    }
    Some(format!("{sitemap} lists it, but no page links to it"))
}

pub(super) static ONLY_NOFOLLOW_LINKS: Check = Check {
    lint: Lint::new(
        "only-nofollow-links",
        Severity::Note,
        "Every link to a page of the site is marked nofollow, so robots may never come, yet nothing says that\n\
         it should stay out of results.",
        "link to it without nofollow, or mark it noindex",
    ),
    problem_once: "page is reached only through nofollow links",
    problem_often: "pages are reached only through nofollow links",
    find_evidence: only_nofollow_links,
};

fn only_nofollow_links(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    let is_own_page = url.origin.is_some() && !url.has_query();
    let may_be_indexable = matches!(url.standing, Standing::Indexable | Standing::NotFetched);
    if !is_own_page || !may_be_indexable || url.inlinks.followed > 0 {
        return None;
    }
    let linking_page = &inventory.urls[url.inlinks.first_page?];
    if !lack_of_links_is_a_problem(inventory, url) {
        return None;
    }
    Some(format!(
        "every link to it is nofollow, such as the one on {}",
        linking_page.url
    ))
}

pub(super) static BLOCKED_BUT_LINKED: Check = Check {
    lint: Lint::new(
        "blocked-but-linked",
        Severity::Note,
        "Five or more pages link to a URL that robots.txt forbids. Search engines list such URLs without\n\
         reading them.",
        "open it and mark it noindex, or mark the links nofollow",
    ),
    problem_once: "widely linked URL is blocked by robots.txt",
    problem_often: "widely linked URLs are blocked by robots.txt",
    find_evidence: blocked_but_linked,
};

fn blocked_but_linked(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    const MIN_LINKING_PAGES: u32 = 5;
    if url.standing != Standing::Blocked || url.inlinks.followed < MIN_LINKING_PAGES {
        return None;
    }
    Some(format!(
        "{} pages link to it, but it {}",
        url.inlinks.followed,
        inventory.describe_standing(url)
    ))
}

pub(super) static BROKEN_LINK: Check = Check {
    lint: Lint::new(
        "broken-link",
        Severity::Warning,
        "A page links to a URL of the site that answers with an error, or not at all.",
        "restore the pages or correct the links",
    ),
    problem_once: "link leads to a missing or broken page",
    problem_often: "links lead to missing or broken pages",
    find_evidence: broken_link,
};

fn broken_link(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    if url.standing != Standing::Broken {
        return None;
    }
    let linking_page = &inventory.urls[url.inlinks.first_page?];
    Some(format!(
        "{} links to it, but it {}",
        linking_page.url,
        inventory.describe_standing(url)
    ))
}

pub(super) static OPEN_TRAP: Check = Check {
    lint: Lint::new(
        "open-trap",
        Severity::Warning,
        "The crawl met an endless calendar, search pages or repeating paths, and robots.txt leaves them open.",
        "close these URLs in robots.txt",
    ),
    problem_once: "URL leads robots into an endless set of pages",
    problem_often: "URLs lead robots into endless sets of pages",
    find_evidence: open_trap,
};

fn open_trap(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    if url.code != Some(VisitCode::Trap) || url.standing == Standing::Blocked {
        return None;
    }
    Some(format!(
        "{}, and {} may fetch it",
        url.reason, inventory.agent
    ))
}

/// A page that the crawl missed could hold the link, and a site's entrance needs none.
fn lack_of_links_is_a_problem(inventory: &Inventory, url: &AuditedUrl) -> bool {
    inventory.incomplete.is_none() && !is_entrance(inventory, url)
}

/// Whether a URL is a home page, the crawl's first URL, or where that redirects to.
fn is_entrance(inventory: &Inventory, url: &AuditedUrl) -> bool {
    let is_home_page = inventory
        .origins
        .iter()
        .any(|origin| origin.root == url.url);
    let mut from_first_url = redirect_chain(0, MAX_REDIRECTS + 1, |&hop| {
        inventory.urls.get(hop)?.leads_to
    });
    is_home_page || from_first_url.any(|position| position == url.position)
}
