//! Which URLs a sitemap may speak for.

use url::Url;

/// The URLs that a sitemap may list.
///
/// ```
/// use doorsign::sitemap::Scope;
/// let scope = Scope::of_sitemap(&"https://example.com/shop/map.xml".parse().unwrap());
/// assert!(scope.contains("https://EXAMPLE.com:443/shop/hats"));
/// assert!(!scope.contains("https://example.com/blog/") && !scope.contains("http://example.com/shop/"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope(String);

impl Scope {
    /// The protocol's rule: the sitemap's own scheme, host and port, in its folder or below.
    pub fn of_sitemap(url: &Url) -> Self {
        let path = url.path();
        Self(
            url.origin().ascii_serialization()
                + &path[..path.rfind('/').map_or(0, |slash| slash + 1)],
        )
    }

    /// For a sitemap that a robots.txt names: the whole origin of that robots.txt, wherever the sitemap lies.
    pub fn of_site(url: &Url) -> Self {
        Self(url.origin().ascii_serialization() + "/")
    }

    /// What every URL in scope starts with.
    pub fn prefix(&self) -> &str {
        &self.0
    }

    /// Whether the sitemap may list this URL.
    pub fn contains(&self, url: &str) -> bool {
        let may_climb =
            || self.0.matches('/').nth(3).is_some() && (url.contains("/.") || url.contains("/%2"));
        url.starts_with(&self.0) && !may_climb()
            || Url::parse(url).is_ok_and(|url| url.as_str().starts_with(&self.0))
    }
}
