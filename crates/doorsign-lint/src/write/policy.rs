//! What a site owner wants, as flags or TOML say it.

use serde::{Deserialize, Deserializer};

/// The wishes from which [`generate`](crate::generate) writes a robots.txt.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Policy {
    /// Paths closed to all robots.
    #[serde(deserialize_with = "one_or_many")]
    pub disallow: Vec<String>,
    /// Exceptions to those.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// Robots, or purposes such as `@ai-training`, to which the whole site is closed.
    #[serde(deserialize_with = "one_or_many")]
    pub refuse: Vec<String>,
    /// Seconds between requests.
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
    /// Robots or purposes. One that is named here is not refused for its purpose.
    #[serde(alias = "agent", deserialize_with = "one_or_many")]
    pub agents: Vec<String>,
    /// Paths closed to them.
    #[serde(deserialize_with = "one_or_many")]
    pub disallow: Vec<String>,
    /// Paths open to them.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// Their delay, in place of the common one.
    #[serde(alias = "crawl_delay", alias = "delay")]
    pub crawl_delay: Option<f64>,
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(deserializer)? {
        Strings::One(one) => vec![one],
        Strings::Many(many) => many,
    })
}

impl Policy {
    /// Reads a policy file. The error names the line.
    pub fn from_toml(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        toml::from_str(&text).map_err(|error| {
            let before = text
                .get(..error.span().map_or(0, |span| span.start))
                .unwrap_or_default();
            let number = before.matches('\n').count();
            let cause = match text.lines().nth(number).unwrap_or_default().trim() {
                "[group]" => "write [[group]], with two brackets".to_owned(),
                line if line.contains(['“', '”', '‘', '’']) => {
                    "the quotes are curly; type straight ones".to_owned()
                }
                _ => error.message().replace("f64", "a number"),
            };
            format!("line {}: {cause}", number + 1)
        })
    }
}
