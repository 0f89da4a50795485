//! What sitemaps list, against what the pages are.

use doorsign_lint::{Lint, Severity};

use crate::audit::inventory::{Entry, Inventory, Standing};

pub(super) static SITEMAP_URL_DISALLOWED: Lint = Lint::new(
    "sitemap-url-disallowed",
    Severity::Error,
    "A sitemap asks robots to fetch a URL that robots.txt forbids them.",
    "remove the entry, or open the path",
);

pub(super) fn sitemap_url_disallowed(inventory: &Inventory, entry: &Entry) -> Option<String> {
    listed(inventory, entry, Standing::Blocked)
}

pub(super) static SITEMAP_URL_NOINDEX: Lint = Lint::new(
    "sitemap-url-noindex",
    Severity::Error,
    "A sitemap asks for a page to be indexed, and the page forbids it.",
    "remove the entry, or the noindex",
);

pub(super) fn sitemap_url_noindex(inventory: &Inventory, entry: &Entry) -> Option<String> {
    listed(inventory, entry, Standing::Noindex)
}

pub(super) static SITEMAP_URL_BROKEN: Lint = Lint::new(
    "sitemap-url-broken",
    Severity::Error,
    "A sitemap lists a URL that answers with an error, or not at all.",
    "restore the page, or remove the entry",
);

pub(super) fn sitemap_url_broken(inventory: &Inventory, entry: &Entry) -> Option<String> {
    listed(inventory, entry, Standing::Broken)
}

pub(super) static SITEMAP_URL_REDIRECTS: Lint = Lint::new(
    "sitemap-url-redirects",
    Severity::Warning,
    "A sitemap should list final addresses.",
    "list the address that it leads to",
);

pub(super) fn sitemap_url_redirects(inventory: &Inventory, entry: &Entry) -> Option<String> {
    listed(inventory, entry, Standing::Redirect)
}

pub(super) static SITEMAP_URL_NOT_CANONICAL: Lint = Lint::new(
    "sitemap-url-not-canonical",
    Severity::Warning,
    "A listing says that a URL is the canonical one, and the page says that another is.",
    "list the canonical address instead",
);

pub(super) fn sitemap_url_not_canonical(_: &Inventory, entry: &Entry) -> Option<String> {
    Some(format!(
        "{} lists it, but its canonical address is {}",
        entry.sitemap.as_ref()?,
        entry.canonical()?
    ))
}

pub(super) static MISSING_FROM_SITEMAP: Lint = Lint::new(
    "missing-from-sitemap",
    Severity::Note,
    "The site has a sitemap, and an indexable, canonical page without a query is not in it.",
    "list it, or mark it noindex",
);

pub(super) fn missing_from_sitemap(inventory: &Inventory, entry: &Entry) -> Option<String> {
    let is_page = entry.standing == Standing::Indexable
        && entry.page.as_ref()?.is_html
        && entry.canonical().is_none();
    let has_listed_twin = || {
        entry
            .url
            .strip_suffix("index.html")
            .and_then(|folder| inventory.find(folder)?.sitemap.as_ref())
            .is_some()
    };
    let is_missing = inventory.has_sitemap && entry.sitemap.is_none() && !entry.url.contains('?');
    (is_page && is_missing && !has_listed_twin())
        .then(|| "it may be indexed, but no sitemap lists it".to_owned())
}

fn listed(inventory: &Inventory, entry: &Entry, standing: Standing) -> Option<String> {
    let sitemap = entry
        .sitemap
        .as_ref()
        .filter(|_| entry.standing == standing)?;
    Some(format!(
        "{sitemap} lists it, but it {}",
        inventory.trouble(entry)
    ))
}
