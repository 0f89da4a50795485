//! Which URLs a sitemap may list.

use url::Url;

use crate::urls::{comparable, origin};

/// The URLs that a sitemap may list.
///
/// ```
/// use doorsign::sitemap::Scope;
/// let scope = Scope::of_sitemap(&"https://example.com/shop/map.xml".parse().unwrap());
/// assert!(scope.contains("https://EXAMPLE.com:443/shop/hats"));
/// assert!(!scope.contains("https://example.com/blog/"));
/// assert!(!scope.contains("http://example.com/shop/"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    prefix: String,
    /// Whether the scope is a folder below the root, which `..` can lead out of.
    is_subfolder: bool,
}

impl Scope {
    /// The protocol's rule: the sitemap's own scheme, host and port, in its folder or below.
    pub fn of_sitemap(url: &Url) -> Self {
        let (folder, _file_name) = url.path().rsplit_once('/').unwrap_or_default();
        Self {
            prefix: format!("{}{folder}/", origin(url)),
            is_subfolder: !folder.is_empty(),
        }
    }

    /// The whole origin of a robots.txt. Any sitemap that it names has this scope, wherever the sitemap is.
    pub fn of_site(url: &Url) -> Self {
        Self {
            prefix: format!("{}/", origin(url)),
            is_subfolder: false,
        }
    }

    /// What every URL in scope starts with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Whether the sitemap may list this URL, however it is spelt.
    pub fn contains(&self, url: &str) -> bool {
        // Parsing is slow, and nearly every URL is spelt as its sitemap's address is.
        if url.starts_with(&self.prefix) && !self.may_lead_out(url) {
            return true;
        }
        match Url::parse(url) {
            Ok(url) => comparable(url.as_str()).starts_with(&*comparable(&self.prefix)),
            Err(_) => false,
        }
    }

    /// Whether a URL may have a `..` segment, plain or escaped as `%2E`, that leaves the folder.
    fn may_lead_out(&self, url: &str) -> bool {
        self.is_subfolder && (url.contains("/.") || url.contains("/%2"))
    }
}
