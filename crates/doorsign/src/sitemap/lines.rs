//! The formats that are lines: text sitemaps, and ALIWEB's site.idx.

use super::fields::Output;
use super::window::Window;
use super::{Entry, Format, Position};

pub(super) struct Lines {
    is_aliweb: bool,
    record: Option<Entry>,
}

impl Lines {
    pub fn new(start: &str, output: &mut Output) -> Self {
        let starts_with = |line: &str, text: &str| {
            line.trim_start()
                .get(..text.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(text))
        };
        let any_line = |text| {
            start
                .split(['\n', '\r'])
                .any(|line| starts_with(line, text))
        };
        let is_aliweb = any_line("template-type:");
        let is_text = start.is_empty() || any_line("http") || any_line("/");
        output.format = if is_aliweb {
            Some(Format::Aliweb)
        } else {
            is_text.then_some(Format::Text)
        };
        Self {
            is_aliweb,
            record: None,
        }
    }

    /// Reads the whole lines of the window, and says how far that was.
    pub fn read(&mut self, window: &mut Window, output: &mut Output) -> usize {
        let text = &window.text[..];
        if output.format.is_none() {
            window.ended = true;
            return 0;
        }
        // A last line that was cut off would be half an address.
        let is_whole = window.ended && window.failure.is_none();
        let lines = text
            .strip_suffix('\r')
            .filter(|_| !window.ended)
            .unwrap_or(text);
        let end = if is_whole {
            text.len()
        } else {
            lines.rfind(['\n', '\r']).map_or(0, |end| end + 1)
        };
        let mut at = 0;
        while at < end {
            let length =
                memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..end]).unwrap_or(end - at);
            let (line, position) = (&text[at..at + length], window.counter.position_of(text, at));
            at += length + 1 + usize::from(text[at + length..].starts_with("\r\n"));
            if self.is_aliweb {
                self.template_line(line, position, output);
            } else if !line.trim().is_empty()
                && !line.starts_with('#')
                && let Some(loc) = output.url(line, position)
            {
                output.entry(
                    Entry {
                        loc,
                        position,
                        ..Entry::default()
                    },
                    false,
                );
            }
        }
        if window.ended {
            self.end_record(output);
        }
        end
    }

    fn template_line(&mut self, line: &str, position: Position, output: &mut Output) {
        let (name, value) = line.split_once(':').unwrap_or((line.trim(), ""));
        match name.to_ascii_lowercase().as_str() {
            "" | "template-type" => self.end_record(output),
            "uri" | "url" | "uri-v1" => {
                let record = self.record.get_or_insert_default();
                (record.loc, record.position) = (
                    output.url(value.trim(), position).unwrap_or_default(),
                    position,
                );
            }
            "last-revision-date" | "last-revision-date-v1" => {
                self.record.get_or_insert_default().lastmod = output.date(value, position)
            }
            _ => {}
        }
    }

    fn end_record(&mut self, output: &mut Output) {
        if let Some(entry) = self.record.take().filter(|entry| !entry.loc.is_empty()) {
            output.entry(entry, false);
        }
    }
}
