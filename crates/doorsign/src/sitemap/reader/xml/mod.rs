//! The XML formats: URL sets, indexes, RSS and Atom.
//!
//! This module runs quick-xml over one window at a time, and resumes after broken markup. It passes
//! tags and text to a [`Document`], which builds the entries.

mod document;
mod draft;
mod extensions;
mod namespaces;
mod stack;
mod tag;

use std::io::BufRead;
use std::ops::Range;

use document::Document;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

use super::output::Output;
use super::position::PositionCounter;
use super::window::Window;
use crate::sitemap::fault::quoted;
use crate::sitemap::{FaultKind, Position};
use crate::window::{equal, find};

/// Markup that is still unclosed after this many bytes counts as broken.
const MAX_MARKUP_BYTES: usize = 1 << 20;
/// Each recovery may scan far ahead, so the total is limited to keep the time linear.
const MAX_RESCANNED_BYTES: usize = 256 << 20;
const BYTE_ORDER_MARK: char = '\u{FEFF}';

#[derive(Default)]
pub(super) struct XmlParser {
    document: Document,
    /// Whether any event has been read. The XML declaration must be the first.
    has_started: bool,
    rescanned_bytes: usize,
}

/// Something that starts with `<` and is not well-formed. The offsets are in the window's text.
#[derive(Clone, Copy)]
enum BrokenMarkup {
    /// It has no end in the window, though more text may yet bring one.
    Unclosed { start: usize },
    /// It ends in `>` but is not a tag, as with `< b>` or `<a<b>`.
    NotATag { start: usize, end: usize },
}

impl XmlParser {
    /// Reads as much of the window as is complete, and returns how many bytes that consumed.
    pub fn read(&mut self, window: &mut Window, output: &mut Output) -> usize {
        // Stopping just before a `<` cannot split an entity.
        let end = if window.is_last {
            window.text.len()
        } else {
            window.text.rfind('<').unwrap_or(0)
        };
        let mut offset = 0;
        while offset < end && !output.is_stopped {
            let Err(broken) = self.read_events(window, offset..end, output) else {
                break;
            };
            let scanned = match broken {
                BrokenMarkup::Unclosed { start } => {
                    // The next window starts at this markup, and may hold its end.
                    if !window.is_last && end - start < MAX_MARKUP_BYTES {
                        return start;
                    }
                    start..end
                }
                BrokenMarkup::NotATag { start, end } => start..end,
            };
            self.rescanned_bytes += scanned.len();
            offset = self.recover(window, scanned.start..end, output);
        }
        if window.is_last && !output.is_stopped {
            // After an input error, unclosed elements are no further fault.
            if window.error.is_none() {
                self.document
                    .check_all_closed(window.position_of(end), output);
            }
            self.document.keep_unfinished_entry(output);
        }
        end
    }

    /// Treats the broken markup at the start of `range` as text up to the next `<`, and returns that offset.
    fn recover(&mut self, window: &mut Window, range: Range<usize>, output: &mut Output) -> usize {
        let position = window.position_of(range.start);
        let rest = &window.text[range.clone()];
        let length = match memchr::memchr(b'<', &rest.as_bytes()[1..]) {
            Some(distance) => 1 + distance,
            None => rest.len(),
        };
        // A tag that the end of the file cuts off is reported as an unclosed element instead.
        let is_cut_off = window.is_last && length == rest.len();
        if self.rescanned_bytes > MAX_RESCANNED_BYTES {
            let message = "the XML is too broken to read any further";
            output.add_fault(FaultKind::Unreadable, position, message);
        } else if !is_cut_off {
            let text = &rest[..length];
            let message = format!("{} is not a tag, and is read as text", quoted(text));
            output.add_fault(FaultKind::IllFormed, position, message);
            self.document.add_text(text);
        }
        range.start + length
    }

    /// Reads a range of the window, up to the first broken markup.
    fn read_events(
        &mut self,
        window: &mut Window,
        range: Range<usize>,
        output: &mut Output,
    ) -> Result<(), BrokenMarkup> {
        let text = &window.text[..range.end];
        let mut reader = lenient_reader(&text[range.start..]);
        let mut reader_start = range.start;
        // quick-xml skips a byte order mark without counting it in its offsets.
        if text[range.start..].starts_with(BYTE_ORDER_MARK) {
            reader_start += BYTE_ORDER_MARK.len_utf8();
        }
        let mut span = EventSpan {
            window_text: &window.text,
            counter: &mut window.counter,
            start: reader_start,
            end: reader_start,
        };
        while !output.is_stopped {
            let event = reader.read_event();
            span.start = span.end;
            span.end = reader_start + reader.buffer_position() as usize;
            match event {
                Ok(Event::Start(tag)) if is_tag(&tag) => {
                    self.document.open(&tag, span.position(), output);
                    // Most elements hold only plain text, and looking ahead costs less than two more events.
                    let name = tag.name().into_inner();
                    if !output.is_stopped
                        && let Some(content) = plain_content(&text[span.end..], name)
                    {
                        let length = content.len() + "</>".len() + name.len();
                        reader.stream().consume(length);
                        span.start = span.end + content.len();
                        span.end += length;
                        self.document.add_text(content);
                        self.document.close(name, || span.position(), output);
                    }
                }
                Ok(Event::Empty(tag)) if is_tag(&tag) => {
                    let position = span.position();
                    self.document.open(&tag, position, output);
                    self.document
                        .close(tag.name().as_ref(), || position, output);
                }
                Ok(Event::End(tag)) if is_tag(&tag) => {
                    self.document.close(&tag, || span.position(), output);
                }
                Ok(Event::Start(_) | Event::Empty(_) | Event::End(_)) => {
                    return Err(BrokenMarkup::NotATag {
                        start: span.start,
                        end: span.end,
                    });
                }
                Ok(Event::Text(piece)) => self.read_text(&piece, &mut span, output),
                Ok(Event::CData(piece)) => self.document.add_text(&piece),
                Ok(Event::GeneralRef(entity)) => self.read_entity(&entity, &mut span, output),
                Ok(Event::Decl(_)) if self.has_started => {
                    let message = "there is text before the XML declaration";
                    output.add_fault(FaultKind::LeadingText, span.position(), message);
                }
                // An HTML page is reported at its `html` element instead.
                Ok(Event::DocType(content))
                    if !content.to_ascii_lowercase().starts_with("html") =>
                {
                    let message = "the DTD is ignored, and its entities are not expanded";
                    output.add_fault(FaultKind::Doctype, span.position(), message);
                }
                Ok(Event::Eof) => break,
                Ok(_) => {}
                Err(_) => return Err(BrokenMarkup::Unclosed { start: span.start }),
            }
            self.has_started = true;
        }
        Ok(())
    }

    fn read_text(&mut self, text: &str, span: &mut EventSpan, output: &mut Output) {
        // quick-xml starts a new event at every `&`, so a bare one is always the first character.
        if text.starts_with('&') {
            let message = "a bare & is not valid XML, and is kept as it is; write &amp;";
            output.add_fault(FaultKind::Escaping, span.position(), message);
        }
        self.document.add_text(text);
    }

    fn read_entity(&mut self, entity: &BytesRef, span: &mut EventSpan, output: &mut Output) {
        if let Some(text) = resolve_xml_entity(entity) {
            self.document.add_text(text);
            if text == "&" && span.following_text().starts_with("amp;") {
                let message = "&amp;amp; is escaped twice, and is decoded once";
                output.add_fault(FaultKind::Escaping, span.position(), message);
            }
        } else if let Ok(Some(character)) = entity.resolve_char_ref() {
            self.document.add_text(character.encode_utf8(&mut [0; 4]));
        } else {
            self.document.add_text(span.text());
            let entity = quoted(span.text());
            let message =
                format!("{entity} is not one of XML's own entities, and is kept as it is");
            output.add_fault(FaultKind::Escaping, span.position(), message);
        }
    }
}

/// The place of the current event in the window.
struct EventSpan<'a> {
    window_text: &'a str,
    counter: &'a mut PositionCounter,
    start: usize,
    end: usize,
}

impl EventSpan<'_> {
    #[inline]
    fn position(&mut self) -> Position {
        self.counter.advance_to(self.window_text, self.start)
    }

    fn text(&self) -> &str {
        &self.window_text[self.start..self.end]
    }

    fn following_text(&self) -> &str {
        &self.window_text[self.end..]
    }
}

/// A window starts in the middle of the document, so [`Document`] matches the end tags itself.
fn lenient_reader(text: &str) -> quick_xml::Reader<&[u8]> {
    let mut reader = quick_xml::Reader::from_str(text);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;
    reader
}

/// Whether the text between `<` and `>` is a tag. quick-xml takes anything there for one.
#[inline]
fn is_tag(content: &str) -> bool {
    if !content.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return false;
    }
    // Tags are too short to repay a call to `memchr`.
    let mut has_another_bracket = false;
    for byte in content.bytes() {
        has_another_bracket |= byte == b'<';
    }
    !has_another_bracket
}

/// The text before the end tag of `name`, if no other markup and no entity comes first.
#[inline]
fn plain_content<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let length = find(text.as_bytes(), 0, |bytes| {
        equal(bytes, b'<') | equal(bytes, b'&')
    });
    let (content, markup) = text.split_at(length);
    let after_name = markup.strip_prefix("</")?.strip_prefix(name)?;
    after_name.starts_with('>').then_some(content)
}
