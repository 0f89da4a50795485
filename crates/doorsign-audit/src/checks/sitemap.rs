//! Checks what sitemaps list against what the pages are.

use doorsign_lint::{Lint, Severity};

use super::Check;
use crate::inventory::{AuditedUrl, Inventory, Standing};

pub(super) static SITEMAP_URL_DISALLOWED: Check = Check {
    lint: Lint::new(
        "sitemap-url-disallowed",
        Severity::Error,
        "A sitemap asks robots to fetch a URL that robots.txt forbids them.",
        "remove the entry, or open the path",
    ),
    problem_once: "URL in a sitemap is blocked by robots.txt",
    problem_often: "URLs in sitemaps are blocked by robots.txt",
    find_evidence: sitemap_url_disallowed,
};

fn sitemap_url_disallowed(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    listed_with_standing(inventory, url, Standing::Blocked)
}

pub(super) static SITEMAP_URL_NOINDEX: Check = Check {
    lint: Lint::new(
        "sitemap-url-noindex",
        Severity::Error,
        "A sitemap asks for a page to be indexed, and the page forbids it.",
        "remove the entry, or the noindex",
    ),
    problem_once: "page in a sitemap may not be indexed",
    problem_often: "pages in sitemaps may not be indexed",
    find_evidence: sitemap_url_noindex,
};

fn sitemap_url_noindex(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    listed_with_standing(inventory, url, Standing::Noindex)
}

pub(super) static SITEMAP_URL_BROKEN: Check = Check {
    lint: Lint::new(
        "sitemap-url-broken",
        Severity::Error,
        "A sitemap lists a URL that answers with an error, or not at all.",
        "restore the page, or remove the entry",
    ),
    problem_once: "URL in a sitemap is broken",
    problem_often: "URLs in sitemaps are broken",
    find_evidence: sitemap_url_broken,
};

fn sitemap_url_broken(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    listed_with_standing(inventory, url, Standing::Broken)
}

pub(super) static SITEMAP_URL_REDIRECTS: Check = Check {
    lint: Lint::new(
        "sitemap-url-redirects",
        Severity::Warning,
        "A sitemap lists a URL that redirects, where it should list the final address.",
        "list the address that it leads to",
    ),
    problem_once: "URL in a sitemap redirects elsewhere",
    problem_often: "URLs in sitemaps redirect elsewhere",
    find_evidence: sitemap_url_redirects,
};

fn sitemap_url_redirects(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    listed_with_standing(inventory, url, Standing::Redirect)
}

pub(super) static SITEMAP_URL_NOT_CANONICAL: Check = Check {
    lint: Lint::new(
        "sitemap-url-not-canonical",
        Severity::Warning,
        "A sitemap offers a URL as the canonical one, and the page says that another is.",
        "list the canonical address instead",
    ),
    problem_once: "page in a sitemap names another page as canonical",
    problem_often: "pages in sitemaps name other pages as canonical",
    find_evidence: sitemap_url_not_canonical,
};

fn sitemap_url_not_canonical(_: &Inventory, url: &AuditedUrl) -> Option<String> {
    let sitemap = url.sitemap.as_ref()?;
    let canonical = url.other_canonical()?;
    Some(format!(
        "{sitemap} lists it, but its canonical address is {canonical}"
    ))
}

pub(super) static MISSING_FROM_SITEMAP: Check = Check {
    lint: Lint::new(
        "missing-from-sitemap",
        Severity::Note,
        "The site has a sitemap, and an indexable, canonical page without a query is not in it.",
        "list it, or mark it noindex",
    ),
    problem_once: "indexable page is in no sitemap",
    problem_often: "indexable pages are in no sitemap",
    find_evidence: missing_from_sitemap,
};

fn missing_from_sitemap(inventory: &Inventory, url: &AuditedUrl) -> Option<String> {
    if !inventory.has_sitemap || url.sitemap.is_some() {
        return None;
    }
    let page = url.indexable_page()?;
    if !page.is_html || url.has_query() || url.other_canonical().is_some() {
        return None;
    }
    let folder = inventory.find_folder_of_index_page(url);
    if folder.is_some_and(|folder| folder.sitemap.is_some()) {
        return None;
    }
    Some("it may be indexed, but no sitemap lists it".to_owned())
}

fn listed_with_standing(
    inventory: &Inventory,
    url: &AuditedUrl,
    standing: Standing,
) -> Option<String> {
    let sitemap = url.sitemap.as_ref()?;
    if url.standing != standing {
        return None;
    }
    Some(format!(
        "{sitemap} lists it, but it {}",
        inventory.describe_standing(url)
    ))
}
