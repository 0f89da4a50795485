//! Narrows a rule set to the few rules that could match a URL.
//!
//! Literal rules are filed in a hash trie: under their first four bytes or, where that slot is crowded, their first
//! eight, twelve and so on. Building takes one pass and no sort. Other rules are sifted by [`signature`].

use super::pattern::Shape;
use super::rule_set::RuleSet;
use super::signature;
use super::subject::Subject;

/// A slot's low two bits count its rules. One that has this many passes longer ones on to the next level.
const CROWDED: u32 = 3;
/// Above the count, one of eight bits is set for each hash that came by. The slot's first link is above those.
const LINK_SHIFT: u32 = 10;

#[derive(Debug)]
pub(super) struct Index {
    /// The slots; a link for each rule; then, for each sifted rule, its signature and number.
    /// A link is a rule's number plus one, and zero ends a chain.
    table: Box<[u32]>,
    slots: u32,
    sifted_from: u32,
}

#[inline(always)]
fn extend(hash: u32, word: &[u8; 4]) -> u32 {
    let product = u64::from(hash ^ u32::from_le_bytes(*word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product >> 32) as u32
}

/// The slot of a hash, and its bit there.
#[inline(always)]
fn place(hash: u32, slots: usize) -> (usize, u32) {
    (((u64::from(hash) * slots as u64) >> 32) as usize, 4 << (hash >> 4 & 7))
}

impl Index {
    pub const MOST_BYTES_PER_RULE: usize = 24;

    #[inline(never)]
    pub fn new(rules: &RuleSet) -> Self {
        let slots = rules.len() + 1;
        let sifted_from = slots + rules.len();
        let mut table = Vec::with_capacity(sifted_from + 3 * rules.len().min(256));
        table.resize(sifted_from, 0);
        for number in 0..rules.len() {
            let rule = rules.get(number);
            let body = rule.shape.body(rule.text);
            if rule.shape.has(Shape::STARRED) || body.len() < 4 {
                let signature = signature::of_pattern(body);
                table.extend([signature as u32, (signature >> 32) as u32, number as u32]);
                continue;
            }
            let (mut hash, mut slot) = (0, 0);
            for word in body.as_chunks().0 {
                hash = extend(hash, word);
                let bit;
                (slot, bit) = place(hash, slots);
                let found = table[slot];
                table[slot] |= bit;
                if found & CROWDED != CROWDED {
                    break;
                }
            }
            let found = table[slot];
            table[slots + number] = found >> LINK_SHIFT;
            let kept = (found & ((1 << LINK_SHIFT) - 1)) + u32::from(found & CROWDED != CROWDED);
            table[slot] = (number as u32 + 1) << LINK_SHIFT | kept;
        }
        Self { table: table.into(), slots: slots as u32, sifted_from: sifted_from as u32 }
    }

    /// Visits every rule that matches, and a few that do not.
    #[inline(always)]
    pub fn candidates(&self, subject: Subject, mut visit: impl FnMut(usize)) {
        let (slots, mut hash) = (self.slots as usize, 0);
        for word in subject.text.as_chunks().0 {
            hash = extend(hash, word);
            let (slot, bit) = place(hash, slots);
            let found = self.table[slot];
            if found & bit == 0 {
                break;
            }
            let mut link = found >> LINK_SHIFT;
            while link != 0 {
                visit(link as usize - 1);
                link = self.table[slots + link as usize - 1];
            }
            if found & CROWDED != CROWDED {
                break;
            }
        }
        // Sifting many before visiting any spares the processor a guess at each.
        for batch in self.table[self.sifted_from as usize..].as_chunks::<3>().0.chunks(64) {
            let passes = |&[low, high, _]: &[u32; 3]| {
                (u64::from(high) << 32 | u64::from(low)) & !subject.signature == 0
            };
            let mut passed =
                batch.iter().rev().fold(0u64, |passed, rule| passed * 2 + u64::from(passes(rule)));
            while passed != 0 {
                visit(batch[passed.trailing_zeros() as usize][2] as usize);
                passed &= passed - 1;
            }
        }
    }
}
