//! An answer, with what decided it.

use std::fmt;

use super::dialect::Dialect;

/// Whether a URL may be fetched, and why.
///
/// ```
/// use doorsign::{Agent, GroupKind, Rules};
/// let verdict = Rules::parse("User-agent: *\nDisallow: /a", &Agent::new("ExampleBot")).check("/a");
/// assert_eq!((verdict.allowed, verdict.line, verdict.group), (false, Some(2), GroupKind::Default));
/// assert_eq!(verdict.to_string(), "line 2: Disallow: /a (in the group for *)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the robot may fetch the URL.
    pub allowed: bool,
    /// The kind of thing that decided.
    pub reason: Reason,
    /// The deciding line, counted from 1, if a rule decided.
    pub line: Option<u32>,
    /// The deciding rule, such as `Disallow: /private/`, with its value as written.
    pub rule: Option<String>,
    /// Whether the robot was named, or fell under `*`.
    pub group: GroupKind,
    /// The dialect in which the file was read.
    pub dialect: Dialect,
    /// The file was longer than the dialect reads, so later rules did not count.
    pub cut: bool,
}

impl Verdict {
    /// A verdict that no rule decided, as when robots.txt could not be fetched.
    ///
    /// ```
    /// use doorsign::{Dialect, Reason, Verdict};
    /// assert!(!Verdict::without_rules(Reason::Unreachable, Dialect::Standard).allowed);
    /// ```
    pub fn without_rules(reason: Reason, dialect: Dialect) -> Self {
        Self {
            allowed: reason.allows(),
            reason,
            line: None,
            rule: None,
            group: GroupKind::None,
            dialect,
            cut: false,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.rule) {
            (Some(line), Some(rule)) => write!(f, "line {line}: {rule}")?,
            _ => write!(f, "{}", self.reason)?,
        }
        let rules_were_searched = matches!(
            self.reason,
            Reason::AllowRule | Reason::DisallowRule | Reason::NoMatch
        );
        if rules_were_searched {
            let group = match self.group {
                GroupKind::Named => " (in the robot's own group)",
                GroupKind::Fallback => " (in the group of a name that the robot falls back to)",
                GroupKind::Default | GroupKind::None => " (in the group for *)",
            };
            f.write_str(group)?;
        }
        if self.cut {
            let limit = match self.dialect {
                Dialect::Google => "Google's limit of 500 KiB",
                _ => "the limit of 4 MiB",
            };
            write!(f, "; the file was cut at {limit}")?;
        }
        Ok(())
    }
}

/// Which groups of the file bind a robot.
///
/// ```
/// use doorsign::{Agent, GroupKind, Rules};
/// let rules = Rules::parse("User-agent: Googlebot\nDisallow: /", &Agent::new("Googlebot-Image"));
/// assert_eq!(rules.group(), GroupKind::Fallback);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(into = "&str"))]
pub enum GroupKind {
    /// The groups that name the robot.
    Named,
    /// The groups of a name that the robot falls back to, as Googlebot-Image does to Googlebot.
    Fallback,
    /// The groups for `*`.
    Default,
    /// No group binds the robot.
    None,
}

impl GroupKind {
    /// The name used in JSON and CSV.
    ///
    /// ```
    /// assert_eq!(doorsign::GroupKind::Default.name(), "default");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Named => "named",
            Self::Fallback => "fallback",
            Self::Default => "default",
            Self::None => "none",
        }
    }
}

/// The kind of thing that decided a [`Verdict`].
///
/// ```
/// use doorsign::{Agent, Reason, Rules};
/// assert_eq!(Rules::parse("", &Agent::new("ExampleBot")).check("/a").reason, Reason::NoGroup);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(into = "&str"))]
#[non_exhaustive]
pub enum Reason {
    /// An Allow rule decided.
    AllowRule,
    /// A Disallow rule decided.
    DisallowRule,
    /// No rule of the robot's groups matches.
    NoMatch,
    /// No group binds the robot.
    NoGroup,
    /// The URL is `/robots.txt`.
    RobotsTxtItself,
    /// The URL is longer than 16 KiB.
    UrlTooLong,
    /// The text is not a URL that can be fetched.
    InvalidUrl,
    /// The site answered the request for robots.txt with a 4xx status.
    NoRobotsTxt,
    /// The site answered that request with 401 or 403, and the dialect is `1996`.
    SiteClosed,
    /// robots.txt could not be fetched.
    Unreachable,
    /// The address is not public, and the caller did not name it.
    PrivateAddress,
    /// No robots.txt was captured for the origin.
    NoCapture,
    /// The URL may be fetched, but an AI-use signal refuses the use that was asked about.
    UseRefused,
}

impl Reason {
    /// Whether the URL may be fetched for this reason.
    ///
    /// ```
    /// assert!(doorsign::Reason::NoRobotsTxt.allows());
    /// ```
    pub fn allows(self) -> bool {
        match self {
            Self::AllowRule
            | Self::NoMatch
            | Self::NoGroup
            | Self::RobotsTxtItself
            | Self::NoRobotsTxt => true,
            Self::DisallowRule
            | Self::UrlTooLong
            | Self::InvalidUrl
            | Self::SiteClosed
            | Self::Unreachable
            | Self::PrivateAddress
            | Self::NoCapture
            | Self::UseRefused => false,
        }
    }

    /// The stable name used in JSON and CSV. `Display` gives a phrase for people.
    ///
    /// ```
    /// assert_eq!(doorsign::Reason::NoMatch.name(), "no-match");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::AllowRule => "allow-rule",
            Self::DisallowRule => "disallow-rule",
            Self::NoMatch => "no-match",
            Self::NoGroup => "no-group",
            Self::RobotsTxtItself => "robots-txt-itself",
            Self::UrlTooLong => "url-too-long",
            Self::InvalidUrl => "invalid-url",
            Self::NoRobotsTxt => "no-robots-txt",
            Self::SiteClosed => "site-closed",
            Self::Unreachable => "unreachable",
            Self::PrivateAddress => "private-address",
            Self::NoCapture => "no-capture",
            Self::UseRefused => "use-refused",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = match self {
            Self::AllowRule => "an Allow rule matches",
            Self::DisallowRule => "a Disallow rule matches",
            Self::NoMatch => "no rule matches",
            Self::NoGroup => "no group applies to the robot",
            Self::RobotsTxtItself => "robots.txt itself is always allowed",
            Self::UrlTooLong => "the URL is longer than the limit of 16 KiB",
            Self::InvalidUrl => "not an http or https URL",
            Self::NoRobotsTxt => "the site has no robots.txt",
            Self::SiteClosed => "robots.txt is forbidden, which closes the site",
            Self::Unreachable => "robots.txt is unreachable, so nothing may be fetched",
            Self::PrivateAddress => "the address is not public",
            Self::NoCapture => "no robots.txt was captured for the origin",
            Self::UseRefused => "an AI-use signal says no",
        };
        f.write_str(phrase)
    }
}

impl From<GroupKind> for &'static str {
    fn from(group: GroupKind) -> Self {
        group.name()
    }
}

impl From<Reason> for &'static str {
    fn from(reason: Reason) -> Self {
        reason.name()
    }
}
