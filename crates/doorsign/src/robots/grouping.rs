//! Which group a record falls in, and which robots a User-agent value names.

use super::dialect::{Reading, Syntax};
use super::key::Key;
use super::scanner::{Scanned, is_space, trim};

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
    /// Before the first group, or not a record in this dialect.
    Outside,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Outside,
    Names,
    NamesInterrupted,
    Rules,
}

#[derive(Default)]
pub(super) struct Grouping(State);

impl Grouping {
    #[inline(always)]
    pub fn place(&mut self, record: &Scanned, reading: &Reading) -> Place {
        if reading.blank_line_ends_group && record.after_blank_line {
            self.0 = State::Outside;
        }
        let (place, state) = match (record.key, self.0) {
            (Key::UserAgent, State::Outside | State::Rules) => (Place::OpensGroup, State::Names),
            (Key::UserAgent, State::NamesInterrupted) => (Place::OpensRun, State::Names),
            (Key::UserAgent, State::Names) => (Place::InRun, State::Names),
            (Key::Malformed, state) | (_, state @ State::Outside) => (Place::Outside, state),
            (Key::Allow, state) if !reading.knows_allow => (Place::Outside, state),
            (Key::Allow | Key::Disallow, _) | (_, State::Rules) => (Place::InGroup, State::Rules),
            _ if reading.any_record_ends_names => (Place::InGroup, State::Rules),
            _ => (Place::InGroup, State::NamesInterrupted),
        };
        self.0 = state;
        place
    }
}

/// The names in a User-agent value, as the dialect cuts them. The default group's is `*`.
pub(super) fn names(value: &[u8], syntax: Syntax) -> impl Iterator<Item = &[u8]> {
    value
        .split(move |&byte| byte == b',' && syntax == Syntax::Repairing)
        .map(move |part| {
            let part = &part[trim(part, 0..part.len(), syntax)];
            match (part, syntax) {
                ([b'*', next, ..], Syntax::Repairing | Syntax::Google) if is_space(*next) => b"*",
                ([b'*'], _) | (_, Syntax::Repairing | Syntax::Strict) => part,
                (_, Syntax::Google) => {
                    &part[..part
                        .iter()
                        .take_while(|byte| byte.is_ascii_alphabetic() || b"_-".contains(byte))
                        .count()]
                }
            }
        })
}

/// Whether one of [`names`] addresses the robot.
#[inline]
pub(super) fn addresses(name: &[u8], robot: &[u8], syntax: Syntax) -> bool {
    match syntax {
        Syntax::Repairing => name
            .split_at_checked(robot.len())
            .is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(robot)
                    && !rest
                        .first()
                        .is_some_and(|next| next.is_ascii_alphanumeric() || b"_-".contains(next))
            }),
        Syntax::Google => name.eq_ignore_ascii_case(robot),
        Syntax::Strict => name
            .windows(robot.len())
            .any(|part| part.eq_ignore_ascii_case(robot)),
    }
}
