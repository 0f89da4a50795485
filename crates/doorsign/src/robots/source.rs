//! From a body to the text that a dialect reads: the size limit, UTF-16 and byte order marks.

use std::borrow::Cow;

use super::dialect::{Reading, Syntax};

pub(super) struct Source<'a> {
    pub text: Cow<'a, [u8]>,
    pub cut: bool,
}

impl<'a> Source<'a> {
    #[inline]
    pub fn new(body: &'a [u8], reading: &Reading) -> Self {
        let cut = body.len() > reading.file_bytes;
        let (kept, dropped) = body.split_at(body.len().min(reading.file_bytes));
        let mut text = match kept {
            [0xFF, 0xFE, units @ ..] if reading.syntax == Syntax::Repairing => {
                utf16(units, u16::from_le_bytes)
            }
            [0xFE, 0xFF, units @ ..] if reading.syntax == Syntax::Repairing => {
                utf16(units, u16::from_be_bytes)
            }
            _ => Cow::Borrowed(kept),
        };
        // Google obeys half a line. For anyone else `Allow: /a` cut from `Allow: /a/b` would be a wrong answer.
        if cut && reading.syntax != Syntax::Google && !matches!(dropped, [b'\n' | b'\r', ..]) {
            let whole = memchr::memrchr2(b'\n', b'\r', &text).map_or(0, |end| end + 1);
            text.to_mut().truncate(whole);
        }
        Self { text, cut }
    }
}

#[cold]
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, [u8]> {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
}

/// The length of a UTF-8 byte order mark, whole or cut short.
pub(super) fn mark_length(text: &[u8]) -> usize {
    text.iter()
        .zip([0xEF, 0xBB, 0xBF])
        .take_while(|(byte, mark)| **byte == *mark)
        .count()
}
