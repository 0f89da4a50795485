//! How pages are reached.

use doorsign_lint::{Lint, Severity};

use crate::audit::inventory::{Entry, Inventory, Standing};

pub(super) static ORPHAN_PAGE: Lint = Lint::new(
    "orphan-page",
    Severity::Warning,
    "A sitemap lists the page, but no page links to it. An audit that did not see every page claims no\n\
     orphans.",
    "link to it from a related page, or remove it from the sitemap",
);

pub(super) fn orphan_page(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let sitemap = entry
        .sitemap
        .as_ref()
        .filter(|_| inventory.incomplete.is_none() && entry.standing == Standing::Indexable)?;
    (entry.linked == [0, 0] && !is_entrance(inventory, entry))
        .then(|| format!("{sitemap} lists it, but no page links to it"))
}

pub(super) static ONLY_NOFOLLOW_LINKS: Lint = Lint::new(
    "only-nofollow-links",
    Severity::Note,
    "Every link to a page of the site is marked nofollow, so robots may never come, yet nothing says that\n\
     it should stay out of results.",
    "link to it without nofollow, or mark it noindex",
);

pub(super) fn only_nofollow_links(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let is_open = entry.site.is_some()
        && matches!(entry.standing, Standing::Indexable | Standing::Unseen)
        && !entry.url.contains('?');
    let from = entry.linked_from.filter(|_| {
        is_open
            && entry.linked[0] == 0
            && inventory.incomplete.is_none()
            && !is_entrance(inventory, entry)
    })?;
    Some(format!(
        "every link to it is nofollow, such as the one on {}",
        inventory.urls[from].url
    ))
}

pub(super) static BLOCKED_BUT_LINKED: Lint = Lint::new(
    "blocked-but-linked",
    Severity::Note,
    "Five or more pages link to a URL that robots.txt forbids. Search engines list such URLs without\n\
     reading them.",
    "open it and mark it noindex, or mark the links nofollow",
);

pub(super) fn blocked_but_linked(inventory: &Inventory, entry: &Entry) -> Option<String> {
    (entry.standing == Standing::Blocked && entry.linked[0] >= 5).then(|| {
        format!(
            "{} pages link to it, but it {}",
            entry.linked[0],
            inventory.trouble(entry)
        )
    })
}

pub(super) static BROKEN_LINK: Lint = Lint::new(
    "broken-link",
    Severity::Warning,
    "A page links to a URL of the site that answers with an error, or not at all.",
    "restore the page, or correct the links",
);

pub(super) fn broken_link(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let from = entry
        .linked_from
        .filter(|_| entry.standing == Standing::Broken)?;
    Some(format!(
        "{} links to it, but it {}",
        inventory.urls[from].url,
        inventory.trouble(entry)
    ))
}

pub(super) static OPEN_TRAP: Lint = Lint::new(
    "open-trap",
    Severity::Warning,
    "The crawl met an endless calendar, search pages or repeating paths, and robots.txt leaves them open.",
    "close these URLs in robots.txt",
);

pub(super) fn open_trap(inventory: &Inventory, entry: &Entry) -> Option<String> {
    (entry.code == "trap" && entry.standing != Standing::Blocked)
        .then(|| format!("{}, and {} may fetch it", entry.reason, inventory.judge))
}

/// The crawl's first URL, where that leads, or a home page.
fn is_entrance(inventory: &Inventory, entry: &Entry) -> bool {
    let mut from_seed =
        doorsign::urls::redirect_chain(0, doorsign::urls::MAX_REDIRECTS + 1, |&hop| {
            inventory.urls.get(hop)?.leads_to
        });
    from_seed.any(|position| position == entry.position)
        || inventory.sites.iter().any(|site| site.root == entry.url)
}
