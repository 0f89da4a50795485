//! The values of robots meta tags and X-Robots-Tag.

use std::fmt;
use std::time::Duration;

use crate::Agent;
use crate::agent::Catalogue;
use crate::date::{Date, Timestamp};
use crate::records::{Noindex, parse_period};

/// What a directive asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// `all`, the default.
    All,
    /// `index`, the default.
    Index,
    /// `follow`, the default.
    Follow,
    /// Keep the page out of results.
    NoIndex,
    /// Do not follow its links.
    NoFollow,
    /// `noindex, nofollow`.
    None,
    /// Show no stored copy.
    NoArchive,
    /// Bing's form of `noarchive`.
    NoCache,
    /// Show no excerpt.
    NoSnippet,
    /// The longest excerpt in characters. `None` is no limit.
    MaxSnippet(Option<u32>),
    /// The largest thumbnail.
    MaxImagePreview(ImagePreview),
    /// The longest video preview in seconds. `None` is no limit.
    MaxVideoPreview(Option<u32>),
    /// Do not index its images.
    NoImageIndex,
    /// Offer no translation.
    NoTranslate,
    /// In spite of `noindex`, index it as part of a page that embeds it.
    IndexIfEmbedded,
    /// Drop it from results after this moment.
    UnavailableAfter(Timestamp),
    /// Do not fetch it again sooner than this.
    RevisitAfter(Duration),
    /// Do not train AI on it.
    NoAi,
    /// Do not train AI on its images.
    NoImageAi,
    /// A value that some engine knows or knew, such as `noodp`, and that restricts nothing here.
    Other,
    /// A known name whose argument makes no sense. It is void.
    Invalid,
    /// A word that no engine is known to read.
    Unknown,
}

/// The size of a thumbnail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImagePreview {
    /// No thumbnail.
    None,
    /// The engine's usual size.
    Standard,
    /// Up to the width of the screen.
    Large,
}

/// Where a directive or a link was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignSource {
    /// A response header.
    Header,
    /// An element of the page.
    Markup,
    /// This line of robots.txt.
    RobotsTxt(u32),
}

/// One directive, with where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directive {
    /// What it asks.
    pub rule: Rule,
    /// Its words as written.
    pub text: String,
    /// The robot that it is for, if not all.
    pub agent: Option<String>,
    /// Where it was found.
    pub source: SignSource,
}

impl Directive {
    /// Reads the content of a meta tag or a header, for all robots or for one.
    pub fn parse_all(text: &str, agent: Option<&str>, source: SignSource) -> Vec<Self> {
        let mut directives = Vec::new();
        parse_list(text, agent, source, &mut directives);
        directives
    }

    /// robots.txt's Noindex, as a directive for the robot whose group has it.
    pub(crate) fn of_noindex_record(record: &Noindex, agent: &Agent) -> Self {
        Self {
            rule: Rule::NoIndex,
            text: format!(
                "Noindex: {}",
                String::from_utf8_lossy(record.pattern.text())
            ),
            agent: Some(agent.name().to_owned()),
            source: SignSource::RobotsTxt(record.line),
        }
    }

    /// Whether it is for all robots, for this one, or for one of the same operator that this one falls back to.
    pub fn binds(&self, agent: &Agent) -> bool {
        let Some(name) = &self.agent else { return true };
        let operator = |name| {
            Catalogue::builtin()
                .find(name)
                .and_then(|robot| robot.operator.as_ref())
        };
        name.eq_ignore_ascii_case(agent.name())
            || agent.names().any(|own| {
                own.eq_ignore_ascii_case(name) && operator(own) == operator(agent.name())
            })
    }

    /// Why the directive will not do what it seems to for this robot, if so.
    pub fn caveat(&self, agent: &Agent) -> Option<String> {
        match self.rule {
            Rule::Unknown => Some(format!("{self} is not a known directive")),
            Rule::Invalid => Some(format!(
                "{self} has a value that makes no sense, so it is void"
            )),
            _ => self
                .is_ignored_by(agent)
                .then(|| format!("{agent} is known to ignore {self}")),
        }
    }

    /// Whether the catalogue says that the robot pays it no heed.
    pub fn is_ignored_by(&self, agent: &Agent) -> bool {
        agent.robot().is_some_and(|robot| match self.source {
            SignSource::RobotsTxt(_) => robot.ignores_record(crate::robots::Key::Noindex),
            SignSource::Header if robot.ignores("x-robots-tag") => true,
            _ => robot.ignores(&self.text) || robot.ignores_default && self.agent.is_none(),
        })
    }
}

impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.source, &self.agent) {
            (SignSource::RobotsTxt(line), _) => write!(f, "robots.txt line {line}"),
            (SignSource::Markup, agent) => {
                write!(f, "meta {}", agent.as_deref().unwrap_or("robots"))
            }
            (SignSource::Header, Some(agent)) => write!(f, "X-Robots-Tag for {agent}"),
            (SignSource::Header, None) => f.write_str("X-Robots-Tag"),
        }?;
        write!(f, ": {}", self.text)
    }
}

fn bare_rule(word: &str) -> Option<Rule> {
    Some(match word.to_ascii_lowercase().as_str() {
        "all" => Rule::All,
        "index" => Rule::Index,
        "follow" => Rule::Follow,
        "noindex" => Rule::NoIndex,
        "nofollow" => Rule::NoFollow,
        "none" => Rule::None,
        "noarchive" => Rule::NoArchive,
        "nocache" => Rule::NoCache,
        "nosnippet" => Rule::NoSnippet,
        "noimageindex" => Rule::NoImageIndex,
        "notranslate" => Rule::NoTranslate,
        "indexifembedded" => Rule::IndexIfEmbedded,
        "noai" => Rule::NoAi,
        "noimageai" => Rule::NoImageAi,
        "archive" | "noodp" | "noydir" | "noyaca" | "nositelinkssearchbox" | "nopagereadaloud" => {
            Rule::Other
        }
        _ => return None,
    })
}

fn argument_reader(word: &str) -> Option<fn(&str) -> Option<Rule>> {
    fn limit(text: &str) -> Option<Option<u32>> {
        if text == "-1" {
            Some(None)
        } else {
            text.parse().ok().map(Some)
        }
    }
    Some(match word.to_ascii_lowercase().as_str() {
        "max-snippet" => |text| limit(text).map(Rule::MaxSnippet),
        "max-video-preview" => |text| limit(text).map(Rule::MaxVideoPreview),
        "max-image-preview" => |text| {
            let sizes = [
                ("none", ImagePreview::None),
                ("standard", ImagePreview::Standard),
                ("large", ImagePreview::Large),
            ];
            sizes
                .into_iter()
                .find(|(name, _)| text.eq_ignore_ascii_case(name))
                .map(|(_, size)| Rule::MaxImagePreview(size))
        },
        "unavailable_after" | "unavailable-after" => {
            |text| Date::parse(text).map(|date| Rule::UnavailableAfter(date.timestamp()))
        }
        "revisit-after" => |text| parse_period(text).map(Rule::RevisitAfter),
        _ => return None,
    })
}

fn is_known(word: &str) -> bool {
    bare_rule(word).is_some() || argument_reader(word).is_some()
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';') || c.is_whitespace()
}

fn first_word(text: &str) -> &str {
    &text[..text
        .find(|c| is_separator(c) || c == ':')
        .unwrap_or(text.len())]
}

/// A date may hold commas and blanks, so the argument is the longest run of words that makes sense.
fn argument(text: &str, read: fn(&str) -> Option<Rule>) -> (usize, Rule) {
    const MOST_WORDS: usize = 8;
    let (mut ends, mut rest) = (Vec::new(), text);
    while ends.len() < MOST_WORDS
        && !rest.is_empty()
        && (ends.is_empty() || !is_known(first_word(rest)))
    {
        rest = &rest[rest.find(is_separator).unwrap_or(rest.len())..];
        ends.push(text.len() - rest.len());
        rest = rest.trim_start_matches(is_separator);
    }
    let valid = ends
        .iter()
        .rev()
        .find_map(|&end| Some((end, read(&text[..end])?)));
    let before_comma = ends
        .iter()
        .copied()
        .take_while(|&end| !text[..end].contains([',', ';']))
        .last();
    valid.unwrap_or((before_comma.unwrap_or(0), Rule::Invalid))
}

/// Reads a list of directives. In a header, `name:` before a known rule addresses that robot until the next name.
pub(super) fn parse_list<'a>(
    mut rest: &'a str,
    mut agent: Option<&'a str>,
    source: SignSource,
    out: &mut Vec<Directive>,
) {
    // No honest page comes near this, and it bounds the memory that a hostile one can take.
    const MOST_KEPT: usize = 1000;
    loop {
        rest = rest.trim_start_matches(is_separator);
        if rest.is_empty() {
            return;
        }
        let word = first_word(rest);
        let after_colon = rest[word.len()..]
            .trim_start()
            .strip_prefix(':')
            .map(str::trim_start);
        let (length, rule) = match (after_colon, argument_reader(word)) {
            (Some(after), Some(read)) => {
                let (length, rule) = argument(after, read);
                (rest.len() - after.len() + length, rule)
            }
            (Some(after), None)
                if source == SignSource::Header
                    && is_known(first_word(after))
                    && !is_known(word) =>
            {
                (agent, rest) = (
                    Some(word).filter(|name| !["*", "", "robots"].contains(name)),
                    after,
                );
                continue;
            }
            (Some(after), None) if !is_known(first_word(after)) => {
                let length =
                    rest.len() - after.len() + after.find(is_separator).unwrap_or(after.len());
                (length, bare_rule(word).unwrap_or(Rule::Unknown))
            }
            (None, Some(_)) => (word.len(), Rule::Invalid),
            _ => (word.len().max(1), bare_rule(word).unwrap_or(Rule::Unknown)),
        };
        let (text, after) = rest.split_at(length);
        let directive = || Directive {
            rule,
            text: text.to_owned(),
            agent: agent.map(str::to_owned),
            source,
        };
        let restricts = !matches!(rule, Rule::Unknown | Rule::Invalid);
        let is_new = || {
            !out[MOST_KEPT..]
                .iter()
                .any(|kept| kept.rule == rule && kept.agent.as_deref() == agent)
        };
        if text != ":"
            && (out.len() < MOST_KEPT || restricts && out.len() < 2 * MOST_KEPT && is_new())
        {
            out.push(directive());
        }
        rest = after;
    }
}
