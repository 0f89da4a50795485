//! What the caller knows about a sitemap.

use doorsign::Rules;
use doorsign::date::Timestamp;
use doorsign::sitemap::Scope;
use url::Url;

/// What is known of a sitemap besides its bytes. Each fact that is given enables the lints that need it.
///
/// ```
/// use doorsign_lint::{Options, SitemapContext, lint_sitemap};
///
/// let url = "https://example.com/shop/sitemap.txt".parse().unwrap();
/// let context = SitemapContext::default().with_url(url);
/// let findings = lint_sitemap(b"https://example.com/blog/", &context, &Options::default());
/// assert_eq!(findings[0].code, "sitemap-out-of-scope");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SitemapContext {
    /// The sitemap's address.
    pub url: Option<Url>,
    /// The URLs that it may list. The default is those in the folder of its address.
    pub scope: Option<Scope>,
    /// The rules of its site's robots.txt.
    pub rules: Option<Rules>,
    /// The current time.
    pub now: Option<Timestamp>,
}

impl SitemapContext {
    /// Sets the sitemap's address, which resolves relative URLs and gives the default scope.
    #[must_use]
    pub fn with_url(mut self, url: Url) -> Self {
        self.url = Some(url);
        self
    }

    /// Sets the URLs that the sitemap may list.
    #[must_use]
    pub fn with_scope(mut self, scope: Scope) -> Self {
        self.scope = Some(scope);
        self
    }

    /// Sets the rules of robots.txt, so that disallowed entries are reported.
    #[must_use]
    pub fn with_rules(mut self, rules: Rules) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Sets the current time, so that future dates and old news articles are reported.
    #[must_use]
    pub fn with_now(mut self, now: Timestamp) -> Self {
        self.now = Some(now);
        self
    }
}
