//! What a site says about the use of its content: for search, as input to AI, and for AI training.
//!
//! None of this changes what may be fetched.
//!
//! ```
//! use doorsign::usage::{Usage, Use};
//! use doorsign::{Agent, Rules};
//!
//! let body = "User-agent: *\nContent-Signal: search=yes\nContent-Usage: /art/ train-ai=n\nAllow: /";
//! let usage = Usage::of_rules(&Rules::parse(body, &Agent::new("ExampleBot")), "/art/1.png");
//! assert_eq!(Use::ALL.map(|what| usage.allows(what)), [Some(true), None, Some(false)]);
//! assert_eq!(usage.deciding(Use::AiTraining).unwrap().source, "robots.txt line 3: Content-Usage: /art/ train-ai=n");
//! ```

mod record;
mod statement;
#[cfg(feature = "page")]
mod tdm_file;

use std::str::FromStr;

pub use record::UsageRecord;
pub(crate) use statement::Statement;
#[cfg(feature = "page")]
pub use tdm_file::TdmFile;

use crate::Rules;
#[cfg(feature = "page")]
use crate::robots::Key;

/// A use of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    /// Finding it and linking to it, with excerpts.
    Search,
    /// Giving it to a model that is answering a question.
    AiInput,
    /// Training a model on it.
    AiTraining,
}

impl Use {
    /// Every use.
    pub const ALL: [Self; 3] = [Self::Search, Self::AiInput, Self::AiTraining];

    /// The name that the command line takes.
    pub fn name(self) -> &'static str {
        ["search", "ai-input", "ai-training"][self as usize]
    }
}

impl FromStr for Use {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|what| what.name().eq_ignore_ascii_case(&text.replace('_', "-")));
        found.ok_or_else(|| format!("{text:?} is not a use; give search, ai-input or ai-training"))
    }
}

/// One sign's word on one use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// The use.
    pub what: Use,
    /// Yes or no.
    pub allowed: bool,
    /// Where it was said, and in what words.
    pub source: String,
}

impl Signal {
    /// A signal that was read earlier, or by other means.
    pub fn new(what: Use, allowed: bool, source: String) -> Self {
        Self {
            what,
            allowed,
            source,
        }
    }

    /// What a Content-Usage or Content-Signal response header says. Any other header says nothing.
    #[cfg(feature = "page")]
    pub(crate) fn of_header(name: &str, value: &str) -> Vec<Self> {
        let keys = [Key::ContentUsage, Key::ContentSignal];
        let Some(key) = keys
            .into_iter()
            .find(|key| name.eq_ignore_ascii_case(key.name()))
        else {
            return Vec::new();
        };
        let statement = statement::parse(key, value).unwrap_or_default();
        Self::of_statement(statement, &format!("header {}: {value}", key.name()))
    }

    fn of_statement(statement: Statement, source: &str) -> Vec<Self> {
        let mut signals = Vec::new();
        for (what, answer) in Use::ALL.into_iter().zip(statement) {
            if let Some(allowed) = answer {
                signals.push(Self::new(what, allowed, source.to_owned()));
            }
        }
        signals
    }
}

/// Everything that is said about the use of one URL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    signals: Vec<Signal>,
    /// TDMRep's file, header and meta tag override one another, so only the last counts.
    reservation: Option<Signal>,
    tdm_policy: Option<String>,
    licenses: Vec<String>,
}

impl Usage {
    /// What robots.txt says to the robot about a URL. Of each kind of record, those with the longest path count.
    pub fn of_rules(rules: &Rules, url: &str) -> Self {
        let mut usage = Self::default();
        for record in UsageRecord::governing(rules, url) {
            let source = format!(
                "robots.txt line {}: {}: {}",
                record.line,
                record.key.name(),
                record.text
            );
            usage.add_signals(Signal::of_statement(record.statement, &source));
        }
        usage
    }

    pub(crate) fn add_signals(&mut self, signals: impl IntoIterator<Item = Signal>) {
        self.signals.extend(signals);
    }

    /// Takes in a TDMRep reservation, in place of any earlier one. Reserved rights mean no AI training.
    #[cfg(feature = "page")]
    pub(crate) fn reserve(&mut self, reserved: bool, policy: Option<&str>, place: &str) {
        let source = format!("{place}: tdm-reservation {}", u8::from(reserved));
        self.reservation = Some(Signal {
            what: Use::AiTraining,
            allowed: !reserved,
            source,
        });
        self.tdm_policy = policy
            .map(str::to_owned)
            .or(self.tdm_policy.take())
            .filter(|_| reserved);
    }

    /// Takes in the addresses of RSL licences.
    #[cfg(feature = "page")]
    pub(crate) fn add_licenses(&mut self, urls: impl IntoIterator<Item = String>) {
        self.licenses.extend(urls);
        self.licenses.sort();
        self.licenses.dedup();
    }

    /// Every signal, deciding or not.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.signals.iter().chain(&self.reservation)
    }

    /// The first no or, failing that, the first yes.
    pub fn deciding(&self, what: Use) -> Option<&Signal> {
        self.signals()
            .filter(|signal| signal.what == what)
            .min_by_key(|signal| signal.allowed)
    }

    /// Yes, no, or `None` for unstated.
    pub fn allows(&self, what: Use) -> Option<bool> {
        self.deciding(what).map(|signal| signal.allowed)
    }

    /// The first signal that refuses one of these uses.
    pub fn refusal(&self, uses: &[Use]) -> Option<&Signal> {
        uses.iter()
            .filter_map(|&what| self.deciding(what))
            .find(|signal| !signal.allowed)
    }

    /// The addresses of RSL licences. doorsign does not read them.
    pub fn licenses(&self) -> &[String] {
        &self.licenses
    }

    /// The address of the terms on which reserved rights can be had.
    pub fn tdm_policy(&self) -> Option<&str> {
        self.tdm_policy.as_deref()
    }

    /// Whether nothing at all is said.
    pub fn is_empty(&self) -> bool {
        self.signals().next().is_none() && self.licenses.is_empty()
    }
}

#[cfg(feature = "page")]
impl serde::Serialize for Usage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let keys = || {
            ["search", "ai_input", "ai_training"]
                .into_iter()
                .zip(Use::ALL)
        };
        let mut map = serializer.serialize_map(None)?;
        for (key, what) in keys() {
            map.serialize_entry(
                key,
                self.allows(what)
                    .map_or("unstated", |allowed| if allowed { "yes" } else { "no" }),
            )?;
        }
        let sources = keys().filter_map(|(key, what)| Some((key, &self.deciding(what)?.source)));
        map.serialize_entry(
            "sources",
            &sources.collect::<std::collections::BTreeMap<_, _>>(),
        )?;
        map.serialize_entry("licenses", &self.licenses)?;
        map.serialize_entry("tdm_policy", &self.tdm_policy)?;
        map.end()
    }
}
