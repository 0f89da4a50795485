//! The input of html5gum's tokenizer.

use std::convert::Infallible;

use crate::window::{self, Window, equal};

/// Replaces html5gum's own reader, which looks for the end of a run of text one byte at a time.
///
/// The methods are always inlined, so that each caller's `stops` become constants.
pub(super) struct Input<'a> {
    rest: &'a [u8],
}

impl<'a> Input<'a> {
    pub fn new(html: &'a str) -> Self {
        Self {
            rest: html.as_bytes(),
        }
    }
}

impl html5gum::Reader for Input<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.rest.split_off_first().copied())
    }

    /// Consumes `expected` if the input starts with it.
    #[inline(always)]
    fn try_read_string(
        &mut self,
        expected: &[u8],
        case_sensitive: bool,
    ) -> Result<bool, Infallible> {
        let Some((start, rest)) = self.rest.split_at_checked(expected.len()) else {
            return Ok(false);
        };
        let is_match = if case_sensitive {
            start == expected
        } else {
            start.eq_ignore_ascii_case(expected)
        };
        if is_match {
            self.rest = rest;
        }
        Ok(is_match)
    }

    /// Consumes the bytes before the next of `stops` or, if the input starts with a stop, that one byte.
    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        stops: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let first_stop = window::find(self.rest, 0, |bytes| {
            let mut is_stop = Window::splat(0);
            for &stop in stops {
                is_stop |= equal(bytes, stop);
            }
            is_stop
        });
        Ok(self.rest.split_off(..first_stop.max(1)))
    }
}
