//! Looks for a URL on which the deciding rules of two readings meet a condition.
//!
//! The *witness* of a glob is its most general text: every gap holds one byte that occurs in no
//! pattern. A rule that matches the witness cannot be relying on what is in the gaps, so it matches
//! every text of the glob. In examples, `…` is a gap and `¤` is that unused byte.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;

use doorsign::robots::subject_of;

use super::budget::Budget;
use super::example::candidate_paths;
use super::glob::{self, Symbol};
use super::merge::visit_merges;
use super::model::{GlobCache, Model};
use super::reading::ModelReading;
use super::standing::TopMatches;

/// The steps that are charged for finding the winners of a subject, even if its matches are cached.
const STEPS_PER_SUBJECT: usize = 20;
/// The steps that are charged for asking the matcher, besides one for every two bytes of the subject.
const STEPS_PER_LOOKUP: usize = 8;
/// The steps that are charged for merging two globs, besides those of the merge itself.
const STEPS_PER_PAIR: usize = 8;

/// The position of the deciding rule, if any, on each side.
pub(crate) type Winners = [Option<usize>; 2];

/// A real path that meets the condition, confirmed with the matcher.
pub(crate) struct Found {
    pub path: String,
    pub winners: Winners,
}

/// Compares two readings, which are called side 0 and side 1.
///
/// A search that finds nothing has proved that there is nothing to find, unless
/// [`is_in_doubt`](Self::is_in_doubt) says otherwise afterwards.
pub(crate) struct Search<'a> {
    readings: [ModelReading<'a>; 2],
    budget: &'a Budget,
    /// This byte occurs in no pattern of either side. It fills the gaps of witnesses.
    unused_byte: u8,
    /// Something was skipped, for a reason other than the budget.
    has_doubt: Cell<bool>,
}

/// A glob to try.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    glob: &'a [Symbol],
    /// A rule's own globs have these caches. A merge of two globs is tried only once, and has none.
    witness_cache: Option<SubjectCache<'a>>,
    first_path_cache: Option<SubjectCache<'a>>,
}

/// The place where a model remembers which of its rules match one subject.
#[derive(Clone, Copy)]
struct SubjectCache<'a> {
    /// The cache says nothing about the rules of any other model.
    owner: &'a Model,
    matches: &'a OnceCell<TopMatches>,
}

impl<'a> Candidate<'a> {
    fn uncached(glob: &'a [Symbol]) -> Self {
        Self {
            glob,
            witness_cache: None,
            first_path_cache: None,
        }
    }

    fn cached(glob: &'a [Symbol], owner: &'a Model, cache: &'a GlobCache) -> Self {
        Self {
            glob,
            witness_cache: Some(SubjectCache {
                owner,
                matches: &cache.witness,
            }),
            first_path_cache: Some(SubjectCache {
                owner,
                matches: &cache.first_path,
            }),
        }
    }
}

impl<'a> Search<'a> {
    /// Both readings must be of one dialect.
    pub fn new(readings: [ModelReading<'a>; 2], budget: &'a Budget) -> Self {
        let [first, second] = readings;
        // Patterns in comparable form seldom hold these bytes, and none is special to the matcher.
        let mut rare_bytes = (0x80..=0xFF).chain(0..=b'#');
        let unused_byte =
            rare_bytes.find(|&byte| !first.model.uses_byte(byte) && !second.model.uses_byte(byte));
        let has_doubt =
            unused_byte.is_none() || first.model.is_doubtful || second.model.is_doubtful;
        Self {
            readings,
            budget,
            unused_byte: unused_byte.unwrap_or(0),
            has_doubt: Cell::new(has_doubt),
        }
    }

    /// Whether a search so far may have missed something.
    pub fn is_in_doubt(&self) -> bool {
        self.has_doubt.get() || self.budget.is_spent()
    }

    /// From now on, side 1 does without this rule.
    pub fn leave_out(&mut self, rule: usize) {
        self.readings[1].without = Some(rule);
    }

    /// Whether it is proved that the rule that was [left out](Self::leave_out) changes no verdict.
    pub fn is_never_missed(&self, rule: usize) -> bool {
        // One side is enough here. `against` can miss only a longer regular rule on side 1, but
        // side 0 has that rule too, and there it outranks this one.
        self.against(0, rule, |_| true).is_none() && !self.is_in_doubt()
    }

    /// Whether these winners give opposite verdicts.
    pub fn differ(&self, winners: Winners) -> bool {
        self.readings[0].allows(winners[0]) != self.readings[1].allows(winners[1])
    }

    /// Tries the most general URLs that a rule matches. If it decides any URL at all, it decides one of these.
    pub fn alone(
        &self,
        side: usize,
        rule: usize,
        is_wanted: impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        self.candidates_of(side, rule)
            .find_map(|candidate| self.try_candidate(candidate, &is_wanted))
    }

    /// Finds a URL that a rule decides on its own side, while the other side gives the opposite verdict.
    ///
    /// On the other side, such a URL is decided either by no rule or by a rule of the opposite
    /// verdict, an *opponent*. The search therefore has two stages:
    ///
    /// 1. It tries the rule's own witnesses. That finds the URL if the other side has no winner, or
    ///    has one that matches everything that the rule does.
    /// 2. It merges the rule with each opponent in turn and tries the witnesses of the merges. That
    ///    finds the URLs on which the two rules merely overlap.
    ///
    /// Suppose that side 0 has only `Disallow: /*.pdf`, and that side 1 adds `Allow: /docs/public/`.
    /// On the rule's own witness, `/¤.pdf¤`, both sides disallow, so stage 1 finds nothing. Stage 2
    /// merges the two patterns into `/docs/public/….pdf…`. On that witness the longer Allow wins on
    /// side 1, and the path `/docs/public/x.pdf` confirms it.
    ///
    /// Stage 2 skips pairs of two regular rules (see [`Model::opponents`]). For such a pair only the
    /// search from the longer rule finds the URL, so a caller that wants every difference must ask
    /// about the rules of both sides.
    pub fn against(
        &self,
        side: usize,
        rule: usize,
        is_wanted: impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        let is_wanted = |winners: Winners| {
            winners[side] == Some(rule) && self.differ(winners) && is_wanted(winners)
        };
        if let Some(found) = self.alone(side, rule, is_wanted) {
            return Some(found);
        }
        self.candidates_of(side, rule)
            .find_map(|candidate| self.try_with_opponents(side, rule, candidate, &is_wanted))
    }

    /// Runs stage 2 of [`against`](Self::against) for one of the rule's globs.
    ///
    /// Merging is costly, so opponents that cannot lead to a wanted URL are first ruled out.
    fn try_with_opponents(
        &self,
        side: usize,
        rule: usize,
        candidate: Candidate,
        is_wanted: &impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        let other_side = 1 - side;
        let own_reading = self.readings[side];
        let other_reading = self.readings[other_side];

        // The winners on the glob's witness match every text of the glob. If the rule loses to one
        // of them, it therefore loses everywhere. Likewise, an opponent has to beat the winner on
        // its own side, or be that winner.
        let witness_winners = self.winners_of_witness(candidate)?;
        if witness_winners[side] != Some(rule) {
            return None;
        }
        let rule_to_beat = witness_winners[other_side];

        let own_rule = &own_reading.model.rules[rule];
        let own_start = own_rule.fixed_start();
        let opponents = other_reading.model.opponents(own_rule);
        if !self.budget.spend(opponents.len()) {
            return None;
        }
        for &opponent in opponents {
            if let Some(rule_to_beat) = rule_to_beat
                && opponent != rule_to_beat
                && !other_reading.prefers(opponent, rule_to_beat)
            {
                continue;
            }
            // Where both sides read one model, both have both rules, so each must prefer its own.
            if self.has_one_model()
                && !(own_reading.prefers(rule, opponent) && other_reading.prefers(opponent, rule))
            {
                continue;
            }
            let opponent_rule = &other_reading.model.rules[opponent];
            if !one_starts_the_other(own_start, opponent_rule.fixed_start()) {
                continue;
            }
            for opponent_glob in &opponent_rule.globs {
                if let Some(found) = self.try_merges(candidate.glob, opponent_glob, is_wanted) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Tries each way in which two globs can match one URL.
    fn try_merges(
        &self,
        left: &[Symbol],
        right: &[Symbol],
        is_wanted: &impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        if self.budget.is_spent() {
            return None;
        }
        let mut found = None;
        let outcome = visit_merges(left, right, |glob| {
            found = self.try_candidate(Candidate::uncached(glob), is_wanted);
            if found.is_some() || self.budget.is_spent() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if outcome.gave_up {
            self.has_doubt.set(true);
        }
        self.budget.spend(STEPS_PER_PAIR + outcome.steps);
        found
    }

    /// Tests a glob's witness and, if its winners are wanted, looks for a real path that confirms it.
    fn try_candidate(
        &self,
        candidate: Candidate,
        is_wanted: &impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        if !is_wanted(self.winners_of_witness(candidate)?) {
            return None;
        }

        let dialect = self.readings[0].model.matcher.dialect();
        let mut first_path_cache = candidate.first_path_cache;
        for path in candidate_paths(candidate.glob, dialect) {
            let subject = subject_of(&path, dialect);
            if let Some(winners) = self.winners_of(&subject, first_path_cache.take())
                && is_wanted(winners)
            {
                return Some(Found { path, winners });
            }
        }
        // The witness suggests that there is such a URL, but none was found.
        self.has_doubt.set(true);
        None
    }

    fn candidates_of(
        &self,
        side: usize,
        rule: usize,
    ) -> impl Iterator<Item = Candidate<'a>> + use<'a> {
        let model = self.readings[side].model;
        let rule = &model.rules[rule];
        rule.globs
            .iter()
            .enumerate()
            .map(move |(index, glob)| match rule.glob_caches.get(index) {
                Some(cache) => Candidate::cached(glob, model, cache),
                None => Candidate::uncached(glob),
            })
    }

    fn winners_of_witness(&self, candidate: Candidate) -> Option<Winners> {
        let witness = glob::fill(candidate.glob, &[self.unused_byte]);
        self.winners_of(&witness, candidate.witness_cache)
    }

    /// The deciding rule on each side. Returns `None` if the budget has run out.
    fn winners_of(&self, subject: &[u8], cache: Option<SubjectCache>) -> Option<Winners> {
        if !self.budget.spend(STEPS_PER_SUBJECT) {
            return None;
        }
        let [first, second] = &self.readings;
        let first_matches = self.top_matches(first.model, subject, cache);
        let second_matches = if self.has_one_model() {
            first_matches
        } else {
            self.top_matches(second.model, subject, cache)
        };
        Some([first.winner(first_matches), second.winner(second_matches)])
    }

    fn top_matches(
        &self,
        model: &Model,
        subject: &[u8],
        cache: Option<SubjectCache>,
    ) -> TopMatches {
        match cache {
            Some(cache) if std::ptr::eq(cache.owner, model) => *cache
                .matches
                .get_or_init(|| self.ask_matcher(model, subject)),
            _ => self.ask_matcher(model, subject),
        }
    }

    fn ask_matcher(&self, model: &Model, subject: &[u8]) -> TopMatches {
        let steps = STEPS_PER_LOOKUP + subject.len() / 2;
        self.budget.spend(model.relative_cost * steps);
        model.top_matches(subject)
    }

    fn has_one_model(&self) -> bool {
        std::ptr::eq(self.readings[0].model, self.readings[1].model)
    }
}

/// Whether the shorter text is the start of the longer. If not, no subject starts with both.
fn one_starts_the_other(one: &[u8], other: &[u8]) -> bool {
    one.iter().zip(other).all(|(left, right)| left == right)
}

#[cfg(test)]
mod tests {
    use doorsign::{Agent, Rules};

    use super::*;

    fn model(rules: &str) -> Model {
        Model::new(Rules::parse(
            format!("User-agent: *\n{rules}"),
            &Agent::unnamed(),
        ))
    }

    #[test]
    fn the_documented_example_needs_both_stages() {
        let old = model("Disallow: /*.pdf");
        let new = model("Disallow: /*.pdf\nAllow: /docs/public/");
        let budget = Budget::default();
        let search = Search::new([old.reading(), new.reading()], &budget);
        assert!(
            search
                .alone(0, 0, |winners| search.differ(winners))
                .is_none()
        );

        let found = search.against(0, 0, |_| true).unwrap();
        assert_eq!(found.path, "/docs/public/x.pdf");
        assert_eq!(found.winners, [Some(0), Some(1)]);
        assert!(!search.is_in_doubt());
    }
}
