//! Looks for a URL on which the deciding rules of two readings meet a condition.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use doorsign::Dialect;
use doorsign::robots::{MAX_URL_BYTES, subject_of};

use super::Budget;
use super::glob::{self, GAP, Glob};
use super::model::{ModelRule, Reading};

/// The deciding rule of each reading, if any.
pub(crate) type Winners = [Option<usize>; 2];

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
        let is_used = |byte: u8| readings.iter().any(|reading| reading.model.bytes_used[usize::from(byte)]);
        let fresh = (0x80..=0xFF).chain(0..=b'#').find(|&byte| !is_used(byte));
        let doubt = fresh.is_none() || readings.iter().any(|reading| reading.model.is_doubtful);
        Self { readings, budget, fresh: fresh.unwrap_or(0), doubt: doubt.into() }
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
    pub fn alone(&self, side: usize, rule: usize, wanted: impl Fn(Winners) -> bool) -> Option<Found> {
        self.readings[side].model.rules[rule].globs.iter().find_map(|glob| self.attempt(glob, &wanted))
    }

    /// Finds a URL that a rule decides on its side while the other side's verdict is the opposite.
    ///
    /// If both winners are plain prefixes, only the search from the longer finds the URL, so ask about both sides.
    pub fn against(&self, side: usize, rule: usize, wanted: impl Fn(Winners) -> bool) -> Option<Found> {
        let wanted =
            |winners: Winners| winners[side] == Some(rule) && self.differ(winners) && wanted(winners);
        self.alone(side, rule, wanted).or_else(|| {
            let (own, others) = (&self.readings[side].model.rules[rule], self.readings[1 - side].model);
            let pair = |other: &ModelRule| {
                (other.allow != own.allow).then(|| self.together(own, other, &wanted)).flatten()
            };
            if own.is_starred || own.globs.len() > 1 {
                self.budget.spend(others.rules.len()).then(|| others.rules.iter().find_map(pair))?
            } else {
                self.budget
                    .spend(others.irregular.len())
                    .then(|| others.irregular.iter().find_map(|&at| pair(&others.rules[at])))?
            }
        })
    }

    fn together(
        &self,
        one: &ModelRule,
        other: &ModelRule,
        wanted: &impl Fn(Winners) -> bool,
    ) -> Option<Found> {
        if !one.head().iter().zip(other.head()).all(|(a, b)| a == b) {
            return None;
        }
        let mut found = None;
        for (one, other) in one.globs.iter().flat_map(|one| other.globs.iter().map(move |other| (one, other)))
        {
            let visit = |merged: &Glob| -> ControlFlow<()> {
                found = self.attempt(merged, wanted);
                if found.is_some() || self.budget.is_spent() { Break(()) } else { Continue(()) }
            };
            let (steps, is_complete) = glob::each_merge(one, other, visit);
            self.doubt.set(self.doubt.get() || !is_complete);
            if found.is_some() || !self.budget.spend(steps + 8) {
                break;
            }
        }
        found
    }

    fn winners(&self, subject: &[u8]) -> Option<Winners> {
        let cost: usize = self.readings.iter().map(|reading| reading.model.cost).sum();
        self.budget
            .spend(20 + cost * (8 + subject.len() / 2))
            .then(|| self.readings.map(|reading| reading.winner(subject)))
    }

    fn attempt(&self, glob: &Glob, wanted: &impl Fn(Winners) -> bool) -> Option<Found> {
        self.winners(&glob::fill(glob, &[self.fresh])).filter(|&winners| wanted(winners))?;
        let dialect = self.readings[0].model.matcher.dialect();
        let short = glob.strip_suffix(&[GAP]).unwrap_or(glob);
        let fillers = ["x", "", "0", "-", "_", "~", "z9q", "!", "/", "?", "x?", "%7F"];
        let texts =
            fillers.iter().flat_map(|filler| [short, glob].map(|glob| glob::fill(glob, filler.as_bytes())));
        let found = texts
            .map(|text| as_path(&text, dialect))
            .filter(|path| path.len() <= MAX_URL_BYTES)
            .find_map(|path| {
                let winners = self.winners(&subject_of(&path, dialect)).filter(|&winners| wanted(winners))?;
                Some(Found { path, winners })
            });
        self.doubt.set(self.doubt.get() || found.is_none());
        found
    }
}

/// The old dialects compare decoded bytes, which have to be escaped again.
fn as_path(subject: &[u8], dialect: Dialect) -> String {
    let is_decoded =
        |at: usize| dialect.first_match_wins() && subject[at] == b'%' && !subject[at..].starts_with(b"%2F");
    subject.iter().enumerate().fold(String::with_capacity(subject.len()), |mut path, (at, &byte)| {
        if byte.is_ascii_graphic() && byte != b'#' && !is_decoded(at) {
            path.push(char::from(byte));
        } else {
            path += &format!("%{byte:02X}");
        }
        path
    })
}
