//! The Allow and Disallow rules that bind one robot, in one allocation, and the search for the one that decides.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::index::Index;
use super::pattern::Shape;
use super::subject::Subject;
use crate::window::{self, HEAD_BYTES, Head};

/// Building the index costs about as much as this many answers without it.
const INDEX_FROM_ANSWERS: u8 = 2;

const FLAG_BITS: u32 = 3;
const ALLOW: u8 = 4;

/// A rule before packing. Its pattern runs from where the one before ends.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    end_and_flags: u32,
    line: u32,
}

impl Entry {
    #[inline(always)]
    pub fn new(end: usize, shape: Shape, allow: bool, line: u32) -> Self {
        Self {
            end_and_flags: (end as u32) << FLAG_BITS
                | u32::from(shape.0 | (u8::from(allow) * ALLOW)),
            line,
        }
    }
}

/// The values that differ from their patterns, by rule number.
pub(super) type Written = Vec<(u32, Box<[u8]>)>;

#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub text: &'a [u8],
    /// Past the text's end, anything may stand in it.
    pub head: Head,
    pub shape: Shape,
    pub allow: bool,
    pub line: u32,
}

#[derive(Debug, Default)]
pub(super) struct RuleSet {
    /// The patterns; then an empty entry and one for each rule; then room to load a word or a head.
    /// An entry takes no more bytes than this file's offsets and line numbers need, usually three or four.
    bytes: Box<[u8]>,
    text_length: u32,
    count: u32,
    entry_bytes: u8,
    line_shift: u8,
    answers: AtomicU8,
    written: Option<Box<Written>>,
    index: OnceLock<Index>,
}

impl Clone for RuleSet {
    fn clone(&self) -> Self {
        let (bytes, written) = (self.bytes.clone(), self.written.clone());
        Self {
            bytes,
            written,
            answers: AtomicU8::new(0),
            index: OnceLock::new(),
            ..*self
        }
    }
}

/// The index and the count of answers only speed up matching, so they take no part.
impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count
            && self.text_length == other.text_length
            && self.line_shift == other.line_shift
            && self.entry_bytes == other.entry_bytes
            && self.bytes == other.bytes
            && self.written == other.written
    }
}

impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

/// A matching rule's claim to decide. The greatest wins, and zero is no match.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim(u64);

impl Claim {
    #[inline(always)]
    fn new(number: usize, rule: &Stored, longest_wins: bool) -> Self {
        let length = rule.text.len() as u64 * 2 + u64::from(rule.allow);
        let rank = if longest_wins { length } else { 1 };
        Self(rank << 33 | u64::from(!(number as u32)) << 1 | u64::from(!rule.allow))
    }

    #[inline(always)]
    pub fn allows(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn rule_number(self) -> Option<usize> {
        (self.0 != 0).then_some(!((self.0 >> 1) as u32) as usize)
    }
}

impl RuleSet {
    #[inline]
    pub fn new(mut bytes: Vec<u8>, entries: &[Entry], written: Written) -> Self {
        let Some(last) = entries.last() else {
            return Self::default();
        };
        let (text_length, line_shift) = (bytes.len(), last.end_and_flags.ilog2() + 1);
        let entry_bytes = (line_shift + last.line.ilog2() + 1).div_ceil(8) as usize;
        bytes.resize(
            text_length + (entries.len() * entry_bytes + 8).max(HEAD_BYTES),
            0,
        );
        for (number, entry) in entries.iter().enumerate() {
            let packed = u64::from(entry.line) << line_shift | u64::from(entry.end_and_flags);
            bytes[text_length + (number + 1) * entry_bytes..][..8]
                .copy_from_slice(&packed.to_le_bytes());
        }
        Self {
            bytes: bytes.into(),
            text_length: text_length as u32,
            count: entries.len() as u32,
            entry_bytes: entry_bytes as u8,
            line_shift: line_shift as u8,
            written: (!written.is_empty()).then(|| Box::new(written)),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count as usize
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        window::word(&self.bytes, at)
    }

    #[inline(always)]
    fn end_of(&self, entry: u64) -> usize {
        ((entry & ((1 << self.line_shift) - 1)) >> FLAG_BITS) as usize
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Stored<'_> {
        let entry_bytes = usize::from(self.entry_bytes);
        let at = self.text_length as usize + number * entry_bytes;

        let (start, entry) = (self.end_of(self.word(at)), self.word(at + entry_bytes));
        Stored {
            text: &self.bytes[start..self.end_of(entry)],
            head: window::head(&self.bytes[start..]),
            shape: Shape(entry as u8 & (ALLOW - 1)),
            allow: entry as u8 & ALLOW != 0,
            line: ((entry & (u64::MAX >> (64 - 8 * entry_bytes))) >> self.line_shift) as u32,
        }
    }

    /// The rule's value as the file has it.
    pub fn written(&self, number: usize) -> &[u8] {
        let written = self.written.as_deref().map_or(&[][..], |written| written);
        let found = written.binary_search_by_key(&(number as u32), |(number, _)| *number);
        found.map_or(self.get(number).text, |found| &written[found].1)
    }

    pub fn heap_bytes(&self) -> usize {
        let written = self
            .written
            .iter()
            .flat_map(|written| written.iter())
            .map(|(_, value)| value.len() + 48);
        self.bytes.len() + self.len() * Index::MOST_BYTES_PER_RULE + written.sum::<usize>()
    }

    /// The best claim among the rules whose patterns `wanted` admits.
    #[inline(always)]
    pub fn decide(
        &self,
        subject: Subject,
        longest_wins: bool,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Claim {
        let mut best = Claim::default();
        let Some(index) = self.index.get().or_else(|| self.index_if_due()) else {
            return self.decide_one_by_one(subject, longest_wins, &wanted);
        };
        index.candidates(
            subject,
            #[inline(always)]
            |number, is_prefix| {
                let rule = self.get(number);
                let claim = Claim::new(number, &rule, longest_wins);
                let matches = rule.matches(subject, is_prefix);
                best = best.max(select_unpredictable(
                    matches & wanted(rule.text),
                    claim,
                    Claim::default(),
                ));
            },
        );
        best
    }

    /// Every rule that matches, perhaps more than once.
    pub fn each_match(&self, subject: Subject, mut visit: impl FnMut(usize)) {
        let mut consider = |number, is_prefix| {
            let rule = self.get(number);
            if rule.matches(subject, is_prefix) {
                visit(number);
            }
        };
        match self.index.get().or_else(|| self.index_if_due()) {
            Some(index) => index.candidates(subject, consider),
            None => (0..self.len()).for_each(|number| consider(number, false)),
        }
    }

    fn decide_one_by_one(
        &self,
        subject: Subject,
        longest_wins: bool,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Claim {
        let (mut best, mut start, mut at) = (Claim::default(), 0, self.text_length as usize);
        // A star in the URL would hide the place where a pattern's star stands.
        let comparable = !subject.head[0].to_le_bytes().contains(&b'*');
        for number in 0..self.len() {
            at += usize::from(self.entry_bytes);
            let (head, end) = (self.word(start), self.end_of(self.word(at)));
            let same_bits = ((head ^ subject.head[0]) | 1 << 63).trailing_zeros() & 56;
            let first_difference = (head >> same_bits) as u8;
            // The last byte may be a `$`.
            let in_the_running =
                (first_difference == b'*') | (same_bits as usize / 8 + 1 >= (end - start).min(8));
            if in_the_running || !comparable {
                let rule = self.get(number);
                if rule.matches(subject, !rule.shape.has(Shape::STARRED)) && wanted(rule.text) {
                    best = best.max(Claim::new(number, &rule, longest_wins));
                }
            }
            start = end;
        }
        best
    }

    #[inline(always)]
    fn index_if_due(&self) -> Option<&Index> {
        // A count lost to another thread only puts the index off a little, so no locked add is needed.
        let answers = self.answers.load(Relaxed);
        if answers < INDEX_FROM_ANSWERS {
            self.answers.store(answers + 1, Relaxed);
            return None;
        }
        Some(self.index.get_or_init(|| Index::new(self)))
    }
}

impl Stored<'_> {
    #[inline(always)]
    fn matches(&self, subject: Subject, is_prefix: bool) -> bool {
        if !is_prefix {
            return self.shape.matches(self.text, subject.text);
        }
        // Each flag of a prefix stands for one last byte that is not text: its `*` or its `$`.
        // Whether a rule matches is too hard to guess for a branch, so the whole head is always compared.
        let (wanted, length) = (
            self.text.len() - self.shape.0.count_ones() as usize,
            subject.text.len(),
        );
        let (mask, most_left) = (
            window::head_mask(wanted),
            select_unpredictable(self.shape.0 == Shape::ANCHORED, 0, length),
        );
        let differences = (0..3).fold(0, |any, at| {
            any | (self.head[at] ^ subject.head[at]) & mask[at]
        });
        let may_match = (differences == 0) & (length.wrapping_sub(wanted) <= most_left);
        match select_unpredictable(may_match, wanted, 0) {
            ..=HEAD_BYTES => may_match,
            _ => subject.text.starts_with(&self.text[..wanted]),
        }
    }
}
