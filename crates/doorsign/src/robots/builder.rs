//! Turns the values of Allow and Disallow records into a [`RuleSet`].

use super::dialect::{Reading, Syntax};
use super::key::Key;
use super::pattern::{Shape, can_match};
use super::rule_set::{Entry, RuleSet, Written};
use super::scanner::{Scanned, is_space};
use crate::window::WIDTH;

#[derive(Default)]
pub(super) struct Builder {
    text: Vec<u8>,
    entries: Vec<Entry>,
    written: Written,
}

impl Builder {
    pub fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
        self.written.clear();
    }

    /// Adds what a record stands for: no rule, one or several.
    #[inline(always)]
    pub fn add(&mut self, source: &[u8], record: &Scanned, reading: &Reading) {
        let (span, allow) = (record.value.clone(), record.key == Key::Allow);
        match record.shape {
            Some(shape) if reading.wildcards && !(allow && reading.index_page_opens_folder) => {
                if self.entries.len() == self.entries.capacity() {
                    self.make_room(source.len() - span.start);
                }
                let end = self.text.len() + span.len();
                // A copy of fixed size needs no call and no branch on the length.
                match source[span.start..].first_chunk::<WIDTH>() {
                    Some(window) if span.len() <= WIDTH => self.text.extend_from_slice(window),
                    _ => self.text.extend_from_slice(&source[span]),
                }
                self.text.truncate(end);
                self.close(shape, allow, record.line);
            }
            _ => self.add_any(&source[span], allow, record.line, reading),
        }
    }

    #[inline(never)]
    fn make_room(&mut self, bytes_left: usize) {
        self.text.reserve(bytes_left + WIDTH);
        self.entries.reserve(bytes_left / 16 + 2);
    }

    #[inline(never)]
    fn add_any(&mut self, value: &[u8], allow: bool, line: u32, reading: &Reading) {
        if !can_match(value, reading) {
            return;
        }
        let words = || {
            value
                .split(|&byte| is_space(byte))
                .filter(|word| !word.is_empty())
        };
        let several = reading.syntax == Syntax::Repairing
            && value.iter().fold(false, |any, &byte| any | is_space(byte));
        if several && words().all(|word| word[0] == b'/') {
            return words().for_each(|word| self.rewrite(word, word, allow, line, reading));
        }
        self.rewrite(value, value, allow, line, reading);
        if allow
            && reading.index_page_opens_folder
            && let Some(slash) = value.iter().rposition(|&byte| byte == b'/')
            && value[slash..].starts_with(b"/index.htm")
        {
            self.rewrite(
                &[&value[..=slash], b"$"].concat(),
                value,
                allow,
                line,
                reading,
            );
        }
    }

    fn rewrite(
        &mut self,
        pattern: &[u8],
        written: &[u8],
        allow: bool,
        line: u32,
        reading: &Reading,
    ) {
        let start = self.text.len();
        let shape = Shape::compile(pattern, reading, &mut self.text);
        if self.text[start..] != *written {
            self.written
                .push((self.entries.len() as u32, written.into()));
        }
        self.close(shape, allow, line);
    }

    #[inline(always)]
    fn close(&mut self, shape: Shape, allow: bool, line: u32) {
        self.entries
            .push(Entry::new(self.text.len(), shape, allow, line));
    }

    #[inline]
    pub fn finish(self) -> RuleSet {
        RuleSet::new(self.text, &self.entries, self.written)
    }
}
