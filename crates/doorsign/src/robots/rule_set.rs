//! The Allow and Disallow rules that bind one robot, stored flat, and the search for the one that decides.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::dialect::{Reading, Syntax};
use super::index::Index;
use super::pattern::{Shape, can_match};
use super::scanner::is_space;
use super::subject::Subject;
use super::window::WIDTH;

/// Fewer rules than this are as quick to try one by one.
const INDEX_FROM_RULES: usize = 3;
/// Building the index costs about as much as this many answers without it.
const INDEX_FROM_ANSWERS: u8 = 3;

/// A rule. Its pattern runs from where the one before ends.
#[derive(Clone, Copy, Debug)]
struct Entry {
    end: u32,
    /// The line number, above eight bits of [`Shape`] and `ALLOW`.
    line_and_flags: u32,
}

const ALLOW: u8 = 0x80;

#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub text: &'a [u8],
    pub shape: Shape,
    pub allow: bool,
    pub line: u32,
}

#[derive(Default)]
pub(super) struct Builder {
    text: Vec<u8>,
    entries: Vec<Entry>,
    written: Vec<(u32, Box<[u8]>)>,
}

impl Builder {
    pub fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
        self.written.clear();
    }

    /// Adds what the value at `source[span]` stands for: no rule, one or several.
    #[inline(always)]
    pub fn add(&mut self, source: &[u8], span: Range<usize>, allow: bool, line: u32, reading: &Reading) {
        let value = &source[span.clone()];
        if !can_match(value, reading) {
            return;
        }
        if self.entries.capacity() == 0 {
            let left = (source.len() - span.start).min(1 << 15);
            (self.text, self.entries) = (Vec::with_capacity(left + WIDTH), Vec::with_capacity(left / 16 + 2));
        }
        match Shape::of_plain(source, span.clone(), reading) {
            Some(shape) if !(allow && reading.index_page_opens_folder) => {
                let end = self.text.len() + value.len();
                // A copy of fixed size needs no call and no branch on the length.
                match source[span.start..].first_chunk::<WIDTH>() {
                    Some(window) if value.len() <= WIDTH => self.text.extend_from_slice(window),
                    _ => self.text.extend_from_slice(value),
                }
                self.text.truncate(end);
                self.close(shape, allow, line);
            }
            _ => self.add_any(value, allow, line, reading),
        }
    }

    #[inline(never)]
    fn add_any(&mut self, value: &[u8], allow: bool, line: u32, reading: &Reading) {
        let words = || value.split(|&byte| is_space(byte)).filter(|word| !word.is_empty());
        if reading.syntax == Syntax::Repairing && words().all(|word| word[0] == b'/') {
            return words().for_each(|word| self.rewrite(word, word, allow, line, reading));
        }
        self.rewrite(value, value, allow, line, reading);
        if allow
            && reading.index_page_opens_folder
            && let Some(slash) = value.iter().rposition(|&byte| byte == b'/')
            && value[slash..].starts_with(b"/index.htm")
        {
            self.rewrite(&[&value[..=slash], b"$"].concat(), value, allow, line, reading);
        }
    }

    fn rewrite(&mut self, pattern: &[u8], written: &[u8], allow: bool, line: u32, reading: &Reading) {
        let start = self.text.len();
        let shape = Shape::compile(pattern, reading, &mut self.text);
        if self.text[start..] != *written {
            self.written.push((self.entries.len() as u32, written.into()));
        }
        self.close(shape, allow, line);
    }

    #[inline(always)]
    fn close(&mut self, shape: Shape, allow: bool, line: u32) {
        let flags = shape.0 | (u8::from(allow) * ALLOW);
        self.entries
            .push(Entry { end: self.text.len() as u32, line_and_flags: line << 8 | u32::from(flags) });
    }

    #[inline]
    pub fn finish(mut self) -> RuleSet {
        if !self.entries.is_empty() {
            // Lets a word be loaded at the start of any pattern.
            self.text.extend_from_slice(&[0; 7]);
        }
        RuleSet {
            text: self.text[..].into(),
            entries: self.entries[..].into(),
            written: self.written.into(),
            index: OnceLock::new(),
            answers: AtomicU8::new(0),
        }
    }
}

#[derive(Debug)]
pub(super) struct RuleSet {
    text: Box<[u8]>,
    entries: Box<[Entry]>,
    /// The values that differ from their patterns, by rule number.
    written: Box<[(u32, Box<[u8]>)]>,
    index: OnceLock<Index>,
    answers: AtomicU8,
}

impl Clone for RuleSet {
    fn clone(&self) -> Self {
        Builder { text: self.text.to_vec(), entries: self.entries.to_vec(), written: self.written.to_vec() }
            .finish()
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
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    fn span(&self, number: usize) -> Range<usize> {
        let start = self.entries.get(number.wrapping_sub(1)).map_or(0, |before| before.end);
        start as usize..self.entries[number].end as usize
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Stored<'_> {
        let Entry { line_and_flags, .. } = self.entries[number];
        let flags = line_and_flags as u8;
        let (shape, allow) = (Shape(flags & !ALLOW), flags & ALLOW != 0);
        Stored { text: &self.text[self.span(number)], shape, allow, line: line_and_flags >> 8 }
    }

    /// The rule's value as the file has it.
    pub fn written(&self, number: usize) -> &[u8] {
        match self.written.binary_search_by_key(&(number as u32), |(number, _)| *number) {
            Ok(found) => &self.written[found].1,
            Err(_) => self.get(number).text,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let written: usize = self.written.iter().map(|(_, value)| value.len() + 24).sum();
        self.text.len() + self.len() * (size_of::<Entry>() + Index::MOST_BYTES_PER_RULE) + written
    }

    /// The best claim among the rules that `wanted` admits.
    #[inline(always)]
    pub fn decide(&self, subject: Subject, longest_wins: bool, wanted: impl Fn(Shape) -> bool) -> Claim {
        let mut best = Claim::default();
        let mut consider = |number: usize| {
            let rule = self.get(number);
            let claim = Claim::new(number, &rule, longest_wins);
            let matches = if rule.shape.has(Shape::STARRED | Shape::ANCHORED) {
                claim > best && rule.shape.matches(rule.text, subject.text)
            } else {
                self.prefix_matches(number, rule.text, subject)
            };
            best = best.max(if matches && wanted(rule.shape) { claim } else { Claim::default() });
        };
        match self.index.get().or_else(|| self.index_if_due()) {
            Some(index) => index.candidates(subject, consider),
            None => (0..self.len()).for_each(&mut consider),
        }
        best
    }

    #[inline(always)]
    fn prefix_matches(&self, number: usize, prefix: &[u8], subject: Subject) -> bool {
        let head =
            self.text[self.span(number).start..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
        let head_matches = (head ^ subject.head) << (64 - 8 * prefix.len().min(8)) == 0;
        head_matches & (prefix.len() <= subject.text.len())
            && (prefix.len() <= 8 || subject.text.starts_with(prefix))
    }

    #[inline(always)]
    fn index_if_due(&self) -> Option<&Index> {
        if self.len() < INDEX_FROM_RULES {
            return None;
        }
        // A count lost to another thread only puts the index off a little, so no locked add is needed.
        let answers = self.answers.load(Relaxed);
        if answers < INDEX_FROM_ANSWERS {
            self.answers.store(answers + 1, Relaxed);
            return None;
        }
        Some(self.index.get_or_init(|| Index::new(self)))
    }
}
