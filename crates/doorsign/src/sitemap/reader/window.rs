//! A moving window of decoded text over a body that may be gzipped, within the size limit.

use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::position::PositionCounter;
use crate::sitemap::{FaultKind, MAX_BYTES, Position};

/// How many bytes are read at a time.
const STEP_BYTES: usize = 64 << 10;
const MAX_GZIP_LAYERS: usize = 3;
const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

type Input<'a> = Box<dyn Read + Send + 'a>;

/// Why the input could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub(super) enum InputError {
    #[error("the rest cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("the sitemap is longer than the limit of 50 MiB; the rest is not read")]
    TooLarge,
}

impl InputError {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Unreadable(_) => FaultKind::Unreadable,
            Self::TooLarge => FaultKind::TooLarge,
        }
    }
}

pub(super) struct Window<'a> {
    input: Input<'a>,
    /// It is `None` until the first bytes have shown the encoding.
    decoder: Option<Decoder>,
    /// The bytes of the last step, before decoding.
    bytes: Vec<u8>,
    total_bytes: usize,
    /// The text that has been read and not yet consumed.
    pub text: String,
    pub counter: PositionCounter,
    /// Whether `text` holds the last of the input.
    pub is_last: bool,
    /// Why the input ended early, if it did.
    pub error: Option<InputError>,
    pub gzip_layers: usize,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
}

impl<'a> Window<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            decoder: None,
            bytes: Vec::new(),
            total_bytes: 0,
            text: String::new(),
            counter: PositionCounter::new(),
            is_last: false,
            error: None,
            gzip_layers: 0,
            encoding: UTF_8,
            has_byte_order_mark: false,
        }
    }

    /// The line and column of an offset in the text. Offsets must be asked for in increasing order.
    pub fn position_of(&mut self, offset: usize) -> Position {
        self.counter.advance_to(&self.text, offset)
    }

    /// Drops the first `consumed` bytes of the text, and appends more.
    ///
    /// Each step is filled completely, so the window's edges do not depend on how the input arrives.
    pub fn advance(&mut self, consumed: usize) {
        self.counter.drop_start(&self.text, consumed);
        self.text.drain(..consumed);

        // Text that was not consumed is parsed again. Doubling the window keeps that work linear.
        let wanted = STEP_BYTES.max(self.text.len());
        if let Err(error) = self.read_bytes(wanted) {
            self.error = Some(InputError::Unreadable(error));
        }
        self.enforce_size_limit();
        self.is_last = self.bytes.len() < wanted || self.error.is_some();
        self.decode_bytes();
    }

    fn read_bytes(&mut self, wanted: usize) -> io::Result<()> {
        self.bytes.clear();
        let is_first_step = self.decoder.is_none();
        if is_first_step {
            self.unwrap_gzip()?;
        }
        self.input
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut self.bytes)?;
        Ok(())
    }

    /// Puts a decompressor around the input for each layer of gzip.
    fn unwrap_gzip(&mut self) -> io::Result<()> {
        while self.gzip_layers < MAX_GZIP_LAYERS && self.peek_two_bytes()? == GZIP_MAGIC {
            // Each layer has a budget, or an endless series of empty gzip members would be read for ever.
            let compressed = self.take_input().take(2 * MAX_BYTES as u64);
            self.input = Box::new(MultiGzDecoder::new(compressed));
            self.gzip_layers += 1;
        }
        Ok(())
    }

    /// Reads two bytes, and puts them back in front of the input.
    fn peek_two_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.input.by_ref().take(2).read_to_end(&mut start)?;
        let rest = self.take_input();
        self.input = Box::new(Cursor::new(start.clone()).chain(rest));
        Ok(start)
    }

    fn take_input(&mut self) -> Input<'a> {
        std::mem::replace(&mut self.input, Box::new(io::empty()))
    }

    fn enforce_size_limit(&mut self) {
        self.total_bytes += self.bytes.len();
        if self.total_bytes > MAX_BYTES {
            let excess = self.total_bytes - MAX_BYTES;
            self.bytes.truncate(self.bytes.len() - excess);
            self.error = Some(InputError::TooLarge);
        }
    }

    fn decode_bytes(&mut self) {
        if self.decoder.is_none() {
            self.detect_encoding();
        }
        let decoder = self
            .decoder
            .get_or_insert_with(|| self.encoding.new_decoder());
        let most_needed = decoder.max_utf8_buffer_length(self.bytes.len());
        self.text.reserve(most_needed.unwrap_or(0));
        // With that much room the decoder consumes every byte, and it replaces invalid ones.
        let _ = decoder.decode_to_string(&self.bytes, &mut self.text, self.is_last);
    }

    fn detect_encoding(&mut self) {
        if let Some((encoding, _)) = Encoding::for_bom(&self.bytes) {
            self.encoding = encoding;
            self.has_byte_order_mark = true;
        } else if let Some(label) = declared_encoding(&self.bytes)
            && let Some(encoding) = Encoding::for_label_no_replacement(label)
        {
            // A declaration that reads as ASCII is not in UTF-16, whatever it says. This maps UTF-16 to UTF-8.
            self.encoding = encoding.output_encoding();
        }
    }
}

/// The name of the encoding in the XML declaration.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = &rest[..memchr::memchr(b'>', rest)?];
    let attribute = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    attribute.split(|byte| matches!(byte, b'"' | b'\'')).nth(1)
}
