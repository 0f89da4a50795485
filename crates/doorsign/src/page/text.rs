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
        let mut text = String::with_capacity(self.content.len());
        let mut start = 0;
        for hidden in &self.no_snippet {
            text.push_str(&self.content[start..hidden.start]);
            text.push('\n');
            start = hidden.end;
        }
        text.push_str(&self.content[start..]);
        text
    }

    /// Appends text that may be shown in excerpts.
    pub(super) fn push(&mut self, text: &str) {
        push_collapsed(&mut self.content, text);
    }

    /// Appends text from within a `data-nosnippet` element.
    pub(super) fn push_no_snippet(&mut self, text: &str) {
        let start = self.content.len();
        self.push(text);
        let end = self.content.len();
        match self.no_snippet.last_mut() {
            Some(previous) if previous.end == start => previous.end = end,
            _ => self.no_snippet.push(start..end),
        }
    }

    /// Ends the current line, unless it is empty.
    pub(super) fn end_block(&mut self) {
        if self.content.ends_with(' ') {
            self.content.pop();
        }
        if !self.content.is_empty() && !self.content.ends_with('\n') {
            self.content.push('\n');
        }
    }
}

/// Appends text with each run of white space and control characters reduced to one space.
pub(super) fn push_collapsed(out: &mut String, mut text: &str) {
    let can_be_copied = is_collapsed(text.as_bytes());
    if !needs_space(out) {
        text = text.trim_ascii_start();
    }
    if can_be_copied {
        out.push_str(text);
        return;
    }
    for (index, word) in text.split(|character| character <= ' ').enumerate() {
        if index > 0 && needs_space(out) {
            out.push(' ');
        }
        out.push_str(word);
    }
}

/// Whether the text ends in a word, so that a space must come before the next one.
fn needs_space(text: &str) -> bool {
    text.as_bytes()
        .last()
        .is_some_and(|last| !last.is_ascii_whitespace())
}

/// Whether there is no control character and no double space, which is true of most text.
fn is_collapsed(bytes: &[u8]) -> bool {
    let Some(&last) = bytes.last() else {
        return true;
    };
    // The loop has no branch and no early exit, so the compiler makes it test many bytes at a time.
    let mut has_excess = false;
    for (&byte, &next) in bytes.iter().zip(&bytes[1..]) {
        has_excess |= byte < b' ';
        has_excess |= (byte == b' ') & (next == b' ');
    }
    !has_excess && last >= b' '
}
