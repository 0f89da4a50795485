//! The HTML files of a built site that serve its host or a search console, and are not content.

use std::collections::HashSet;

use doorsign::sitemap::is_language;

/// The statuses for which hosts and site generators keep a page. 200 is a single-page app's fallback.
const STATUS_NAMES: [&str; 13] = [
    "200", "400", "401", "403", "404", "40x", "410", "429", "500", "502", "503", "504", "50x",
];
const NOT_FOUND_NAMES: [&str; 3] = ["not-found", "not_found", "_not-found"];
/// Numbered pages this close together count as a series.
const MAX_SERIES_GAP: u64 = 3;
/// Google, Yandex, Naver and Pinterest check who owns a site with a file named by one of these and a token.
const VERIFICATION_PREFIXES: [&str; 4] = ["google", "yandex_", "naver", "pinterest-"];

/// A page's folder and its own name, so that `de/404.html` and `de/404/` are both `404` in `de`.
struct PageName<'a> {
    folder: &'a str,
    name: &'a str,
}

impl<'a> PageName<'a> {
    fn of(path: &'a str) -> Self {
        let path = path.trim_end_matches('/');
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        Self { folder, name }
    }

    fn is_status(&self) -> bool {
        STATUS_NAMES.contains(&self.name)
    }
}

/// Tells a site's error pages from pages that only have such a number as their name.
pub(super) struct ErrorPages<'a> {
    /// The pages whose name is a number but not a status.
    numbered: HashSet<NumberedPage<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct NumberedPage<'a> {
    folder: &'a str,
    number: u64,
}

impl<'a> ErrorPages<'a> {
    /// `paths` are those of all the site's pages, relative to its base.
    pub fn among(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut numbered = HashSet::new();
        for page in paths.map(PageName::of) {
            if !page.is_status()
                && let Ok(number) = page.name.parse()
            {
                let folder = page.folder;
                numbered.insert(NumberedPage { folder, number });
            }
        }
        Self { numbered }
    }

    /// Whether the page at this path is an error page.
    pub fn contains(&self, path: &str) -> bool {
        // Hosts serve this file for every missing page, whatever else the folder holds.
        if path == "404.html" {
            return true;
        }
        let page = PageName::of(path);
        if NOT_FOUND_NAMES.contains(&page.name) {
            return is_for_error_pages(page.folder);
        }
        let is_where_hosts_look = match page.name {
            "200" => page.folder.is_empty(),
            _ => is_for_error_pages(page.folder) || path.ends_with("/404.html"),
        };
        page.is_status() && is_where_hosts_look && !self.is_in_a_series(&page)
    }

    /// Whether pages with nearby numbers are there too, as in a folder where `500` follows `499`.
    fn is_in_a_series(&self, page: &PageName) -> bool {
        let Ok(status) = page.name.parse::<u64>() else {
            return false;
        };
        let folder = page.folder;
        let mut nearby = status - MAX_SERIES_GAP..=status + MAX_SERIES_GAP;
        nearby.any(|number| self.numbered.contains(&NumberedPage { folder, number }))
    }
}

/// Error pages are kept in the root, in a language's folder such as `de` or `pt-BR`, or in a folder named for errors.
fn is_for_error_pages(folder: &str) -> bool {
    let language = folder.split(['-', '_']).next().unwrap_or(folder);
    let is_for_language = is_language(language) && !folder.contains('/');
    folder.is_empty() || is_for_language || matches!(folder, "error" | "errors" | "error-pages")
}

/// Whether a file proves to a search console who owns the site.
pub(super) fn is_verification_file(path: &str, body: &[u8]) -> bool {
    let start = body.trim_ascii_start();
    if start.starts_with(b"google-site-verification:") {
        return true;
    }
    let page = PageName::of(path);
    if !page.folder.is_empty() {
        return false;
    }
    let has_token_after = |prefix| page.name.strip_prefix(prefix).is_some_and(is_token);
    page.name.starts_with("baidu_verify_") || VERIFICATION_PREFIXES.into_iter().any(has_token_after)
}

/// A word such as `faced` is hexadecimal too, so a token must hold a digit.
fn is_token(text: &str) -> bool {
    text.len() >= 5
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && text.contains(char::is_numeric)
}
