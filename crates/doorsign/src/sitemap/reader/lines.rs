//! The formats that are made of lines: text sitemaps, and ALIWEB's site.idx.

use super::output::Output;
use super::window::Window;
use crate::sitemap::{Entry, Format, Position};

/// The format that the first lines of a file suggest, if any.
pub(super) fn detect_format(start: &str) -> Option<Format> {
    if has_line_starting_with(start, "template-type:") {
        return Some(Format::Aliweb);
    }
    let has_url = has_line_starting_with(start, "http") || has_line_starting_with(start, "/");
    (has_url || start.is_empty()).then_some(Format::Text)
}

/// Case and indentation are ignored.
fn has_line_starting_with(text: &str, prefix: &str) -> bool {
    text.split(['\n', '\r']).any(|line| {
        let start = line.trim_start().get(..prefix.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    })
}

#[derive(Default)]
pub(super) struct LineParser {
    /// The ALIWEB record that is being read. A record is a run of `Name: value` lines.
    record: Option<Entry>,
}

impl LineParser {
    /// Reads the complete lines of the window, and returns how many bytes that consumed.
    pub fn read(&mut self, window: &mut Window, output: &mut Output) -> usize {
        let end = end_of_complete_lines(window);
        let mut line_start = 0;
        while line_start < end {
            let position = window.position_of(line_start);
            let rest = &window.text[line_start..end];
            let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let (line, after_line) = rest.split_at(length);
            if output.format == Some(Format::Aliweb) {
                self.read_aliweb_line(line, position, output);
            } else {
                read_url_line(line, position, output);
            }
            let line_end_length = if after_line.starts_with("\r\n") { 2 } else { 1 };
            line_start += length + line_end_length;
        }
        if window.is_last {
            self.end_record(output);
        }
        end
    }

    fn read_aliweb_line(&mut self, line: &str, position: Position, output: &mut Output) {
        let (name, value) = line.split_once(':').unwrap_or((line.trim(), ""));
        match name.to_ascii_lowercase().as_str() {
            // A blank line ends a record, and so does the first line of the next.
            "" | "template-type" => self.end_record(output),
            "uri" | "url" | "uri-v1" => {
                let record = self.record.get_or_insert_default();
                record.loc = output.parse_url(value.trim(), position).unwrap_or_default();
                record.position = position;
            }
            "last-revision-date" | "last-revision-date-v1" => {
                let record = self.record.get_or_insert_default();
                record.lastmod = output.parse_date(value, position);
            }
            _ => {}
        }
    }

    fn end_record(&mut self, output: &mut Output) {
        if let Some(entry) = self.record.take()
            && !entry.loc.is_empty()
        {
            output.add_page(entry);
        }
    }
}

/// The offset after the last line that is known to be complete.
fn end_of_complete_lines(window: &Window) -> usize {
    let mut text = window.text.as_str();
    // The last line needs no line end, unless the input was cut off. Then it may be half a URL.
    if window.is_last && window.error.is_none() {
        return text.len();
    }
    if !window.is_last {
        // A final CR may be the first half of a CRLF.
        text = text.strip_suffix('\r').unwrap_or(text);
    }
    match text.rfind(['\n', '\r']) {
        Some(line_end) => line_end + 1,
        None => 0,
    }
}

fn read_url_line(line: &str, position: Position, output: &mut Output) {
    if line.trim_start().is_empty() || line.starts_with('#') {
        return;
    }
    if let Some(loc) = output.parse_url(line, position) {
        output.add_page(Entry {
            loc,
            position,
            ..Entry::default()
        });
    }
}
