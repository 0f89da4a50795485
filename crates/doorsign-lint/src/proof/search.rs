//! Looks for a URL on which the deciding rules of two readings meet a condition.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow::{Break, Continue};

use doorsign::Dialect;
use doorsign::robots::{MAX_URL_BYTES, subject_of};

use super::Budget;
use super::glob::{self, GAP, Glob};
use super::model::{Leaders, Model, ModelRule, Reading};

/// The deciding rule of each reading, if any.
pub(crate) type Winners = [Option<usize>; 2];

/// Where a model keeps what it has found out about one of its globs.
type Kept<'a> = Option<(&'a Model, &'a [OnceCell<Leaders>; 2])>;

/// A real path, confirmed with the matcher.
pub(crate) struct Found {
    pub path: String,
    pub winners: Winners,
}

pub(crate) struct Search<'a> {
    readings: [Reading<'a>; 2],
    budget: &'a Budget,
    fresh: u8,
    doubt: Cell<bool>,
}

impl<'a> Search<'a> {
    /// Both readings are of one dialect.
    pub fn new(readings: [Reading<'a>; 2], budget: &'a Budget) -> Self {
        let is_used = |byte: u8| {
            readings
                .iter()
                .any(|reading| reading.model.bytes_used[usize::from(byte)])
        };
        let fresh = (0x80..=0xFF).chain(0..=b'#').find(|&byte| !is_used(byte));
        let doubt = fresh.is_none() || readings.iter().any(|reading| reading.model.is_doubtful);
        Self {
            readings,
            budget,
            fresh: fresh.unwrap_or(0),
            doubt: doubt.into(),
        }
    }

    /// Whether a search so far may have missed something.
    pub fn is_in_doubt(&self) -> bool {
        self.doubt.get() || self.budget.is_spent()
    }

    /// From now on the second reading does without this rule.
    pub fn leave_out(&mut self, rule: usize) {
        self.readings[1].without = Some(rule);
    }

    /// Whether it is proved that leaving the rule out changes no verdict.
    pub fn is_never_missed(&self, rule: usize) -> bool {
        // A longer plain prefix outranks the rule, so the pairs that `against` leaves to the other side cannot matter.
        self.against(0, rule, |_| true).is_none() && !self.is_in_doubt()
    }

    pub fn differ(&self, [one, other]: Winners) -> bool {
        self.readings[0].allows(one) != self.readings[1].allows(other)
    }

    /// Tries the most general URLs that a rule matches. If it decides any URL at all, it decides one of these.
    pub fn alone(
        &self,
        side: usize,
        rule: usize,
        wanted: impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        self.globs(side, rule)
            .find_map(|(glob, kept)| self.attempt(glob, kept, &wanted))
    }

    fn globs(
        &self,
        side: usize,
        rule: usize,
    ) -> impl Iterator<Item = (&'a Glob, Kept<'a>)> + use<'a> {
        let model = self.readings[side].model;
        let ModelRule { globs, leaders, .. } = &model.rules[rule];
        globs
            .iter()
            .enumerate()
            .map(move |(at, glob)| (glob, leaders.get(at).map(|leaders| (model, leaders))))
    }

    /// Finds a URL that a rule decides on its side while the other side's verdict is the opposite.
    ///
    /// If both winners are plain prefixes, only the search from the longer finds the URL, so ask about both sides.
    pub fn against(
        &self,
        side: usize,
        rule: usize,
        wanted: impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        let wanted = |winners: Winners| {
            winners[side] == Some(rule) && self.differ(winners) && wanted(winners)
        };
        let (reading, opposed) = (self.readings[side], self.readings[1 - side]);
        let (own, others) = (&reading.model.rules[rule], opposed.model);
        let head = own.head();
        let with_another = |(glob, kept): (&Glob, Kept)| {
            // What matches the most general string matches all that the glob does, so a winner must beat it.
            let general = self.winners(&glob::fill(glob, &[self.fresh]), kept, 0);
            let to_beat = general.filter(|winners| winners[side] == Some(rule))?[1 - side];
            let pair = |at: usize| {
                let other = &others.rules[at];
                let may_both_win = to_beat
                    .is_none_or(|winner| winner == at || opposed.prefers(at, winner))
                    && (!self.has_one_model()
                        || reading.prefers(rule, at) && opposed.prefers(at, rule))
                    && head.iter().zip(other.head()).all(|(a, b)| a == b);
                may_both_win.then(|| {
                    other
                        .globs
                        .iter()
                        .find_map(|other| self.together(glob, other, &wanted))
                })?
            };
            let opponents = others.opponents(own);
            self.budget
                .spend(opponents.len())
                .then(|| opponents.iter().copied().find_map(pair))?
        };
        self.alone(side, rule, wanted)
            .or_else(|| self.globs(side, rule).find_map(with_another))
    }

    fn has_one_model(&self) -> bool {
        std::ptr::eq(self.readings[0].model, self.readings[1].model)
    }

    fn together(
        &self,
        one: &Glob,
        other: &Glob,
        wanted: &impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        if self.budget.is_spent() {
            return None;
        }
        let mut found = None;
        let (steps, is_complete) = glob::each_merge(one, other, |merged| {
            found = self.attempt(merged, None, wanted);
            if found.is_some() || self.budget.is_spent() {
                Break(())
            } else {
                Continue(())
            }
        });
        self.doubt.set(self.doubt.get() || !is_complete);
        self.budget.spend(steps + 8);
        found
    }

    /// `subject` is a glob's text of this number, counted from its most general one.
    fn winners(&self, subject: &[u8], kept: Kept, number: usize) -> Option<Winners> {
        let leaders = |model: &Model| {
            let look = || {
                self.budget.spend(model.cost * (8 + subject.len() / 2));
                model.leaders(subject)
            };
            let kept = kept
                .filter(|(owner, _)| std::ptr::eq(*owner, model))
                .and_then(|(_, all)| all.get(number));
            kept.map_or_else(look, |kept| *kept.get_or_init(look))
        };
        let [one, other] = self.readings;
        self.budget.spend(20).then(|| {
            let first = leaders(one.model);
            [
                one.winner(first),
                other.winner(if self.has_one_model() {
                    first
                } else {
                    leaders(other.model)
                }),
            ]
        })
    }

    fn attempt(&self, glob: &Glob, kept: Kept, wanted: &impl Fn(Winners) -> bool) -> Option<Found> {
        self.winners(&glob::fill(glob, &[self.fresh]), kept, 0)
            .filter(|&winners| wanted(winners))?;
        let dialect = self.readings[0].model.matcher.dialect();
        let short = glob.strip_suffix(&[GAP]).unwrap_or(glob);
        let fillers = [
            "x", "", "0", "-", "_", "~", "z9q", "!", "/", "?", "x?", "%7F",
        ];
        let texts = fillers
            .iter()
            .flat_map(|filler| [short, glob].map(|glob| glob::fill(glob, filler.as_bytes())));
        let found = texts
            .map(|text| as_path(&text, dialect))
            .filter(|path| path.len() <= MAX_URL_BYTES)
            .zip(1..)
            .find_map(|(path, number)| {
                let winners = self
                    .winners(&subject_of(&path, dialect), kept, number)
                    .filter(|&winners| wanted(winners))?;
                Some(Found { path, winners })
            });
        self.doubt.set(self.doubt.get() || found.is_none());
        found
    }
}

/// The old dialects compare decoded bytes, which have to be escaped again.
fn as_path(subject: &[u8], dialect: Dialect) -> String {
    let is_decoded = |at: usize| {
        dialect.first_match_wins() && subject[at] == b'%' && !subject[at..].starts_with(b"%2F")
    };
    subject.iter().enumerate().fold(
        String::with_capacity(subject.len()),
        |mut path, (at, &byte)| {
            if byte.is_ascii_graphic() && byte != b'#' && !is_decoded(at) {
                path.push(char::from(byte));
            } else {
                path += &format!("%{byte:02X}");
            }
            path
        },
    )
}
