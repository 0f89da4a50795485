//! What a robots.txt says to one robot.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use super::MAX_URL_BYTES;
use super::dialect::Dialect;
use super::pattern::{Pattern, has_query_delimiters};
use super::rule_set::{Claim, RuleSet};
use super::selection::select;
use super::source::Source;
use super::subject::{Subject, decode_query_delimiters, subject_of};
use super::verdict::{GroupKind, Reason, Verdict};
use crate::Agent;
use crate::records::GroupRecords;

/// The part of a robots.txt that binds one robot. Owned, immutable, `Send` and `Sync`.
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
    records: Option<Box<GroupRecords>>,
    dialect: Dialect,
    group: GroupKind,
    cut: bool,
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

    fn parse_bytes(body: &[u8], agent: &Agent) -> Self {
        let source = Source::new(body, agent.dialect().reading());
        let selection = select(&source.text, agent);
        let (records, group) = (selection.records, selection.group);
        Self {
            set: selection.rules.finish(),
            records,
            dialect: agent.dialect(),
            group,
            cut: source.cut,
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
        url.len() <= MAX_URL_BYTES
            && (self.set.len() == 0 || self.decide(url).is_none_or(Claim::allows))
    }

    /// As [`allows`](Self::allows), with what decided.
    ///
    /// ```
    /// # let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a", &doorsign::Agent::new("ExampleBot"));
    /// assert_eq!(rules.check("/a?b=1").rule.as_deref(), Some("Disallow: /a"));
    /// ```
    pub fn check(&self, url: impl AsRef<[u8]>) -> Verdict {
        let (reason, rule) = self.explain(url);
        let (line, rule) = rule.map(|rule| (rule.line(), rule.to_string())).unzip();
        Verdict {
            line,
            rule,
            group: self.group,
            cut: self.cut,
            ..Verdict::without_rules(reason, self.dialect)
        }
    }

    /// As [`check`](Self::check), but borrows the deciding rule instead of copying its text.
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
        let Some(claim) = self.decide(url) else {
            return (Reason::RobotsTxtItself, None);
        };
        let reason = match claim.rule_number() {
            Some(_) if claim.allows() => Reason::AllowRule,
            Some(_) => Reason::DisallowRule,
            None if self.group == GroupKind::None => Reason::NoGroup,
            None => Reason::NoMatch,
        };
        (
            reason,
            claim.rule_number().map(|number| Rule {
                rules: self,
                number,
            }),
        )
    }

    /// `None` if the URL is exempt from the rules.
    fn decide(&self, url: &[u8]) -> Option<Claim> {
        match Subject::plain(url, self.dialect) {
            Some(subject) => self.decide_subject(subject, |_| true),
            None => self.decide_normalised(url),
        }
    }

    #[inline(never)]
    fn decide_normalised(&self, url: &[u8]) -> Option<Claim> {
        let text = subject_of(url, self.dialect);
        let decoded = self.decoded_query(&text);
        let decide = |text: &[u8], only: Option<bool>| {
            self.decide_subject(Subject::new(text), |pattern| {
                only.is_none_or(|only| has_query_delimiters(pattern) == only)
            })
        };
        match decoded {
            Some(decoded) => decide(&text, Some(false)).max(decide(&decoded, Some(true))),
            None => decide(&text, None),
        }
    }

    #[inline(always)]
    fn decide_subject(&self, subject: Subject, wanted: impl Fn(&[u8]) -> bool) -> Option<Claim> {
        let reading = self.dialect.reading();
        let exempt = subject.head[0] == u64::from_le_bytes(*b"/robots.")
            && subject.text == b"/robots.txt"
            && reading.exempts_robots_txt;
        (!exempt).then(|| self.set.decide(subject, reading.wildcards, wanted))
    }

    /// Visits every rule that matches a text which is already in [comparable form](super::subject_of), in no order
    /// and perhaps more than once. For tools that reason about rules.
    ///
    /// ```
    /// let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a\nAllow: /*b", &doorsign::Agent::new("a"));
    /// let mut lines = Vec::new();
    /// rules.each_match(b"/ab", |rule| lines.push(rule.line()));
    /// assert_eq!(lines, [2, 3]);
    /// ```
    pub fn each_match<'a>(&'a self, subject: &[u8], mut visit: impl FnMut(Rule<'a>)) {
        let decoded = self.decoded_query(subject);
        for (text, only) in [
            (Some(subject), decoded.is_some().then_some(false)),
            (decoded.as_deref(), Some(true)),
        ] {
            let Some(text) = text else { continue };
            self.set.each_match(Subject::new(text), |number| {
                if only.is_none_or(|only| has_query_delimiters(self.set.get(number).text) == only) {
                    visit(Rule {
                        rules: self,
                        number,
                    });
                }
            });
        }
    }

    fn decoded_query(&self, subject: &[u8]) -> Option<Vec<u8>> {
        (self.dialect == Dialect::Standard)
            .then(|| decode_query_delimiters(subject))
            .flatten()
    }

    /// The rules that can match something, in the file's order.
    ///
    /// ```
    /// # let agent = doorsign::Agent::new("ExampleBot");
    /// let rules = doorsign::Rules::parse("User-agent: *\nDisallow: /a /b\nDisallow:", &agent);
    /// assert!(rules.iter().map(|rule| rule.to_string()).eq(["Disallow: /a", "Disallow: /b"]));
    /// ```
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Rule<'_>> {
        (0..self.set.len()).map(|number| Rule {
            rules: self,
            number,
        })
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
        size_of::<Self>()
            + self.set.heap_bytes()
            + self
                .records
                .as_ref()
                .map_or(0, |records| records.memory_bytes())
    }
}

/// Equal rules give the same verdict, line and records for every URL, so a value can be the key of a cache.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.dialect == other.dialect
            && self.group == other.group
            && self.cut == other.cut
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

/// One Allow or Disallow rule of a [`Rules`].
///
/// ```
/// let rules = doorsign::Rules::parse("User-agent: *\nallow: /%7eann", &doorsign::Agent::new("a"));
/// let rule = rules.iter().next().unwrap();
/// assert_eq!((rule.allows(), rule.line(), rule.position()), (true, 2, 0));
/// assert_eq!((&*rule.value(), rule.pattern().text()), ("/%7eann", &b"/~ann"[..]));
/// assert_eq!(rule.to_string(), "Allow: /%7eann");
/// ```
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    rules: &'a Rules,
    number: usize,
}

impl<'a> Rule<'a> {
    /// Whether it is an Allow rule.
    pub fn allows(&self) -> bool {
        self.rules.set.get(self.number).allow
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> u32 {
        self.rules.set.get(self.number).line
    }

    /// Its place in [`Rules::iter`].
    pub fn position(&self) -> usize {
        self.number
    }

    /// Its value as written.
    pub fn value(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.rules.set.written(self.number))
    }

    /// Its value as compared.
    pub fn pattern(&self) -> Pattern {
        let stored = self.rules.set.get(self.number);
        Pattern::from_parts(stored.text, stored.shape, self.rules.dialect)
    }
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.allows() {
            "Allow: "
        } else {
            "Disallow: "
        })?;
        f.write_str(&self.value())
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {self}", self.line())
    }
}
