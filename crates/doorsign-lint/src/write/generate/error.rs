//! The ways in which a policy can be invalid.

use doorsign::agent::RobotListError;
use doorsign::usage::UnknownUse;

/// Why no robots.txt can be written from a [`Policy`](crate::Policy).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// A value under `allow` or `disallow` is not a path.
    #[error("{0:?} is not a path; give one line that starts with / or *")]
    InvalidPath(String),
    /// A value under `allow` or `disallow` is a list of paths.
    #[error("{0:?} contains several paths; give each one separately")]
    SeveralPaths(String),
    /// The same path is under both `allow` and `disallow`.
    #[error("{0} is both allowed and disallowed; remove one of the two")]
    AllowedAndDisallowed(String),
    /// A delay is negative, not a number, or absurdly long.
    #[error("the delay {0} is out of range; give a number of seconds, such as 2 or 0.5")]
    InvalidDelay(f64),
    /// A list of robots has an unknown purpose, or is empty.
    #[error(transparent)]
    InvalidAgent(#[from] RobotListError),
    /// A robot's name could not be written on a User-agent line.
    #[error("{0:?} is not a robot's name; give its product token, such as GPTBot")]
    InvalidRobotName(String),
    /// `*` is under `refuse`.
    #[error("* cannot be refused; to block all robots, disallow /")]
    DefaultRefused,
    /// A group has no `agents`.
    #[error("a group names no robots; list them under `agents`")]
    GroupWithoutAgents,
    /// `*` is among a group's `agents`.
    #[error("* cannot have a group; put the rules for all robots at the top of the policy")]
    GroupForDefault,
    /// A robot is named both under `refuse` and in a group.
    #[error("{0} is refused and also has a group; remove it from one of the two")]
    GroupForRefusedRobot(String),
    /// A signal names an unknown use.
    #[error(transparent)]
    UnknownUse(#[from] UnknownUse),
    /// A signal says neither yes nor no.
    #[error("the signal {0:?} has no answer; end it with =yes or =no")]
    SignalWithoutAnswer(String),
    /// A sitemap or a licence is not given as an http or https URL.
    #[error("the {key} {url:?} is not an absolute URL; give it in full, starting with https://")]
    InvalidUrl {
        /// The key of the record that the URL was meant for.
        key: &'static str,
        /// The text that was given.
        url: String,
        /// Why the text could not be parsed, if it could not.
        source: Option<url::ParseError>,
    },
}
