//! Which group a record falls in, and which robots a User-agent value names.
//!
//! A *run* is a stretch of User-agent lines with no other record between them. A group usually has
//! one run, but only a rule closes its list of names, so it can have more:
//!
//! ```text
//! Sitemap: /map.xml    Outside
//! User-agent: a        OpensGroup
//! User-agent: b        InRun
//! Crawl-delay: 5       InGroup       binds the run above it: a and b
//! User-agent: c        OpensRun
//! Disallow: /          InGroup       binds the whole group: a, b and c
//! User-agent: d        OpensGroup
//! ```

use super::dialect::{DialectSpec, Syntax};
use super::key::Key;
use super::scanner::{ScannedRecord, is_space, trim};
use crate::agent::is_name_byte;

/// A record's place among the groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// A User-agent line that starts a group.
    OpensGroup,
    /// A User-agent line that joins the group after some other record, such as a Crawl-delay.
    OpensRun,
    /// A User-agent line directly after another.
    InRun,
    /// Any other record in a group.
    InGroup,
    /// A record that no group holds, or text that is not a record in this dialect.
    Outside,
}

/// What the records so far mean for the next one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// No group is open.
    #[default]
    Outside,
    /// The last record was a User-agent line.
    InRun,
    /// A record has ended the run, but more names may still join the group.
    BetweenRuns,
    /// The group's names are complete, so the next User-agent line starts a new group.
    NamesClosed,
}

/// Follows the groups of a file, record by record.
#[derive(Default)]
pub(super) struct Grouping {
    state: State,
}

impl Grouping {
    /// Places the next record. It must be called for every record, in order.
    #[inline(always)]
    pub fn place(&mut self, record: &ScannedRecord, spec: &DialectSpec) -> Place {
        if spec.blank_line_ends_group && record.after_blank_line {
            self.state = State::Outside;
        }
        if record.key == Key::UserAgent {
            return self.place_user_agent();
        }

        let is_ignored =
            record.key == Key::Malformed || (record.key == Key::Allow && !spec.knows_allow);
        if is_ignored || self.state == State::Outside {
            return Place::Outside;
        }
        if record.key.is_rule() || spec.any_record_closes_names {
            self.state = State::NamesClosed;
        } else if self.state == State::InRun {
            self.state = State::BetweenRuns;
        }
        Place::InGroup
    }

    #[inline(always)]
    fn place_user_agent(&mut self) -> Place {
        let place = match self.state {
            State::Outside | State::NamesClosed => Place::OpensGroup,
            State::BetweenRuns => Place::OpensRun,
            State::InRun => Place::InRun,
        };
        self.state = State::InRun;
        place
    }
}

/// The names in a User-agent value, as the dialect cuts them. The default group's name is `*`.
pub(super) fn names_in(value: &[u8], syntax: Syntax) -> impl Iterator<Item = &[u8]> {
    let splits_at_commas = syntax == Syntax::Repairing;
    value
        .split(move |&byte| splits_at_commas && byte == b',')
        .map(move |part| name_in(part, syntax))
}

#[inline]
fn name_in(part: &[u8], syntax: Syntax) -> &[u8] {
    let part = &part[trim(part, 0..part.len(), syntax)];
    let first_word_is_star = match part {
        [b'*'] => true,
        [b'*', next, ..] => is_space(*next),
        _ => false,
    };
    match syntax {
        Syntax::Repairing | Syntax::Google if first_word_is_star => b"*",
        Syntax::Repairing | Syntax::Strict => part,
        Syntax::Google => google_product_token(part),
    }
}

/// Google ends a name at the first character outside `A-Za-z_-`, so it reads `MJ12bot` as `MJ`.
fn google_product_token(part: &[u8]) -> &[u8] {
    let length = part
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'-'))
        .count();
    &part[..length]
}

/// Whether a name from [`names_in`] addresses the robot. Case never matters.
#[inline]
pub(super) fn addresses(name: &[u8], robot: &[u8], syntax: Syntax) -> bool {
    match syntax {
        Syntax::Repairing => starts_with_whole_name(name, robot),
        Syntax::Google => name.eq_ignore_ascii_case(robot),
        Syntax::Strict => name
            .windows(robot.len())
            .any(|part| part.eq_ignore_ascii_case(robot)),
    }
}

/// `Slurp/2.0` starts with the whole name `Slurp`, but `Googlebot-News` does not with `Googlebot`.
#[inline]
fn starts_with_whole_name(name: &[u8], robot: &[u8]) -> bool {
    let Some((start, rest)) = name.split_at_checked(robot.len()) else {
        return false;
    };
    start.eq_ignore_ascii_case(robot) && !rest.first().is_some_and(|&next| is_name_byte(next))
}
