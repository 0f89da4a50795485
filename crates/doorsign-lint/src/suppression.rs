//! Comments that turn lints off: `doorsign: ignore CODE...` and `doorsign: ignore-file CODE...`.

use std::collections::{HashMap, HashSet};

use crate::Finding;

const MARKER: &str = "doorsign:";

/// The codes that a file's comments turn off.
#[derive(Default)]
pub(crate) struct Suppressions {
    in_whole_file: HashSet<String>,
    by_line: HashMap<u32, HashSet<String>>,
}

impl Suppressions {
    /// A comment after a record covers that line. A comment on a line of its own covers the next line with content.
    pub fn read(text: &[u8]) -> Self {
        let mut suppressions = Self::default();
        if memchr::memmem::find(text, MARKER.as_bytes()).is_none() {
            return suppressions;
        }
        let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
        let mut pending_codes = HashSet::new();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let (content, comment) = split_off_comment(line);
            let mut words = words_after_marker(comment);
            match words.next() {
                Some("ignore") => pending_codes.extend(words.map(str::to_owned)),
                Some("ignore-file") => suppressions.in_whole_file.extend(words.map(str::to_owned)),
                _ => {}
            }
            let has_content = !content.trim_matches([' ', '\t', '\u{FEFF}']).is_empty();
            if has_content && !pending_codes.is_empty() {
                suppressions
                    .by_line
                    .insert(number, std::mem::take(&mut pending_codes));
            }
        }
        suppressions
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        if self.in_whole_file.contains(finding.code) {
            return true;
        }
        let on_its_line = self.by_line.get(&finding.place.line);
        on_its_line.is_some_and(|codes| codes.contains(finding.code))
    }
}

/// Splits a line of robots.txt or of XML where its comment starts.
fn split_off_comment(line: &str) -> (&str, &str) {
    line.split_once('#')
        .or_else(|| line.split_once("<!--"))
        .unwrap_or((line, ""))
}

fn words_after_marker(comment: &str) -> impl Iterator<Item = &str> {
    let (_, instruction) = comment.split_once(MARKER).unwrap_or_default();
    instruction
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
}
