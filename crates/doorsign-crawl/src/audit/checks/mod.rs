//! The audit's checks. Each looks at one URL, and gives its evidence if it finds something.

mod links;
mod pages;
mod sitemap;

use doorsign_lint::{Lint, Options, Severity, lint_robots};

use super::Finding;
use super::inventory::{Entry, Inventory};
use crate::CrawlError;
use crate::store::Store;

type Check = fn(&Inventory, &Entry) -> Option<String>;

pub(super) static ALL: &[(&Lint, Check)] = &[
    (
        &sitemap::SITEMAP_URL_DISALLOWED,
        sitemap::sitemap_url_disallowed,
    ),
    (&sitemap::SITEMAP_URL_NOINDEX, sitemap::sitemap_url_noindex),
    (&sitemap::SITEMAP_URL_BROKEN, sitemap::sitemap_url_broken),
    (
        &sitemap::SITEMAP_URL_REDIRECTS,
        sitemap::sitemap_url_redirects,
    ),
    (
        &sitemap::SITEMAP_URL_NOT_CANONICAL,
        sitemap::sitemap_url_not_canonical,
    ),
    (
        &sitemap::MISSING_FROM_SITEMAP,
        sitemap::missing_from_sitemap,
    ),
    (&pages::HIDDEN_NOINDEX, pages::hidden_noindex),
    (&pages::BLOCKED_RESOURCE, pages::blocked_resource),
    (&pages::BAD_CANONICAL, pages::bad_canonical),
    (&pages::DIRECTIVE_CONFLICT, pages::directive_conflict),
    (&pages::UNKNOWN_DIRECTIVE, pages::unknown_directive),
    (&pages::HREFLANG_NO_RETURN, pages::hreflang_no_return),
    (&pages::AI_SIGNAL_CONFLICT, pages::ai_signal_conflict),
    (&links::ORPHAN_PAGE, links::orphan_page),
    (&links::ONLY_NOFOLLOW_LINKS, links::only_nofollow_links),
    (&links::BLOCKED_BUT_LINKED, links::blocked_but_linked),
    (&links::BROKEN_LINK, links::broken_link),
    (&links::OPEN_TRAP, links::open_trap),
];

/// The lints of each robots.txt, and those that the crawl stored as it read the sitemaps.
pub(super) fn lint_findings(
    store: &Store,
    inventory: &Inventory,
) -> Result<Vec<Finding>, CrawlError> {
    // The audit's own check says the same of the right robot.
    let sql = "SELECT code, severity, url, message, line FROM findings WHERE code != 'sitemap-entry-disallowed'";
    let stored: Vec<Option<Finding>> = store.select(sql, |row| {
        let (code, severity, url, message, line): (String, String, String, _, _) =
            row.try_into()?;
        let severity = [Severity::Error, Severity::Warning]
            .into_iter()
            .find(|known| known.name() == severity)
            .unwrap_or(Severity::Note);
        Ok(Options::find(&code).ok().map(|lint| Finding {
            severity,
            line,
            ..Finding::new(lint, &url, message)
        }))
    })?;
    let linted = inventory.sites.iter().flat_map(|site| {
        lint_robots(site.robots_txt.file().body(), &Options::default())
            .into_iter()
            .map(|found| {
                let doorsign_lint::Finding {
                    severity,
                    code,
                    message,
                    help,
                    place,
                    ..
                } = found;
                Finding {
                    severity,
                    code,
                    url: format!("{}robots.txt", site.root),
                    line: Some(place.line),
                    message,
                    help,
                }
            })
    });
    Ok(stored.into_iter().flatten().chain(linted).collect())
}
