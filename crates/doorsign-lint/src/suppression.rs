//! Comments that turn lints off: `doorsign: ignore CODE...` and `doorsign: ignore-file CODE...`.

use std::collections::HashSet;

use crate::Finding;

/// Each code with its line, or `None` for the whole file.
pub(crate) struct Suppressions(HashSet<(String, Option<u32>)>);

impl Suppressions {
    /// A comment after a record covers its line, and one on a line of its own the next record.
    pub fn read(text: &[u8]) -> Self {
        let (mut found, mut waiting) = (HashSet::new(), Vec::new());
        if memchr::memmem::find(text, b"doorsign:").is_none() {
            return Self(found);
        }
        let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let (content, comment) = line
                .split_once('#')
                .or_else(|| line.split_once("<!--"))
                .unwrap_or((line, ""));
            let order = comment
                .split_once("doorsign:")
                .map_or("", |(_, order)| order);
            let mut words = order
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty())
                .map(str::to_owned);
            match words.next().as_deref() {
                Some("ignore") => waiting.extend(words),
                Some("ignore-file") => found.extend(words.map(|code| (code, None))),
                _ => {}
            }
            if !content.trim_matches([' ', '\t', '\u{FEFF}']).is_empty() {
                found.extend(waiting.drain(..).map(|code| (code, Some(number))));
            }
        }
        Self(found)
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        !self.0.is_empty()
            && [None, Some(finding.place.line)]
                .into_iter()
                .any(|line| self.0.contains(&(finding.code.to_owned(), line)))
    }
}
