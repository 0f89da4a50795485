//! The ways in which one set of rules can be read.

use super::model::Model;
use super::standing::{Standing, TopMatches};

/// A [`Model`] together with a way to pick its deciding rule. Rules are named by their positions.
///
/// A search compares two readings. They may be of two models, such as an old and a new file, or of
/// one model that is read in two ways.
#[derive(Clone, Copy)]
pub(crate) struct ModelReading<'a> {
    pub model: &'a Model,
    /// The first matching rule decides, rather than the longest.
    pub first_match_wins: bool,
    /// This rule is treated as if it had been removed from the file.
    pub without: Option<usize>,
}

impl ModelReading<'_> {
    /// Whether `rule` decides a URL that both it and `other` match.
    pub(super) fn prefers(&self, rule: usize, other: usize) -> bool {
        self.standing(rule) > self.standing(other)
    }

    fn standing(&self, rule: usize) -> Standing {
        if self.without == Some(rule) {
            Standing::NONE
        } else if self.first_match_wins {
            Standing::by_position(rule)
        } else {
            self.model.standing_by_rank(rule)
        }
    }

    /// The rule that decides among these matches, if there is any.
    pub(super) fn winner(&self, matches: TopMatches) -> Option<usize> {
        let top = if self.first_match_wins {
            matches.first
        } else {
            matches.longest
        };
        let best = top.best.rule();
        if best == self.without {
            top.second.rule()
        } else {
            best
        }
    }

    /// Whether a URL that has this winner may be fetched. One that no rule matches may.
    pub fn allows(&self, winner: Option<usize>) -> bool {
        match winner {
            Some(rule) => self.model.rules[rule].allow,
            None => true,
        }
    }
}
