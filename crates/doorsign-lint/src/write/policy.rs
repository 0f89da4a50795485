//! What a site owner wants their robots.txt to say.

use serde::{Deserialize, Deserializer};

/// The policy from which [`generate`](crate::generate) writes a robots.txt.
///
/// Read one with [`from_toml`](Self::from_toml), or build one. The `with_` methods add to what is there.
///
/// ```
/// use doorsign_lint::{GroupPolicy, Policy};
///
/// let built = Policy::default()
///     .with_disallowed(["/cart/"])
///     .with_group(GroupPolicy::new(["bingbot"]).with_crawl_delay(5.0));
/// let read = Policy::from_toml("disallow = '/cart/'\n[[group]]\nagents = 'bingbot'\ncrawl-delay = 5");
/// assert_eq!(built, read.unwrap());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Policy {
    /// The paths that no robot may fetch.
    #[serde(deserialize_with = "one_or_many")]
    pub disallow: Vec<String>,
    /// The exceptions to those paths.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// The robots, or purposes such as `@ai-training`, that may fetch nothing.
    #[serde(deserialize_with = "one_or_many")]
    pub refuse: Vec<String>,
    /// The number of seconds between requests.
    #[serde(alias = "crawl_delay", alias = "delay")]
    pub crawl_delay: Option<f64>,
    /// The sitemaps' URLs.
    #[serde(alias = "sitemap", deserialize_with = "one_or_many")]
    pub sitemaps: Vec<String>,
    /// AI-use signals such as `ai-training=no`.
    #[serde(alias = "signal", deserialize_with = "one_or_many")]
    pub signals: Vec<String>,
    /// The URLs of RSL licences.
    #[serde(alias = "license", deserialize_with = "one_or_many")]
    pub licenses: Vec<String>,
    /// Further rules for some robots.
    #[serde(rename = "group")]
    pub groups: Vec<GroupPolicy>,
}

/// Rules that some robots get on top of the common ones.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct GroupPolicy {
    /// The robots or purposes. A robot that is named here is not refused because of its purpose.
    #[serde(alias = "agent", deserialize_with = "one_or_many")]
    pub agents: Vec<String>,
    /// The paths that they may not fetch.
    #[serde(deserialize_with = "one_or_many")]
    pub disallow: Vec<String>,
    /// The paths that they may fetch.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// Their delay, in place of the common one.
    #[serde(alias = "crawl_delay", alias = "delay")]
    pub crawl_delay: Option<f64>,
}

/// Lets a policy give a single string where a list is expected.
fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    match Strings::deserialize(deserializer)? {
        Strings::One(one) => Ok(vec![one]),
        Strings::Many(many) => Ok(many),
    }
}

impl Policy {
    /// Reads a policy file.
    pub fn from_toml(text: &str) -> Result<Self, PolicySyntaxError> {
        // TOML does not accept a lone CR as a line ending, but some editors write them.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        toml::from_str(&text).map_err(|error| PolicySyntaxError::new(&text, error))
    }

    /// Adds paths that no robot may fetch.
    #[must_use]
    pub fn with_disallowed(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.disallow.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds exceptions to the disallowed paths.
    #[must_use]
    pub fn with_allowed(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.allow.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds robots or purposes that may fetch nothing.
    #[must_use]
    pub fn with_refused(mut self, robots: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.refuse.extend(robots.into_iter().map(Into::into));
        self
    }

    /// Adds sitemaps.
    #[must_use]
    pub fn with_sitemaps(mut self, urls: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.sitemaps.extend(urls.into_iter().map(Into::into));
        self
    }

    /// Adds AI-use signals such as `ai-training=no`.
    #[must_use]
    pub fn with_signals(mut self, signals: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.signals.extend(signals.into_iter().map(Into::into));
        self
    }

    /// Adds RSL licences.
    #[must_use]
    pub fn with_licenses(mut self, urls: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.licenses.extend(urls.into_iter().map(Into::into));
        self
    }

    /// Sets the number of seconds between requests.
    #[must_use]
    pub fn with_crawl_delay(mut self, seconds: f64) -> Self {
        self.crawl_delay = Some(seconds);
        self
    }

    /// Adds rules for some robots.
    #[must_use]
    pub fn with_group(mut self, group: GroupPolicy) -> Self {
        self.groups.push(group);
        self
    }
}

impl GroupPolicy {
    /// A group for these robots or purposes, with no rules of its own yet.
    pub fn new(agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            agents: agents.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Adds paths that these robots may not fetch.
    #[must_use]
    pub fn with_disallowed(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.disallow.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds paths that these robots may fetch.
    #[must_use]
    pub fn with_allowed(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.allow.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Sets the number of seconds between requests.
    #[must_use]
    pub fn with_crawl_delay(mut self, seconds: f64) -> Self {
        self.crawl_delay = Some(seconds);
        self
    }
}

/// A policy file is not valid TOML, or has an unknown key or a value of the wrong type.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line} is not part of a valid TOML policy: {explanation}")]
pub struct PolicySyntaxError {
    /// The line of the mistake, counted from 1.
    pub line: usize,
    explanation: String,
    source: Box<toml::de::Error>,
}

impl PolicySyntaxError {
    fn new(text: &str, error: toml::de::Error) -> Self {
        let offset = error.span().unwrap_or_default().start;
        let text_before = text.get(..offset).unwrap_or_default();
        let lines_before = text_before.matches('\n').count();
        let line = text.lines().nth(lines_before).unwrap_or_default().trim();

        // The parser's own messages for these common mistakes would not help a site owner.
        let explanation = if line == "[group]" {
            "[group] has only one pair of brackets; write [[group]]".to_owned()
        } else if line.contains(['“', '”', '‘', '’']) {
            "the quotes are curly; type straight ones".to_owned()
        } else {
            error.message().replace("f64", "a number")
        };
        Self {
            line: lines_before + 1,
            explanation,
            source: Box::new(error),
        }
    }
}
