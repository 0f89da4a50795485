//! Searches a robot's rules for those that match a URL.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::claim::Claim;
use super::index::{Index, PatternKind};
use super::table::{self, PatternPreview, RuleTable, StoredRule, TableLayout, UnpackedRow};
use crate::robots::escape::has_query_delimiters;
use crate::robots::head::{Head, WORD_BYTES};
use crate::robots::subject::Subject;

/// Building the index costs about as much as this many searches without it. Many sets are asked
/// only once, so the index waits until then.
const SEARCHES_BEFORE_INDEX: u8 = 2;

/// The value of a rule whose pattern was rewritten. Verdicts quote a rule as the file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WrittenValue {
    pub position: u32,
    pub value: Box<[u8]>,
}

/// Which rules take part in a search.
#[derive(Clone, Copy)]
pub(in crate::robots) enum PatternFilter {
    All,
    /// Only the patterns that have `:` or `/` in their query.
    WithQueryDelimiters,
    /// Only the other patterns.
    WithoutQueryDelimiters,
}

impl PatternFilter {
    #[inline(always)]
    fn admits(self, pattern: &[u8]) -> bool {
        match self {
            Self::All => true,
            Self::WithQueryDelimiters => has_query_delimiters(pattern),
            Self::WithoutQueryDelimiters => !has_query_delimiters(pattern),
        }
    }
}

/// The Allow and Disallow rules that bind one robot.
#[derive(Debug)]
pub(in crate::robots) struct RuleSet {
    /// This and the layout make up the [`RuleTable`]. As one field, they would have padding that
    /// the counter below could not use, and every set would be a word larger.
    table_bytes: Box<[u8]>,
    table_layout: TableLayout,
    /// These are sorted by position. Most sets have none, so they cost only a pointer.
    #[expect(
        clippy::box_collection,
        reason = "a bare Vec would be three words in every set"
    )]
    written_values: Option<Box<Vec<WrittenValue>>>,
    searches_without_index: AtomicU8,
    index: OnceLock<Index>,
}

impl RuleSet {
    #[inline]
    pub(super) fn new(
        patterns: Vec<u8>,
        rows: &[UnpackedRow],
        written_values: Vec<WrittenValue>,
    ) -> Self {
        let (table_bytes, table_layout) = table::pack(patterns, rows);
        let written_values = if written_values.is_empty() {
            None
        } else {
            Some(Box::new(written_values))
        };
        Self {
            table_bytes,
            table_layout,
            written_values,
            searches_without_index: AtomicU8::new(0),
            index: OnceLock::new(),
        }
    }

    #[inline(always)]
    fn table(&self) -> RuleTable<'_> {
        RuleTable {
            bytes: &self.table_bytes,
            layout: &self.table_layout,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.table().len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> StoredRule<'_> {
        self.table().get(position)
    }

    /// A rule's value as the file has it.
    pub fn written_value(&self, position: usize) -> &[u8] {
        let values = self.written_values();
        match values.binary_search_by_key(&(position as u32), |written| written.position) {
            Ok(found) => &values[found].value,
            Err(_) => self.get(position).pattern,
        }
    }

    fn written_values(&self) -> &[WrittenValue] {
        match &self.written_values {
            Some(values) => values,
            None => &[],
        }
    }

    /// About the most memory that the set will allocate, including an index that is not yet built.
    pub fn heap_bytes(&self) -> usize {
        /// This covers the entry in the list and what the allocator adds.
        const OVERHEAD_PER_VALUE: usize = 48;

        let mut total = self.table_bytes.len() + self.len() * Index::MAX_BYTES_PER_RULE;
        for written in self.written_values() {
            total += written.value.len() + OVERHEAD_PER_VALUE;
        }
        total
    }

    /// The greatest claim among the rules that match and that the filter admits.
    #[inline(always)]
    pub fn best_claim(
        &self,
        subject: Subject,
        longest_match_wins: bool,
        filter: PatternFilter,
    ) -> Claim {
        let Some(index) = self.index_if_due() else {
            return self.best_claim_without_index(subject, longest_match_wins, filter);
        };
        let mut best = Claim::NO_MATCH;
        index.visit_candidates(
            subject,
            #[inline(always)]
            |position, kind| {
                let rule = self.get(position);
                let claim = Claim::new(position, &rule, longest_match_wins);
                // The processor cannot predict whether a candidate matches, so nothing branches on it.
                let counts = rule_matches(&rule, kind, subject) & filter.admits(rule.pattern);
                best = best.max(select_unpredictable(counts, claim, Claim::NO_MATCH));
            },
        );
        best
    }

    #[inline(always)]
    fn best_claim_without_index(
        &self,
        subject: Subject,
        longest_match_wins: bool,
        filter: PatternFilter,
    ) -> Claim {
        // A star in the URL would equal a star in a pattern, and so hide it from `may_match`.
        let subject_word = subject.head.first_word();
        let must_try_all = subject_word.to_le_bytes().contains(&b'*');

        let mut best = Claim::NO_MATCH;
        for preview in self.table().previews() {
            if !may_match(preview, subject_word) && !must_try_all {
                continue;
            }
            let rule = self.get(preview.position);
            let kind = if rule.shape.is_starred() {
                PatternKind::General
            } else {
                PatternKind::Prefix
            };
            if rule_matches(&rule, kind, subject) && filter.admits(rule.pattern) {
                best = best.max(Claim::new(preview.position, &rule, longest_match_wins));
            }
        }
        best
    }

    /// Visits the position of every rule that matches and that the filter admits, perhaps twice.
    pub fn visit_matches(
        &self,
        subject: Subject,
        filter: PatternFilter,
        mut visit: impl FnMut(usize),
    ) {
        let mut visit_if_match = |position, kind| {
            let rule = self.get(position);
            if rule_matches(&rule, kind, subject) && filter.admits(rule.pattern) {
                visit(position);
            }
        };
        match self.index_if_due() {
            Some(index) => index.visit_candidates(subject, visit_if_match),
            None => {
                for position in 0..self.len() {
                    visit_if_match(position, PatternKind::General);
                }
            }
        }
    }

    /// Counts a search, and returns the index if the set has been searched often enough to have one.
    #[inline(always)]
    fn index_if_due(&self) -> Option<&Index> {
        if let Some(index) = self.index.get() {
            return Some(index);
        }
        // A count that is lost to another thread only delays the index, so no locked add is needed.
        let searches = self.searches_without_index.load(Relaxed);
        if searches < SEARCHES_BEFORE_INDEX {
            self.searches_without_index.store(searches + 1, Relaxed);
            return None;
        }
        Some(self.index.get_or_init(|| Index::new(self.table())))
    }
}

/// Compares the first words of a pattern and a subject. If this fails, the pattern cannot match.
#[inline(always)]
fn may_match(pattern: PatternPreview, subject_word: u64) -> bool {
    // The top bit is set so that equal words count as differing in their last byte.
    let differences = (pattern.first_word ^ subject_word) | 1 << 63;
    let equal_bytes = differences.trailing_zeros() as usize / 8;
    let first_different_byte = (pattern.first_word >> (8 * equal_bytes)) as u8;
    // The pattern's last byte may differ, because it may be a `$`.
    let is_equal_up_to_last_byte = equal_bytes + 1 >= pattern.length.min(WORD_BYTES);
    (first_different_byte == b'*') | is_equal_up_to_last_byte
}

#[inline(always)]
fn rule_matches(rule: &StoredRule, kind: PatternKind, subject: Subject) -> bool {
    match kind {
        PatternKind::Prefix => prefix_matches(rule, subject),
        PatternKind::General => rule.shape.matches(rule.pattern, subject.text),
    }
}

/// Matches a prefix pattern by its head, with no branch on the outcome unless the prefix is longer.
#[inline(always)]
fn prefix_matches(rule: &StoredRule, subject: Subject) -> bool {
    let prefix_length = rule.shape.prefix_length(rule.pattern);
    let subject_length = subject.text.len();

    // The subject must be as long as the prefix, and for an exact pattern no longer. One comparison
    // tests both, because the surplus of a subject that is too short wraps round to a huge number.
    let surplus = subject_length.wrapping_sub(prefix_length);
    let max_surplus = select_unpredictable(rule.shape.is_exact(), 0, subject_length);
    let head_matches =
        rule.head.agrees_with(subject.head, prefix_length) & (surplus <= max_surplus);

    // Folding both conditions into one length leaves a single branch, which is rarely taken.
    let length_to_confirm = select_unpredictable(head_matches, prefix_length, 0);
    if length_to_confirm <= Head::BYTES {
        head_matches
    } else {
        subject.text.starts_with(&rule.pattern[..prefix_length])
    }
}

// The index and the count of searches only speed up matching, so copies, equality and hashing
// leave them out.

impl Clone for RuleSet {
    fn clone(&self) -> Self {
        Self {
            table_bytes: self.table_bytes.clone(),
            table_layout: self.table_layout,
            written_values: self.written_values.clone(),
            searches_without_index: AtomicU8::new(0),
            index: OnceLock::new(),
        }
    }
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        self.table() == other.table() && self.written_values == other.written_values
    }
}

impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.table_bytes.hash(state);
    }
}
