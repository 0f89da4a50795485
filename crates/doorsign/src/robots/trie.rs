//! A hash trie of prefixes, for rule sets too large to sift.
//!
//! A rule is filed under its first four bytes or, where that slot is crowded, its first eight, twelve and so on.
//! Building takes one pass and no sort. The table is a slot for each rule and then a link for each.
//! A link is a rule's number plus one, and zero ends a chain.

/// A prefix has at least this many bytes.
pub(super) const STEP: usize = 4;

/// A slot's low two bits count its rules. One that has this many passes longer ones on to the next level.
const CROWDED: u32 = 3;
/// Above the count, one of eight bits is set for each hash that came by. The slot's first link is above those.
const LINK_SHIFT: u32 = 10;

/// For each level of a text, its slot and its bit there.
#[inline(always)]
fn places(text: &[u8], slots: usize) -> impl Iterator<Item = (usize, u32)> {
    text.as_chunks::<STEP>()
        .0
        .iter()
        .scan(0, move |hash: &mut u32, word| {
            let product =
                u64::from(*hash ^ u32::from_le_bytes(*word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            *hash = (product >> 32) as u32;
            Some((
                ((u64::from(*hash) * slots as u64) >> 32) as usize,
                4 << (*hash >> 4 & 7),
            ))
        })
}

pub(super) fn insert(table: &mut [u32], prefix: &[u8], number: usize) {
    let (slots, links) = table.split_at_mut(table.len() / 2);
    let mut home = 0;
    for (slot, bit) in places(prefix, slots.len()) {
        (home, slots[slot]) = (slot, slots[slot] | bit);
        if slots[slot] & CROWDED != CROWDED {
            break;
        }
    }
    let found = slots[home];
    links[number] = found >> LINK_SHIFT;
    let kept = (found & ((1 << LINK_SHIFT) - 1)) + u32::from(found & CROWDED != CROWDED);
    slots[home] = (number as u32 + 1) << LINK_SHIFT | kept;
}

/// Visits every prefix of the text, and a few others.
#[inline(always)]
pub(super) fn candidates(table: &[u32], text: &[u8], mut visit: impl FnMut(usize)) {
    let (slots, links) = table.split_at(table.len() / 2);
    for (slot, bit) in places(text, slots.len()) {
        let found = slots[slot];
        if found & bit == 0 {
            break;
        }
        let mut link = found >> LINK_SHIFT;
        while link != 0 {
            visit(link as usize - 1);
            link = links[link as usize - 1];
        }
        if found & CROWDED != CROWDED {
            break;
        }
    }
}
