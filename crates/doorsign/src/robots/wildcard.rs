//! Matches a pattern that holds stars, without backtracking.
//!
//! The stars cut a pattern into literal pieces, which must occur in the subject in order. Taking
//! each piece at its leftmost place leaves the most room for those after it, so if that fails, every
//! other choice fails too. No place is tried twice, however many stars a hostile file writes.

/// Above this length `memmem` searches the subject. Its worst case is linear, but setting it up
/// costs more than searching a usual URL by hand.
const MAX_SHORT_TEXT_BYTES: usize = 128;

/// Pieces of at least this length are searched for by their first bytes, which fit one register.
const PROBE_BYTES: usize = 4;

/// Whether a pattern matches. It holds at least one star, and its final `$` has been removed.
pub(super) fn matches(pattern: &[u8], is_anchored: bool, subject: &[u8]) -> bool {
    // The first piece is the only one that has a fixed place: the start of the subject.
    let matched_length = pattern
        .iter()
        .zip(subject)
        .take_while(|&(expected, found)| expected == found && *expected != b'*')
        .count();
    let Some((b'*', mut pattern_rest)) = pattern[matched_length..].split_first() else {
        return false;
    };

    let mut subject_rest = &subject[matched_length..];
    loop {
        let next_star = pattern_rest.iter().position(|&byte| byte == b'*');
        let piece = &pattern_rest[..next_star.unwrap_or(pattern_rest.len())];
        if next_star.is_none() && is_anchored {
            return subject_rest.ends_with(piece);
        }
        let Some(piece_start) = find(subject_rest, piece) else {
            return false;
        };
        let Some(next_star) = next_star else {
            return true;
        };
        subject_rest = &subject_rest[piece_start + piece.len()..];
        pattern_rest = &pattern_rest[next_star + 1..];
    }
}

/// The leftmost place of a piece in a text.
#[inline]
fn find(text: &[u8], piece: &[u8]) -> Option<usize> {
    if piece.is_empty() {
        return Some(0);
    }
    if text.len() > MAX_SHORT_TEXT_BYTES {
        return memchr::memmem::find(text, piece);
    }
    if piece.len() > text.len() {
        return None;
    }
    match piece.first_chunk() {
        Some(probe) => find_by_probe(text, piece, probe),
        None => find_short_piece(text, piece),
    }
}

/// Compares the whole piece only where its first bytes, the probe, are found.
#[inline]
fn find_by_probe(text: &[u8], piece: &[u8], probe: &[u8; PROBE_BYTES]) -> Option<usize> {
    let last_start = text.len() - piece.len();
    let searched = &text[..last_start + PROBE_BYTES];
    for (start, bytes) in searched.windows(PROBE_BYTES).enumerate() {
        if bytes == probe && text[start..].starts_with(piece) {
            return Some(start);
        }
    }
    None
}

/// Finds a piece of one to three bytes. Its first, middle and last bytes are all that it has.
#[inline]
fn find_short_piece(text: &[u8], piece: &[u8]) -> Option<usize> {
    let middle = piece.len() / 2;
    let last = piece.len() - 1;
    // `&` rather than `&&` makes this one branch for each place instead of three.
    text.windows(piece.len()).position(|bytes| {
        (bytes[0] == piece[0]) & (bytes[middle] == piece[middle]) & (bytes[last] == piece[last])
    })
}
