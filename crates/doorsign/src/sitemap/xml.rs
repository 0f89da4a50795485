//! Runs quick-xml over one window at a time, and picks up again after broken markup.

use std::io::BufRead;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, Event};

use super::FaultKind;
use super::fault::quoted;
use super::fields::Output;
use super::structure::Structure;
use super::window::Window;
use crate::window::{equal, find};

/// Markup that is still open after this many bytes is taken as broken.
const LONGEST_MARKUP: usize = 1 << 20;
/// Each recovery may scan far ahead, so a file cannot ask for them without end.
const MOST_BYTES_RESCANNED: usize = 256 << 20;

#[derive(Default)]
pub(super) struct Xml {
    structure: Structure,
    started: bool,
    rescanned: usize,
}

impl Xml {
    /// Reads as much of the window as is whole, and says how far that was.
    pub fn read(&mut self, window: &mut Window, output: &mut Output) -> usize {
        // Stopping before a `<` splits no entity.
        let end = if window.ended {
            window.text.len()
        } else {
            window.text.rfind('<').unwrap_or(0)
        };
        let mut at = 0;
        while at < end && !output.stopped {
            let Err(broken) = self.read_events(window, at..end, output) else {
                break;
            };
            let rest = &window.text[broken.start..end];
            if broken.is_unclosed && !window.ended && rest.len() < LONGEST_MARKUP {
                return broken.start;
            }
            let position = window.counter.position_of(&window.text, broken.start);
            let next = memchr::memchr(b'<', &rest.as_bytes()[1..]).map(|next| next + 1);
            self.rescanned += if broken.is_unclosed {
                rest.len()
            } else {
                broken.length
            };
            if self.rescanned > MOST_BYTES_RESCANNED {
                output.fault(
                    FaultKind::Unreadable,
                    position,
                    "the XML is too broken to read on",
                );
            } else if next.is_some() || !window.ended {
                let text = &rest[..next.unwrap_or(rest.len())];
                output.fault(
                    FaultKind::IllFormed,
                    position,
                    format!("{} is not a tag, and is read as text", quoted(text)),
                );
                self.structure.text(text);
            }
            at = broken.start + next.unwrap_or(rest.len());
        }
        if window.ended && !output.stopped {
            let position = window.counter.position_of(&window.text, end);
            self.structure
                .finish(position, window.failure.is_none(), output);
        }
        end
    }

    fn read_events(
        &mut self,
        window: &mut Window,
        span: std::ops::Range<usize>,
        output: &mut Output,
    ) -> Result<(), Broken> {
        let (text, counter) = (&window.text[..], &mut window.counter);
        let mut reader = quick_xml::Reader::from_str(&text[span.clone()]);
        let config = reader.config_mut();
        (
            config.allow_dangling_amp,
            config.allow_unmatched_ends,
            config.check_end_names,
        ) = (true, true, false);
        // quick-xml skips a byte order mark without counting it.
        let origin = span.start
            + if text[span.clone()].starts_with('\u{FEFF}') {
                3
            } else {
                0
            };
        let mut end = origin;
        while !output.stopped {
            let (start, event) = (end, reader.read_event());
            end = origin + reader.buffer_position() as usize;
            let mut position = || counter.position_of(text, start);
            let is_tag = |content: &str| {
                content.starts_with(|c: char| c.is_alphabetic() || c == '_')
                    && !content
                        .bytes()
                        .fold(false, |any, byte| any | (byte == b'<'))
            };
            match event {
                Ok(Event::Start(tag)) if is_tag(&tag) => {
                    self.structure.open(&tag, position(), output);
                    let name = tag.name().into_inner();
                    // Most elements hold plain text only, and their next two events cost more than a look ahead.
                    if let Some(content) =
                        plain_content(&text[end..span.end], name).filter(|_| !output.stopped)
                    {
                        self.structure.text(content);
                        self.structure.close(
                            name,
                            || counter.position_of(text, end + content.len()),
                            output,
                        );
                        let length = content.len() + name.len() + "</>".len();
                        reader.stream().consume(length);
                        end += length;
                    }
                }
                Ok(Event::Empty(tag)) if is_tag(&tag) => {
                    self.structure.open(&tag, position(), output);
                    self.structure.close(tag.name().as_ref(), position, output);
                }
                Ok(Event::End(tag)) if is_tag(&tag) => self.structure.close(&tag, position, output),
                Ok(Event::Start(_) | Event::Empty(_) | Event::End(_)) => {
                    return Err(Broken {
                        start,
                        length: end - start,
                        is_unclosed: false,
                    });
                }
                Ok(Event::Text(piece)) => {
                    if piece.starts_with('&') {
                        output.fault(
                            FaultKind::Escaping,
                            position(),
                            "a bare & is kept as it is; XML needs &amp;",
                        );
                    }
                    self.structure.text(&piece);
                }
                Ok(Event::CData(piece)) => self.structure.text(&piece),
                Ok(Event::GeneralRef(entity)) => {
                    let doubled = &*entity == "amp" && text[end..].starts_with("amp;");
                    if !self.entity(&entity) {
                        let message = format!(
                            "{} is not one of XML's own entities, and is kept as it is",
                            quoted(&text[start..end])
                        );
                        output.fault(FaultKind::Escaping, position(), message);
                    } else if doubled {
                        output.fault(
                            FaultKind::Escaping,
                            position(),
                            "&amp;amp; is escaped twice, and is decoded once",
                        );
                    }
                }
                Ok(Event::Decl(_)) if self.started => output.fault(
                    FaultKind::LeadingText,
                    position(),
                    "text stands before the XML declaration",
                ),
                Ok(Event::DocType(content))
                    if !content.to_ascii_lowercase().starts_with("html") =>
                {
                    output.fault(
                        FaultKind::Doctype,
                        position(),
                        "the DTD is ignored, and its entities are not expanded",
                    );
                }
                Ok(Event::Eof) => break,
                Ok(_) => {}
                Err(_) => {
                    return Err(Broken {
                        start,
                        length: 0,
                        is_unclosed: true,
                    });
                }
            }
            self.started = true;
        }
        Ok(())
    }

    /// Whether it is one that XML defines.
    fn entity(&mut self, entity: &BytesRef) -> bool {
        match (resolve_xml_entity(entity), entity.resolve_char_ref()) {
            (Some(text), _) => self.structure.text(text),
            (_, Ok(Some(c))) => self.structure.text(c.encode_utf8(&mut [0; 4])),
            _ => {
                ["&", entity, ";"]
                    .into_iter()
                    .for_each(|piece| self.structure.text(piece));
                return false;
            }
        }
        true
    }
}

/// The text up to the element's end tag, if nothing but text stands there.
#[inline]
fn plain_content<'a>(rest: &'a str, name: &str) -> Option<&'a str> {
    let (content, rest) = rest.split_at(find(rest.as_bytes(), 0, |bytes| {
        equal(bytes, b'<') | equal(bytes, b'&')
    }));
    rest.strip_prefix("</")?
        .strip_prefix(name)?
        .starts_with('>')
        .then_some(content)
}

struct Broken {
    start: usize,
    length: usize,
    /// More text might yet close it.
    is_unclosed: bool,
}
