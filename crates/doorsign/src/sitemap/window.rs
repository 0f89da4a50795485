//! A moving window of decoded text over a body that may be gzipped, within the size limit.

use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::{FaultKind, MAX_BYTES, Position};

const STEP: usize = 1 << 16;
const MOST_GZIP_LAYERS: usize = 3;

type Input<'a> = Box<dyn Read + Send + 'a>;

/// Counts lines and columns up to ever later places in the window.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    at: usize,
    position: Position,
}

impl Counter {
    #[inline]
    pub fn position_of(&mut self, text: &str, at: usize) -> Position {
        let mut passed = text.as_bytes().get(self.at..at).unwrap_or_default();
        let is_unusual = |byte: u8| (byte as i8) < b' ' as i8;
        if passed
            .iter()
            .fold(false, |any, &byte| any | is_unusual(byte))
        {
            let ends = memchr::memchr2_iter(b'\n', b'\r', passed).map(|end| self.at + end);
            for end in ends.filter(|&end| !text[end..].starts_with("\r\n")) {
                (self.position, passed) = (
                    Position {
                        line: self.position.line + 1,
                        column: 1,
                    },
                    &text.as_bytes()[end + 1..at],
                );
            }
            self.position.column +=
                passed.iter().filter(|&&byte| byte as i8 >= -0x40).count() as u32;
        } else {
            self.position.column += passed.len() as u32;
        }
        self.at = self.at.max(at);
        self.position
    }
}

pub(super) struct Window<'a> {
    input: Input<'a>,
    decoder: Option<Decoder>,
    bytes: Vec<u8>,
    total: usize,
    pub text: String,
    pub counter: Counter,
    pub ended: bool,
    /// Why the input ended early.
    pub failure: Option<(FaultKind, String)>,
    pub gzip_layers: usize,
    pub encoding: &'static Encoding,
    pub has_mark: bool,
}

impl<'a> Window<'a> {
    pub fn new(input: Input<'a>) -> Self {
        let counter = Counter {
            at: 0,
            position: Position { line: 1, column: 1 },
        };
        let (bytes, text) = (Vec::new(), String::new());
        Self {
            input,
            decoder: None,
            bytes,
            total: 0,
            text,
            counter,
            ended: false,
            failure: None,
            gzip_layers: 0,
            encoding: UTF_8,
            has_mark: false,
        }
    }

    /// Drops the text before `used`, and reads on. The window's edges do not depend on how the input is cut up.
    pub fn advance(&mut self, used: usize) {
        self.counter.position_of(&self.text, used);
        self.counter.at -= used;
        self.text.drain(..used);
        let wanted = STEP.max(self.text.len());
        self.bytes.clear();
        let unwrapped = if self.decoder.is_none() {
            self.unwrap_gzip()
        } else {
            Ok(())
        };
        let read = unwrapped.and_then(|()| {
            self.input
                .by_ref()
                .take(wanted as u64)
                .read_to_end(&mut self.bytes)
        });
        self.failure = read.err().map(|error| {
            (
                FaultKind::Unreadable,
                format!("the rest cannot be read: {error}"),
            )
        });
        self.total += self.bytes.len();
        if self.total > MAX_BYTES {
            self.bytes
                .truncate(self.bytes.len() - (self.total - MAX_BYTES));
            self.failure = Some((
                FaultKind::TooLarge,
                "the sitemap is longer than the limit of 50 MiB; the rest is not read".into(),
            ));
        }
        self.ended = self.bytes.len() < wanted || self.failure.is_some();
        let decoder = self.decoder.get_or_insert_with(|| {
            let marked = Encoding::for_bom(&self.bytes).map(|(encoding, _)| encoding);
            (self.has_mark, self.encoding) = (
                marked.is_some(),
                marked.or_else(|| declared(&self.bytes)).unwrap_or(UTF_8),
            );
            self.encoding.new_decoder()
        });
        self.text.reserve(
            decoder
                .max_utf8_buffer_length(self.bytes.len())
                .unwrap_or(0),
        );
        let _ = decoder.decode_to_string(&self.bytes, &mut self.text, self.ended);
    }

    fn unwrap_gzip(&mut self) -> io::Result<()> {
        loop {
            let mut magic = Vec::new();
            self.input.by_ref().take(2).read_to_end(&mut magic)?;
            let is_gzip = magic == [0x1F, 0x8B] && self.gzip_layers < MOST_GZIP_LAYERS;
            let whole =
                Cursor::new(magic).chain(std::mem::replace(&mut self.input, Box::new(io::empty())));
            if !is_gzip {
                self.input = Box::new(whole);
                return Ok(());
            }
            // Each layer has a budget, or endless empty members would be read for ever.
            self.input = Box::new(flate2::read::MultiGzDecoder::new(
                whole.take(2 * MAX_BYTES as u64),
            ));
            self.gzip_layers += 1;
        }
    }
}

/// The encoding to read in, for bytes with no byte order mark. If the declaration can be read, they are not UTF-16.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(declared_label(bytes)?).map(Encoding::output_encoding)
}

/// The name of the encoding in the XML declaration.
pub(super) fn declared_label(bytes: &[u8]) -> Option<&[u8]> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = &rest[..memchr::memchr(b'>', rest)?];
    let after_name = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    after_name.split(|byte| matches!(byte, b'"' | b'\'')).nth(1)
}
