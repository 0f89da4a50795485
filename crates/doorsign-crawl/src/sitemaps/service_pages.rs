//! The HTML files of a built site that serve its host or a search console, and are not content.

use std::collections::HashSet;

use doorsign::sitemap::is_language;

/// The statuses for which hosts and site generators keep a page. 200 is a single-page app's fallback.
const STATUS_NAMES: [&str; 13] = [
    "200", "400", "401", "403", "404", "40x", "410", "429", "500", "502", "503", "504", "50x",
];
const NOT_FOUND_NAMES: [&str; 3] = ["not-found", "not_found", "_not-found"];
/// How the files start by which Google, Yandex, Naver and Pinterest check who owns a site. A token follows.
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
    /// The folder and number of each page whose name is a number but not a status.
    numbered: HashSet<(&'a str, u64)>,
}

impl<'a> ErrorPages<'a> {
    /// `paths` are those of all the site's pages, relative to its base.
    pub fn among(paths: impl Iterator<Item = &'a str>) -> Self {
        let others = paths.map(PageName::of).filter(|page| !page.is_status());
        Self {
            numbered: others
                .filter_map(|page| Some((page.folder, page.name.parse().ok()?)))
                .collect(),
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        // Hosts serve this file for every missing page, whatever else the folder holds.
        if path == "404.html" {
            return true;
        }
        let page = PageName::of(path);
        if NOT_FOUND_NAMES.contains(&page.name) {
            return is_for_error_pages(page.folder);
        }
        let is_in_place = match page.name {
            "200" => page.folder.is_empty(),
            _ => is_for_error_pages(page.folder) || path.ends_with("/404.html"),
        };
        page.is_status() && is_in_place && !self.is_in_a_series(&page)
    }

    /// Whether its neighbours are there too, as in a folder where `500` follows `499`.
    fn is_in_a_series(&self, page: &PageName) -> bool {
        let Ok(status) = page.name.parse::<u64>() else {
            return false;
        };
        (status - 3..=status + 3).any(|number| self.numbered.contains(&(page.folder, number)))
    }
}

/// The root, a language's folder such as `de` or `pt-BR`, or a folder named for errors.
fn is_for_error_pages(folder: &str) -> bool {
    let language = folder.split(['-', '_']).next().unwrap_or(folder);
    let is_for_language = is_language(language) && !folder.contains('/');
    folder.is_empty() || is_for_language || matches!(folder, "error" | "errors" | "error-pages")
}

/// Whether a file proves to a search console who owns the site.
pub(super) fn is_verification_file(path: &str, body: &[u8]) -> bool {
    if body
        .trim_ascii_start()
        .starts_with(b"google-site-verification:")
    {
        return true;
    }
    let page = PageName::of(path);
    let mut tokens = VERIFICATION_PREFIXES
        .iter()
        .filter_map(|prefix| page.name.strip_prefix(prefix));
    page.folder.is_empty() && (page.name.starts_with("baidu_verify_") || tokens.any(is_token))
}

/// A word such as `faced` is hexadecimal too, so a token must hold a digit.
fn is_token(text: &str) -> bool {
    text.len() >= 5
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && text.contains(char::is_numeric)
}
