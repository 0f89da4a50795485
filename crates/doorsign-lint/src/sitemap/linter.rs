//! Runs every sitemap lint over a stream of items.

use doorsign::sitemap::{Entry, Item, Position, Scope};
use url::Url;

use super::dates::{self, SharedLastmod};
use super::findings::SitemapFindings;
use super::listed::ListedUrls;
use super::{SitemapContext, lints};
use crate::finding::shortened;
use crate::{Finding, Options};

/// Lints a sitemap item by item, for callers who are reading it anyway.
pub struct SitemapLinter {
    context: SitemapContext,
    findings: SitemapFindings,
    listed_urls: ListedUrls,
    shared_lastmod: SharedLastmod,
}

impl SitemapLinter {
    /// Creates a linter for one file.
    pub fn new(mut context: SitemapContext) -> Self {
        if context.scope.is_none() {
            context.scope = context.url.as_ref().map(Scope::of_sitemap);
        }
        Self {
            context,
            findings: SitemapFindings::default(),
            listed_urls: ListedUrls::default(),
            shared_lastmod: SharedLastmod::default(),
        }
    }

    /// Checks the reader's next item.
    pub fn add(&mut self, item: &Item) {
        match item {
            Item::Fault(fault) => {
                let lint = lints::of_fault(fault.kind);
                self.findings
                    .add(lint, fault.position, || fault.message.clone());
            }
            Item::Url(entry) | Item::Sitemap(entry) => self.check_entry(entry),
        }
    }

    /// Reports that the file could not be fetched.
    pub fn add_unreachable(&mut self, cause: &str) {
        self.findings.add(&lints::UNREACHABLE, Position::START, || {
            format!("the sitemap cannot be read: {cause}")
        });
    }

    /// Reports that this file is an index within an index.
    pub fn add_nesting(&mut self) {
        self.findings
            .add(&lints::NESTED_INDEX, Position::START, || {
                "this index is listed in another index".to_owned()
            });
    }

    /// Runs the lints that need the whole file, and returns all findings in order of position.
    pub fn finish(mut self, options: &Options) -> Vec<Finding> {
        self.shared_lastmod.check(&mut self.findings);
        self.listed_urls.check_return_links(&mut self.findings);
        self.findings.finish(options)
    }

    fn check_entry(&mut self, entry: &Entry) {
        self.listed_urls.add(entry, &mut self.findings);
        // If the sitemap's address is not known, the first entry shows which site it is for.
        if self.context.scope.is_none()
            && let Ok(url) = Url::parse(&entry.loc)
        {
            self.context.scope = Some(Scope::of_site(&url));
        }
        self.check_scope_and_rules(entry);
        if let Some(now) = self.context.now {
            dates::check_against_now(entry, now, &mut self.findings);
        }
        self.shared_lastmod.add(entry);
    }

    fn check_scope_and_rules(&mut self, entry: &Entry) {
        let url = &entry.loc;
        if let Some(scope) = &self.context.scope
            && !scope.contains(url)
        {
            self.findings.add(&lints::OUT_OF_SCOPE, entry.position, || {
                let prefix = scope.prefix();
                format!(
                    "{} is outside {prefix}, so search engines may ignore it",
                    shortened(url)
                )
            });
            // The URL may be on another site, to which these rules do not apply.
            return;
        }
        if let Some(rules) = &self.context.rules
            && !rules.allows(url)
        {
            self.findings.add(&lints::DISALLOWED, entry.position, || {
                format!(
                    "robots.txt forbids {}: {}",
                    shortened(url),
                    rules.check(url)
                )
            });
        }
    }
}
