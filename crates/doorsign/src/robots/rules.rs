//! What a robots.txt says to one robot.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use super::MAX_URL_BYTES;
use super::dialect::Dialect;
use super::escape::decode_query_delimiters;
use super::file_text::FileText;
use super::matcher::{Claim, PatternFilter, RuleSet};
use super::rule::Rule;
use super::selection::select;
use super::subject::{Subject, subject_of};
use super::verdict::{GroupKind, Reason, Verdict};
use crate::Agent;
use crate::records::GroupRecords;

/// The part of a robots.txt that binds one robot. It is owned, immutable, `Send` and `Sync`.
///
/// ```
/// use doorsign::{Agent, Rules};
/// let rules = Rules::parse("User-agent: *\nDisallow: /*?sort=\nCrawl-delay: 0.5", &Agent::new("ExampleBot"));
/// assert!(rules.allows("/hats") && !rules.allows("/hats?sort=price"));
/// assert_eq!(rules.crawl_delay().unwrap().as_millis(), 500);
/// ```
#[derive(Clone)]
pub struct Rules {
    set: RuleSet,
    /// Most files have no other records, so these are boxed to keep the value small.
    records: Option<Box<GroupRecords>>,
    dialect: Dialect,
    group: GroupKind,
    /// The file was longer than the dialect reads.
    is_cut: bool,
}

/// What settles a URL that is within the length limit.
enum Decision {
    /// The URL is `/robots.txt`, which the dialect always allows.
    Exempt,
    /// The rules were searched, and this is the best claim.
    ByRules(Claim),
}

impl Rules {
    /// Reads any bytes as robots.txt, in the robot's dialect.
    ///
    /// ```
    /// use doorsign::{Agent, Rules};
    /// assert!(Rules::parse(b"\xff<html>", &Agent::new("ExampleBot")).allows("/"));
    /// ```
    pub fn parse(body: impl AsRef<[u8]>, agent: &Agent) -> Self {
        Self::parse_bytes(body.as_ref(), agent)
    }

    /// The rules of a group for `*` that has no other records.
    pub(super) fn of_default_group(set: RuleSet, dialect: Dialect) -> Self {
        Self {
            set,
            records: None,
            dialect,
            group: GroupKind::Default,
            is_cut: false,
        }
    }

    /// This is not generic, so the scanner is compiled once for all types of body.
    fn parse_bytes(body: &[u8], agent: &Agent) -> Self {
        let file = FileText::new(body, agent.dialect().spec());
        let selection = select(&file.text, agent);
        Self {
            set: selection.rules.finish(),
            records: selection.records,
            dialect: agent.dialect(),
            group: selection.group,
            is_cut: file.is_cut,
        }
    }

    /// Whether the robot may fetch a URL. A bare path such as `/a?b=1` works too. The host is not looked at.
    ///
    /// ```
    /// # let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a", &doorsign::Agent::new("ExampleBot"));
    /// assert!(!rules.allows("https://example.com/a?b=1"));
    /// ```
    #[inline]
    pub fn allows(&self, url: impl AsRef<[u8]>) -> bool {
        let url = url.as_ref();
        if url.len() > MAX_URL_BYTES {
            return false;
        }
        if self.set.is_empty() {
            return true;
        }
        match self.decide(url) {
            Decision::Exempt => true,
            Decision::ByRules(claim) => claim.allows(),
        }
    }

    /// Answers as [`allows`](Self::allows) does, and says what decided.
    ///
    /// ```
    /// # let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a", &doorsign::Agent::new("ExampleBot"));
    /// assert_eq!(rules.check("/a?b=1").rule.as_deref(), Some("Disallow: /a"));
    /// ```
    pub fn check(&self, url: impl AsRef<[u8]>) -> Verdict {
        let (reason, rule) = self.explain(url);
        Verdict {
            line: rule.map(|rule| rule.line()),
            rule: rule.map(|rule| rule.to_string()),
            group: self.group,
            cut: self.is_cut,
            ..Verdict::without_rules(reason, self.dialect)
        }
    }

    /// Answers as [`check`](Self::check) does, but borrows the deciding rule instead of copying its text.
    ///
    /// ```
    /// # let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a", &doorsign::Agent::new("ExampleBot"));
    /// let (reason, rule) = rules.explain("/a");
    /// assert_eq!((reason.allows(), rule.unwrap().line()), (false, 2));
    /// ```
    pub fn explain(&self, url: impl AsRef<[u8]>) -> (Reason, Option<Rule<'_>>) {
        let url = url.as_ref();
        if url.len() > MAX_URL_BYTES {
            return (Reason::UrlTooLong, None);
        }
        let Decision::ByRules(claim) = self.decide(url) else {
            return (Reason::RobotsTxtItself, None);
        };
        let rule = claim.rule_position().map(|position| self.rule(position));
        let reason = match rule {
            Some(_) if claim.allows() => Reason::AllowRule,
            Some(_) => Reason::DisallowRule,
            None if self.group == GroupKind::None => Reason::NoGroup,
            None => Reason::NoMatch,
        };
        (reason, rule)
    }

    fn decide(&self, url: &[u8]) -> Decision {
        let Some(subject) = Subject::borrow_from(url, self.dialect) else {
            return self.decide_after_rewriting(url);
        };
        if self.is_exempt(subject) {
            return Decision::Exempt;
        }
        let longest_match_wins = self.dialect.spec().longest_match_wins;
        Decision::ByRules(
            self.set
                .best_claim(subject, longest_match_wins, PatternFilter::All),
        )
    }

    /// Decides a URL that is not in comparable form. Few URLs get here, so it is kept out of line.
    #[inline(never)]
    fn decide_after_rewriting(&self, url: &[u8]) -> Decision {
        let text = subject_of(url, self.dialect);
        let longest_match_wins = self.dialect.spec().longest_match_wins;
        let mut is_exempt = false;
        let mut best = Claim::NO_MATCH;
        self.for_each_form(&text, |subject, filter| {
            is_exempt |= self.is_exempt(subject);
            best = best.max(self.set.best_claim(subject, longest_match_wins, filter));
        });
        if is_exempt {
            Decision::Exempt
        } else {
            Decision::ByRules(best)
        }
    }

    #[inline(always)]
    fn is_exempt(&self, subject: Subject) -> bool {
        subject.is_robots_txt() && self.dialect.exempts_robots_txt()
    }

    /// Calls `search` with each form of a subject, and the patterns that are compared with that form.
    ///
    /// There is usually one form. In `standard`, a query that holds `%3A` or `%2F` has a second one
    /// with those decoded, for the patterns that have `:` or `/` in their own query.
    #[inline(always)]
    fn for_each_form(&self, text: &[u8], mut search: impl FnMut(Subject, PatternFilter)) {
        if self.dialect == Dialect::Standard
            && let Some(decoded) = decode_query_delimiters(text)
        {
            search(Subject::new(text), PatternFilter::WithoutQueryDelimiters);
            search(Subject::new(&decoded), PatternFilter::WithQueryDelimiters);
        } else {
            search(Subject::new(text), PatternFilter::All);
        }
    }

    #[inline]
    fn rule(&self, position: usize) -> Rule<'_> {
        Rule::new(&self.set, position, self.dialect)
    }

    /// Visits every rule that matches a text which is already in [comparable form](super::subject_of).
    ///
    /// This is for tools that reason about rules. They come in no order, and one may come twice.
    ///
    /// ```
    /// let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a\nAllow: /*b", &doorsign::Agent::new("a"));
    /// let mut lines = Vec::new();
    /// rules.each_match(b"/ab", |rule| lines.push(rule.line()));
    /// assert_eq!(lines, [2, 3]);
    /// ```
    pub fn each_match<'a>(&'a self, subject: &[u8], mut visit: impl FnMut(Rule<'a>)) {
        self.for_each_form(subject, |subject, filter| {
            self.set
                .visit_matches(subject, filter, |position| visit(self.rule(position)));
        });
    }

    /// The rules that can match something, in the file's order.
    ///
    /// ```
    /// # let agent = doorsign::Agent::new("ExampleBot");
    /// let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a /b\nDisallow:", &agent);
    /// assert!(rules.iter().map(|rule| rule.to_string()).eq(["Disallow: /a", "Disallow: /b"]));
    /// ```
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Rule<'_>> {
        (0..self.set.len()).map(|position| self.rule(position))
    }

    /// The other records that bind the robot: pacing, Noindex and AI-use signals.
    ///
    /// ```
    /// # let agent = doorsign::Agent::new("ExampleBot");
    /// let rules = doorsign::Rules::parse("User-agent: *\nNoindex: /tags/", &agent);
    /// assert!(rules.records().noindex("/tags/rust").is_some());
    /// ```
    pub fn records(&self) -> &GroupRecords {
        static NONE: GroupRecords = GroupRecords::NONE;
        self.records.as_deref().unwrap_or(&NONE)
    }

    /// The longest Crawl-delay that binds the robot.
    ///
    /// ```
    /// # let agent = doorsign::Agent::new("ExampleBot");
    /// let rules = doorsign::Rules::parse("User-agent: *\nCrawl-delay: 2\nCrawl-delay: 5", &agent);
    /// assert_eq!(rules.crawl_delay().unwrap().as_secs(), 5);
    /// ```
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.records().crawl_delay()
    }

    /// Whether the robot was named, or fell under `*`.
    ///
    /// ```
    /// let rules = doorsign::Rules::parse("User-agent: a\nDisallow:", &doorsign::Agent::new("A"));
    /// assert_eq!(rules.group(), doorsign::GroupKind::Named);
    /// ```
    pub fn group(&self) -> GroupKind {
        self.group
    }

    /// The dialect in which the file was read.
    ///
    /// ```
    /// assert_eq!(doorsign::Rules::parse("", &doorsign::Agent::new("Googlebot")).dialect().name(), "google");
    /// ```
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// About the most memory that the value will take, for caches that are bounded in bytes.
    ///
    /// ```
    /// assert!(doorsign::Rules::parse("", &doorsign::Agent::new("a")).memory_bytes() < 200);
    /// ```
    pub fn memory_bytes(&self) -> usize {
        let records_bytes = self
            .records
            .as_deref()
            .map_or(0, GroupRecords::memory_bytes);
        size_of::<Self>() + self.set.heap_bytes() + records_bytes
    }
}

/// Equal rules give the same verdict, line and records for every URL, so a value can be the key of a cache.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.dialect == other.dialect
            && self.group == other.group
            && self.is_cut == other.is_cut
            && self.set == other.set
            && self.records == other.records
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dialect.hash(state);
        self.set.hash(state);
        self.crawl_delay().hash(state);
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({}, {:?}) ", self.dialect, self.group)?;
        f.debug_list().entries(self.iter()).finish()
    }
}
