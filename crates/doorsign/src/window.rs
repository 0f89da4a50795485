//! Tests 32 bytes at once with SIMD. Most lines are too short to repay a call into `memchr`.
//!
//! A [`Window`] holds 32 consecutive bytes. A test such as [`equal`] turns it into another window
//! in which each byte that passed is all ones, so tests combine with `|` and `&`. The result is then
//! reduced to a mask with one bit for each byte, and the lowest set bit is the first byte that passed:
//!
//! ```text
//! text                 A l l o w :   / a # b
//! equal(window, b':')  0 0 0 0 0 1 0 0 0 0 0
//! equal(window, b'#')  0 0 0 0 0 0 0 0 0 1 0
//! either               0 0 0 0 0 1 0 0 0 1 0    bit 0 is on the left; the first hit is at 5
//! ```
//!
//! The bytes are signed, because that is the comparison that processors offer. A byte that is not
//! ASCII is therefore negative, and [`below`] finds it along with the control characters.

use wide::bytemuck;
pub(crate) use wide::i8x32 as Window;

/// The number of bytes in a [`Window`].
pub(crate) const WIDTH: usize = 32;

/// Fills up a text that is shorter than a window. No test looks for a letter, so it is never a hit.
const PADDING: u8 = b'a';

/// A window that covers a position of a text.
#[derive(Clone, Copy)]
pub(crate) struct PlacedWindow {
    window: Window,
    /// How many of the window's bytes come before the position.
    bytes_before: u32,
}

impl PlacedWindow {
    /// Loads the bytes from `position` on. The position must lie within the text.
    ///
    /// Near the end of the text the window slides back, because it must not read past the end.
    #[inline(always)]
    pub fn load(text: &[u8], position: usize) -> Self {
        if let Some(chunk) = text[position..].first_chunk() {
            return Self::new(chunk, 0);
        }
        match text.last_chunk() {
            Some(chunk) => Self::new(chunk, position + WIDTH - text.len()),
            None => Self::new(&padded(text), position),
        }
    }

    #[inline(always)]
    fn new(chunk: &[u8; WIDTH], bytes_before: usize) -> Self {
        Self {
            window: bytemuck::cast(*chunk),
            bytes_before: bytes_before as u32,
        }
    }

    /// A mask in which bit `n` is set if the byte at `position + n` passes the test.
    #[inline(always)]
    pub fn mask(self, test: impl Fn(Window) -> Window) -> u32 {
        test(self.window).to_bitmask() >> self.bytes_before
    }
}

#[cold]
fn padded(text: &[u8]) -> [u8; WIDTH] {
    let mut chunk = [PADDING; WIDTH];
    chunk[..text.len()].copy_from_slice(text);
    chunk
}

/// Marks the bytes that equal `byte`.
#[inline(always)]
pub(crate) fn equal(window: Window, byte: u8) -> Window {
    window.simd_eq(Window::splat(byte as i8))
}

/// Marks the bytes that are less than `byte`, and those that are not ASCII.
#[inline(always)]
pub(crate) fn below(window: Window, byte: u8) -> Window {
    window.simd_lt(Window::splat(byte as i8))
}

/// The first position from `start` on whose byte passes the test, or else the length of the text.
#[inline(always)]
pub(crate) fn find(text: &[u8], start: usize, test: impl Fn(Window) -> Window) -> usize {
    let mut position = start;
    while position < text.len() {
        let hits = PlacedWindow::load(text, position).mask(&test);
        if hits != 0 {
            return position + hits.trailing_zeros() as usize;
        }
        position += WIDTH;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn find_agrees_with_a_plain_search_at_every_length_and_start() {
        for length in 0..3 * WIDTH {
            let text: Vec<u8> = b"#"
                .iter()
                .chain(&[b'x'; 40])
                .cycle()
                .take(length)
                .copied()
                .collect();
            for start in 0..=length {
                let expected = (start..length).find(|&position| text[position] == b'#');
                let found = find(&text, start, |window| equal(window, b'#'));
                assert_eq!(found, expected.unwrap_or(length));
            }
        }
    }
}
