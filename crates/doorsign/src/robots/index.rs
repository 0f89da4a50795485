//! Narrows a rule set to the few rules that could match a URL.
//!
//! Rules are sifted by their [`signature`]s, eight at a time, which spares the processor a guess at each.
//! The prefixes of a large set go into a [`trie`] instead.

use wide::u32x8;

use super::rule_set::RuleSet;
use super::subject::Subject;
use super::{signature, trie};

/// Sifting takes time for every rule, and the trie does not.
const MOST_SIFTED_PREFIXES: usize = 128;
const LANES: usize = 8;

#[derive(Debug)]
pub(super) struct Index {
    /// Three columns for the sifted rules: the low halves of their signatures, the high halves, and their numbers.
    /// Then the trie, if there is one, or else room to load all lanes from the last high half on.
    table: Box<[u32]>,
    /// These come first in each column.
    prefixes: u32,
    sifted: u32,
}

impl Index {
    pub const MOST_BYTES_PER_RULE: usize = 24;

    #[inline(never)]
    pub fn new(rules: &RuleSet) -> Self {
        let has_trie = rules.len() > MOST_SIFTED_PREFIXES;
        let mut trie = vec![0; if has_trie { 2 * rules.len() } else { 0 }];
        let (mut sifted, mut prefixes) =
            (Vec::with_capacity(rules.len().min(MOST_SIFTED_PREFIXES)), 0);
        for number in 0..rules.len() {
            let rule = rules.get(number);
            match rule.shape.prefix(rule.text) {
                None => sifted.push((signature::of_pairs(rule.shape.body(rule.text)), number)),
                Some(prefix) if has_trie && prefix.len() >= trie::STEP => {
                    trie::insert(&mut trie, prefix, number)
                }
                Some(prefix) => {
                    sifted.push((signature::of_prefix(rule.head, prefix.len()), number));
                    let last = sifted.len() - 1;
                    sifted.swap(prefixes, last);
                    prefixes += 1;
                }
            }
        }
        let length = (3 * sifted.len() + trie.len()).max(2 * sifted.len() + LANES);
        let mut table = Vec::with_capacity(length);
        table.extend(sifted.iter().map(|&(signature, _)| signature as u32));
        table.extend(
            sifted
                .iter()
                .map(|&(signature, _)| (signature >> 32) as u32),
        );
        table.extend(sifted.iter().map(|&(_, number)| number as u32));
        table.extend(trie);
        table.resize(length, 0);
        Self {
            table: table.into(),
            prefixes: prefixes as u32,
            sifted: sifted.len() as u32,
        }
    }

    /// Visits every rule that matches, and a few that do not, with whether it is a [prefix](super::pattern::Shape::prefix).
    #[inline(always)]
    pub fn candidates(&self, subject: Subject, mut visit: impl FnMut(usize, bool)) {
        let (prefixes, sifted) = (self.prefixes as usize, self.sifted as usize);
        if self.table.len() > 3 * sifted + LANES {
            trie::candidates(
                &self.table[3 * sifted..],
                subject.text,
                #[inline(always)]
                |number| visit(number, true),
            );
        }
        self.sift(
            0..prefixes,
            signature::of_prefix(subject.head, usize::MAX),
            #[inline(always)]
            |number| visit(number, true),
        );
        if prefixes < sifted {
            self.sift(
                prefixes..sifted,
                signature::of_url_pairs(subject),
                #[inline(always)]
                |number| visit(number, false),
            );
        }
    }

    #[inline(always)]
    fn sift(&self, rows: std::ops::Range<usize>, present: u64, mut visit: impl FnMut(usize)) {
        let [low, high] = [present as u32, (present >> 32) as u32].map(|half| u32x8::splat(!half));
        let lanes = |at: usize| u32x8::from(&self.table[at..at + LANES]);
        let (sifted, mut start) = (self.sifted as usize, rows.start);
        while start < rows.end {
            let (count, mut passed, mut lane) = ((rows.end - start).min(64), 0, 0);
            while lane < count {
                let lacking = lanes(start + lane) & low | lanes(sifted + start + lane) & high;
                passed |= u64::from(lacking.simd_eq(u32x8::ZERO).to_bitmask()) << lane;
                lane += LANES;
            }
            passed &= u64::MAX >> (64 - count);
            while passed != 0 {
                visit(self.table[2 * sifted + start + passed.trailing_zeros() as usize] as usize);
                passed &= passed - 1;
            }
            start += count;
        }
    }
}
