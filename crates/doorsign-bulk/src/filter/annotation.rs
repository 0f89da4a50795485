//! Adds a decision to a row, in the table's own form. A plain list becomes CSV.

use doorsign_files::table::{Form, Layout, Row, push_cell, push_text_cell};
use serde_json::json;

use crate::Decision;

const COLUMNS: [&str; 5] = ["allowed", "reason", "rule", "captured", "agent"];

pub(super) struct Annotation<'a> {
    layout: &'a Layout,
    names: [String; 5],
}

impl<'a> Annotation<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let mut names = COLUMNS.map(str::to_owned);
        while names.iter().any(|name| layout.column(&[name]).is_some()) {
            names = names.map(|name| format!("robots_{name}"));
        }
        Self { layout, names }
    }

    pub fn header(&self) -> Vec<u8> {
        let Layout {
            form,
            columns,
            key,
            preamble,
            ..
        } = self.layout;
        let text = preamble.strip_suffix(b"\n").unwrap_or(preamble);
        let (text, line_end) = preamble.split_at(text.strip_suffix(b"\r").unwrap_or(text).len());
        let has_header = !columns[*key].is_empty();
        let (mut header, separator) = match *form {
            Form::Json => return preamble.clone(),
            Form::Separated(_) if !has_header => return preamble.clone(),
            Form::Separated(separator) => (text.to_vec(), separator),
            Form::Lines if has_header => (text.to_vec(), b','),
            Form::Lines => (b"url".to_vec(), b','),
        };
        self.names
            .iter()
            .for_each(|name| header.extend([&[separator], name.as_bytes()].concat()));
        header.extend(if line_end.is_empty() { b"\n" } else { line_end });
        header
    }

    pub fn push(&self, out: &mut Vec<u8>, row: Row, allowed: bool, decision: &Decision) {
        let (rule, captured) = (
            decision.rule(),
            decision.captured.map(|date| format!("{date:.0}")),
        );
        let agent = decision.agent.map(|agent| agent.name());
        let texts = [
            Some(decision.reason.name()),
            rule.as_deref(),
            captured.as_deref(),
            agent,
        ];
        match self.layout.form {
            Form::Json => self.push_json(out, row, allowed, texts),
            Form::Lines => self.push_cells(out, row, b',', allowed, texts),
            Form::Separated(separator) => self.push_cells(out, row, separator, allowed, texts),
        }
        let line_end = &row.raw[row.text().len()..];
        out.extend(if line_end.is_empty() { b"\n" } else { line_end });
    }

    fn push_cells(
        &self,
        out: &mut Vec<u8>,
        row: Row,
        separator: u8,
        allowed: bool,
        texts: [Option<&str>; 4],
    ) {
        let width = self.layout.columns.len();
        let written = match (self.layout.form, row.key()) {
            (Form::Separated(_), Ok(_)) if row.width() <= width => {
                out.extend(row.text());
                row.width()
            }
            (Form::Separated(_), Ok(_)) => {
                // Only empty cells stand past the last column.
                for column in 0..width {
                    out.extend((column > 0).then_some(separator));
                    push_cell(
                        out,
                        row.cell(column).unwrap_or_default().as_bytes(),
                        separator,
                    );
                }
                width
            }
            // A malformed row becomes one cell, so that it cannot shift the columns or swallow the next row.
            (_, url) => {
                push_text_cell(
                    out,
                    url.as_ref().map_or(row.text(), |url| url.as_bytes()),
                    separator,
                );
                1
            }
        };
        out.extend(std::iter::repeat_n(separator, 1 + width - written));
        out.extend(if allowed { "true" } else { "false" }.as_bytes());
        for text in texts {
            out.push(separator);
            push_text_cell(out, text.unwrap_or_default().as_bytes(), separator);
        }
    }

    fn push_json(&self, out: &mut Vec<u8>, row: Row, allowed: bool, texts: [Option<&str>; 4]) {
        match row.text().trim_ascii() {
            [open @ .., b'}'] if row.key().is_ok() && open.trim_ascii() != b"{" => out.extend(open),
            text => {
                out.extend(format!("{{\"row\":{}", json!(String::from_utf8_lossy(text))).as_bytes())
            }
        }
        let values = std::iter::once(json!(allowed)).chain(texts.map(|text| json!(text)));
        for (name, value) in self.names.iter().zip(values) {
            // A row far down may have a field that the first ones lack.
            let prefix = if row.has_field(name) { "robots_" } else { "" };
            out.extend(format!(",\"{prefix}{name}\":{value}").as_bytes());
        }
        out.push(b'}');
    }
}
