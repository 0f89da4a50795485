//! A page's visible text.

use std::ops::Range;

/// Visible text with white space collapsed, a line for each block, and the `data-nosnippet` parts marked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Text {
    /// All of it.
    pub content: String,
    /// The byte ranges that must stay out of excerpts, in order.
    pub no_snippet: Vec<Range<usize>>,
}

impl Text {
    /// The content, with each `data-nosnippet` part replaced by a line end.
    pub fn for_snippets(&self) -> String {
        let starts = [0]
            .into_iter()
            .chain(self.no_snippet.iter().map(|part| part.end));
        let ends = self
            .no_snippet
            .iter()
            .map(|part| part.start)
            .chain([self.content.len()]);
        starts
            .zip(ends)
            .map(|(start, end)| &self.content[start..end])
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub(super) fn push(&mut self, text: &str, hidden: bool) {
        let start = self.content.len();
        push_collapsed(&mut self.content, text);
        match self.no_snippet.last_mut() {
            _ if !hidden => {}
            Some(part) if part.end == start => part.end = self.content.len(),
            _ => self.no_snippet.push(start..self.content.len()),
        }
    }

    pub(super) fn end_block(&mut self) {
        if self.content.ends_with(' ') {
            self.content.pop();
        }
        if !self.content.is_empty() && !self.content.ends_with('\n') {
            self.content.push('\n');
        }
    }
}

pub(super) fn push_collapsed(out: &mut String, text: &str) {
    let after_space = out.as_bytes().last().is_none_or(u8::is_ascii_whitespace);
    let (text, bytes) = (
        if after_space {
            text.trim_ascii_start()
        } else {
            text
        },
        text.as_bytes(),
    );
    // Most text is collapsed already, and this test runs many bytes at a time.
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    let untidy = pairs.fold(false, |any, (&one, &next)| {
        any | (one < b' ') | ((one == b' ') & (next == b' '))
    });
    if !untidy && bytes.last().is_none_or(|&last| last >= b' ') {
        return out.push_str(text);
    }
    for (position, word) in text.split(|c| c <= ' ').enumerate() {
        if position > 0
            && out
                .as_bytes()
                .last()
                .is_some_and(|last| !last.is_ascii_whitespace())
        {
            out.push(' ');
        }
        out.push_str(word);
    }
}
