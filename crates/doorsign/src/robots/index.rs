//! Narrows a rule set to the few rules that could match a URL.
//!
//! Literal rules are filed in a hash trie: under their first four bytes or, where that slot is crowded, their first
//! eight, twelve and so on. Building takes one pass and no sort. Other rules are sifted by [`signature`].

use super::pattern::Shape;
use super::rule_set::RuleSet;
use super::signature;
use super::subject::Subject;

/// A slot with this many rules passes longer ones on to the next level.
const CROWDED: u32 = 3;
/// A slot holds its count, up to `CROWDED`, in these low bits, and its first link above them.
const COUNT_BITS: u32 = 2;

#[derive(Debug)]
pub(super) struct Index {
    /// A link for each rule, then the slots. A link is a rule's number plus one; zero ends a chain.
    table: Box<[u32]>,
    rules: u32,
    slots: u32,
    sifted: Box<[Sifted]>,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Sifted {
    signature: u64,
    number: u32,
}

#[inline(always)]
fn extend(hash: u32, word: &[u8; 4]) -> u32 {
    (hash.rotate_left(13) ^ u32::from_le_bytes(*word)).wrapping_mul(0x9E37_79B1)
}

impl Index {
    pub const MOST_BYTES_PER_RULE: usize = 24;

    pub fn new(rules: &RuleSet) -> Self {
        let literal_words = |number: usize| {
            let rule = rules.get(number);
            if rule.shape.has(Shape::STARRED) { &[] } else { rule.shape.body(rule.text).as_chunks::<4>().0 }
        };
        let filed = (0..rules.len()).filter(|&number| !literal_words(number).is_empty()).count();
        let (links, slots) = (if filed == 0 { 0 } else { rules.len() }, filed + filed / 2 + 1);
        let table = vec![0; links + slots].into();
        let mut index = Self { table, rules: links as u32, slots: slots as u32, sifted: Box::default() };
        let mut sifted = Vec::with_capacity(rules.len() - filed);
        for number in 0..rules.len() {
            match literal_words(number) {
                [] => {
                    let rule = rules.get(number);
                    let signature =
                        signature::of_pattern(rule.shape.body(rule.text), rule.shape.has(Shape::STARRED));
                    sifted.push(Sifted { signature, number: number as u32 });
                }
                words => index.file(number, words),
            }
        }
        index.sifted = sifted.into();
        index
    }

    #[inline(always)]
    fn slot(&self, hash: u32) -> usize {
        self.rules as usize + ((u64::from(hash) * u64::from(self.slots)) >> 32) as usize
    }

    #[inline(always)]
    fn file(&mut self, number: usize, words: &[[u8; 4]]) {
        let (mut hash, mut slot) = (0, 0);
        for word in words {
            hash = extend(hash, word);
            slot = self.slot(hash);
            if self.table[slot] & CROWDED != CROWDED {
                break;
            }
        }
        let count = ((self.table[slot] & CROWDED) + 1).min(CROWDED);
        self.table[number] = self.table[slot] >> COUNT_BITS;
        self.table[slot] = (number as u32 + 1) << COUNT_BITS | count;
    }

    /// Visits every rule that matches, and a few that do not.
    #[inline(always)]
    pub fn candidates(&self, subject: Subject, mut visit: impl FnMut(usize)) {
        let mut hash = 0;
        for word in subject.text.as_chunks().0 {
            hash = extend(hash, word);
            let slot = self.table[self.slot(hash)];
            let mut link = slot >> COUNT_BITS;
            while link != 0 {
                visit(link as usize - 1);
                link = self.table[link as usize - 1];
            }
            if slot & CROWDED != CROWDED {
                break;
            }
        }
        for &Sifted { signature, number } in &self.sifted {
            if signature & !subject.signature == 0 {
                visit(number as usize);
            }
        }
    }
}
