//! A hash trie of prefixes, for rule sets that are too large to filter rule by rule.
//!
//! A text has one *level* for every four bytes, and the hash of all its bytes up to a level picks a
//! slot. A prefix is filed in the first of its slots that is not crowded, or in its last one if all
//! are. The trie thus grows deep only where many rules start alike, and building it takes one pass
//! and no sorting. If no hashes collide, these rules are filed as follows:
//!
//! ```text
//! /shop/a  /shop/b  /shop/c    in the slot of "/sho", which is crowded from then on
//! /shop/cart/                  in the slot of "/shop/ca"
//! /shop/d                      in the slot of "/sho" too, because it has no second level
//! ```
//!
//! A search walks the levels of the URL in the same way. It visits the rules of each slot, and
//! stops after the first slot that is not crowded, since no rule was sent on from there. A collision
//! only adds candidates, which the caller compares in full.
//!
//! The trie is a slice of `u32`: one [`Slot`] for each rule, and then one link for each rule. The
//! rules of a slot form a linked list. The slot links to the rule that was filed last, and that
//! rule's own link leads to the one before. A link is a rule's position plus one, and zero ends a list.

/// Each level takes in this many more bytes. A prefix in the trie has at least one level.
pub(super) const LEVEL_BYTES: usize = 4;

const END_OF_LIST: u32 = 0;

/// One bucket of the hash table.
///
/// | Bits  | Field  | Meaning |
/// |-------|--------|---------|
/// | 0–1   | count  | The number of rules filed here. It stops at three, which means crowded. |
/// | 2–9   | filter | Each prefix that came by has set one of these bits, chosen by its hash. |
/// | 10–31 | link   | The first rule of the list. |
///
/// The filter ends most searches that reach a slot only through a collision. The link's 22 bits
/// suffice, because a rule takes at least two bytes of a file that has at most 4 MiB.
#[derive(Clone, Copy)]
struct Slot(u32);

impl Slot {
    const COUNT_MASK: u32 = 0b11;
    const FILTER_SHIFT: u32 = 2;
    const LINK_SHIFT: u32 = 10;

    #[inline(always)]
    fn is_crowded(self) -> bool {
        self.0 & Self::COUNT_MASK == Self::COUNT_MASK
    }

    #[inline(always)]
    fn may_have_seen(self, level: Level) -> bool {
        self.0 & level.filter_bit != 0
    }

    #[inline(always)]
    fn first_link(self) -> u32 {
        self.0 >> Self::LINK_SHIFT
    }

    /// The slot after a rule has been put at the front of its list.
    fn with_first_rule(self, position: usize) -> Self {
        let mut count_and_filter = self.0 & ((1 << Self::LINK_SHIFT) - 1);
        if !self.is_crowded() {
            count_and_filter += 1;
        }
        let link = position as u32 + 1;
        Self(link << Self::LINK_SHIFT | count_and_filter)
    }
}

/// Where one level of a text leads.
#[derive(Clone, Copy)]
struct Level {
    slot_index: usize,
    /// One of the eight filter bits of a [`Slot`], in its place there.
    filter_bit: u32,
}

/// The levels of a text, shortest first. Bytes that do not fill a last level are left out.
#[inline(always)]
fn levels(text: &[u8], slot_count: usize) -> impl Iterator<Item = Level> {
    /// This is 2^64 divided by the golden ratio, the usual multiplier of Fibonacci hashing.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

    let (chunks, _remainder) = text.as_chunks::<LEVEL_BYTES>();
    let mut hash = 0;
    chunks.iter().map(move |chunk| {
        let product = u64::from(hash ^ u32::from_le_bytes(*chunk)).wrapping_mul(MULTIPLIER);
        hash = (product >> 32) as u32;
        // Scaling the hash to the number of slots avoids a division. It uses the hash's high bits,
        // so the filter takes three low ones.
        let slot_index = ((u64::from(hash) * slot_count as u64) >> 32) as usize;
        let filter_index = (hash >> 4) & 0b111;
        Level {
            slot_index,
            filter_bit: (1 << Slot::FILTER_SHIFT) << filter_index,
        }
    })
}

/// An empty trie for a set of this many rules.
pub(super) fn new(rule_count: usize) -> Vec<u32> {
    vec![0; 2 * rule_count]
}

/// Files the rule at `position` under its prefix, which has at least [`LEVEL_BYTES`] bytes.
pub(super) fn insert(trie: &mut [u32], prefix: &[u8], position: usize) {
    let (slots, links) = trie.split_at_mut(trie.len() / 2);
    let mut slot_index = 0;
    for level in levels(prefix, slots.len()) {
        slot_index = level.slot_index;
        slots[slot_index] |= level.filter_bit;
        if !Slot(slots[slot_index]).is_crowded() {
            break;
        }
    }
    let slot = Slot(slots[slot_index]);
    links[position] = slot.first_link();
    slots[slot_index] = slot.with_first_rule(position).0;
}

/// Visits the position of every rule whose prefix starts the text, and of a few others.
#[inline(always)]
pub(super) fn visit_candidates(trie: &[u32], text: &[u8], mut visit: impl FnMut(usize)) {
    let (slots, links) = trie.split_at(trie.len() / 2);
    for level in levels(text, slots.len()) {
        let slot = Slot(slots[level.slot_index]);
        if !slot.may_have_seen(level) {
            break;
        }
        let mut link = slot.first_link();
        while link != END_OF_LIST {
            let position = link as usize - 1;
            visit(position);
            link = links[position];
        }
        if !slot.is_crowded() {
            break;
        }
    }
}
