//! Combines a site's signs and a page's into the answer for one robot.

use std::sync::Arc;

use super::Assessment;
use super::site_signs::UsageSigns;
use crate::date::Timestamp;
use crate::page::{Directive, PageSigns, Permissions};
use crate::robots::{MAX_URL_BYTES, Rule};
use crate::usage::Usage;
use crate::{Agent, Reason, Rules, Verdict};

/// A site's signs, read for one robot by [`SiteSigns::for_robot`](super::SiteSigns::for_robot).
///
/// [`assess`](Self::assess) gives the whole answer. The other methods give single parts of that same
/// answer, for callers with millions of URLs. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct SiteRules {
    pub(super) agent: Agent,
    pub(super) rules: Arc<Rules>,
    pub(super) has_robots_txt_outcome: bool,
    /// What decides every URL when the site gave no file.
    pub(super) blanket_reason: Option<Reason>,
    pub(super) usage: Option<Arc<UsageSigns>>,
}

impl SiteRules {
    /// The answer for a URL or a bare path, with the page's own signs if it was read.
    ///
    /// Without `now`, `unavailable_after` is reported but not applied.
    pub fn assess(
        &self,
        url: &str,
        page: Option<&PageSigns>,
        now: Option<Timestamp>,
    ) -> Assessment {
        let mut assessment = Assessment {
            fetch: self.has_robots_txt_outcome.then(|| self.check(url)),
            permissions: None,
            usage: self.usage(url),
            notes: Vec::new(),
        };
        let Some(page) = page else {
            return assessment;
        };
        // A page's TDMRep reservation overrides the site's, so it is added after it.
        page.add_usage_to(&mut assessment.usage, &self.agent);

        let noindex = self.noindex(url);
        let directives = page.directives.iter().chain(&noindex);
        let binding = directives.filter(|directive| directive.binds(&self.agent));
        assessment.notes = binding
            .clone()
            .filter_map(|directive| directive.caveat(&self.agent))
            .collect();
        assessment.permissions = Some(Permissions::of(binding, now));
        assessment
    }

    /// Whether the robot may fetch a URL.
    #[inline]
    pub fn allows(&self, url: &str) -> bool {
        match self.blanket_reason_for(url) {
            Some(reason) => reason.allows(),
            None => self.rules.allows(url),
        }
    }

    /// As [`allows`](Self::allows), with what decided.
    pub fn check(&self, url: &str) -> Verdict {
        match self.blanket_reason_for(url) {
            Some(reason) => Verdict::without_rules(reason, self.agent.dialect()),
            None => self.rules.check(url),
        }
    }

    /// As [`check`](Self::check), but borrows the deciding rule instead of copying its text.
    #[inline]
    pub fn explain(&self, url: &str) -> (Reason, Option<Rule<'_>>) {
        match self.blanket_reason_for(url) {
            Some(reason) => (reason, None),
            None => self.rules.explain(url),
        }
    }

    /// A URL past the limit is never allowed, even on a site with no rules. The rules themselves say so.
    #[inline]
    fn blanket_reason_for(&self, url: &str) -> Option<Reason> {
        self.blanket_reason.filter(|_| url.len() <= MAX_URL_BYTES)
    }

    /// What the site's own files say about the use of a URL's content.
    pub fn usage(&self, url: &str) -> Usage {
        let mut usage = Usage::of_rules(&self.rules, url);
        if let Some(signs) = &self.usage {
            usage.add_licenses(signs.licenses.iter().cloned());
            signs.tdm_file.apply(url, &mut usage);
        }
        usage
    }

    /// The Noindex record of robots.txt that covers a URL, as a directive.
    pub fn noindex(&self, url: &str) -> Option<Directive> {
        let record = self.rules.records().noindex(url)?;
        Some(Directive::of_noindex_record(record, &self.agent))
    }

    /// The robot.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The rules and records of robots.txt that bind the robot. They are empty if the site gave no file.
    pub fn robots_txt(&self) -> &Rules {
        &self.rules
    }
}
