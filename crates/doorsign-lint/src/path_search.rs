//! The questions that lints ask about all URLs at once. The `proof` module answers them.
//!
//! A search compares two sets of rules, called *own* and *other*. Rules are identified by their positions in an
//! [`Audience`], and every search starts from one of the own rules.

use crate::audience::Audience;
use crate::proof::{Budget, Found, ModelReading, Search, Winners};

/// The position of the own rules in the pairs that [`Search`] takes and returns.
const OWN: usize = 0;

/// The rule that decides a path in each set. `None` means that no rule matches, so the path is allowed.
#[derive(Clone, Copy)]
pub(crate) struct DecidingRules {
    pub own: Option<usize>,
    pub other: Option<usize>,
}

impl From<Winners> for DecidingRules {
    fn from([own, other]: Winners) -> Self {
        Self { own, other }
    }
}

/// A real path that a search found.
pub(crate) struct ExamplePath {
    pub path: String,
    pub deciding: DecidingRules,
}

impl From<Found> for ExamplePath {
    fn from(found: Found) -> Self {
        Self {
            path: found.path,
            deciding: found.winners.into(),
        }
    }
}

pub(crate) struct PathSearch<'a>(Search<'a>);

impl<'a> PathSearch<'a> {
    /// Searches one audience's rules, which serve as both sets.
    pub fn within(audience: &'a Audience, budget: &'a Budget) -> Self {
        Self::between(audience, audience, budget)
    }

    /// Compares the rules of two audiences.
    pub fn between(own: &'a Audience, other: &'a Audience, budget: &'a Budget) -> Self {
        Self(Search::new(
            [own.model.reading(), other.model.reading()],
            budget,
        ))
    }

    /// Compares an audience's rules with the same rules read by a robot that stops at the first match.
    pub fn against_first_match(audience: &'a Audience, budget: &'a Budget) -> Self {
        let longest_match = audience.model.reading();
        let first_match = ModelReading {
            first_match_wins: true,
            ..longest_match
        };
        Self(Search::new([longest_match, first_match], budget))
    }

    /// Tries the most general paths that `rule` matches, and returns the first that meets the condition.
    pub fn path_matched_by(
        &self,
        rule: usize,
        condition: impl Fn(DecidingRules) -> bool,
    ) -> Option<ExamplePath> {
        let found = self
            .0
            .alone(OWN, rule, |winners| condition(winners.into()))?;
        Some(found.into())
    }

    /// Finds a path that `rule` decides.
    pub fn path_decided_by(&self, rule: usize) -> Option<ExamplePath> {
        self.path_matched_by(rule, |deciding| deciding.own == Some(rule))
    }

    /// Finds a path that `rule` decides and on which the other set gives the opposite verdict.
    pub fn disagreement_decided_by(&self, rule: usize) -> Option<ExamplePath> {
        let found = self.0.against(OWN, rule, |_| true)?;
        Some(found.into())
    }

    /// Whether these deciding rules give opposite verdicts.
    pub fn verdicts_differ(&self, deciding: DecidingRules) -> bool {
        self.0.differ([deciding.own, deciding.other])
    }

    /// Removes `rule` from the other set, and puts back the rule that was removed before.
    pub fn remove_from_other(&mut self, rule: usize) {
        self.0.leave_out(rule);
    }

    /// Whether it is proved that removing `rule` from the other set changed no verdict.
    pub fn is_removal_harmless(&self, rule: usize) -> bool {
        self.0.is_never_missed(rule)
    }

    /// Whether a search so far may have missed a path, in which case finding none proves nothing.
    pub fn is_in_doubt(&self) -> bool {
        self.0.is_in_doubt()
    }
}
