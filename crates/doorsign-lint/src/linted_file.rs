//! A robots.txt, prepared once and shared by all lints.

use std::cell::OnceCell;
use std::ops::Range;

use doorsign::robots::{GOOGLE_FILE_BYTES, Key, Record};
use doorsign::{Dialect, RobotsTxt};

use crate::audience::{Audience, audiences};
use crate::lines::{LineIndex, line_ending};
use crate::proof::Budget;
use crate::{Place, Safety};

/// A fix could push the last rules of a file past Google's size limit if the file is within this many bytes of it.
const SIZE_MARGIN_BYTES: usize = 4096;

pub(crate) struct LintedFile<'a> {
    pub document: &'a RobotsTxt,
    /// The text that all spans refer to.
    pub text: &'a [u8],
    pub records: Vec<Record<'a>>,
    pub audiences: Vec<Audience<'a>>,
    /// The work that all lints together may spend on searching for paths.
    pub budget: Budget,
    /// The index is built on first use, because many files have no findings.
    lines: OnceCell<LineIndex>,
    google_sees_same_records: OnceCell<bool>,
}

impl<'a> LintedFile<'a> {
    pub fn new(document: &'a RobotsTxt) -> Self {
        let budget = Budget::default();
        Self {
            document,
            text: document.text(),
            records: document.records().collect(),
            audiences: audiences(document, &budget),
            budget,
            lines: OnceCell::new(),
            google_sees_same_records: OnceCell::new(),
        }
    }

    pub fn records_with_key(&self, key: Key) -> impl Iterator<Item = Record<'a>> {
        let records = self.records.iter().copied();
        records.filter(move |record| record.key() == key)
    }

    /// The Allow and Disallow records.
    pub fn rules(&self) -> impl Iterator<Item = Record<'a>> {
        let records = self.records.iter().copied();
        records.filter(|record| record.key().is_rule())
    }

    /// The audience that includes this robot, if the file names the robot.
    pub fn audience_of(&self, name: &str) -> Option<&Audience<'a>> {
        self.audiences
            .iter()
            .find(|audience| audience.includes(name))
    }

    /// The safety of a fix that only moves, respells or deletes a line without changing its meaning.
    ///
    /// Google divides some lines differently. In such a file, the same fix could change what Google reads.
    pub fn safety_of_tidying(&self) -> Safety {
        let is_same = self
            .google_sees_same_records
            .get_or_init(|| google_sees_same_records(self.document));
        if *is_same {
            Safety::Safe
        } else {
            Safety::Unsafe
        }
    }

    /// The bytes of a line, including its line ending.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        self.lines().line_span(line)
    }

    /// The line ending that added lines should have.
    pub fn line_ending(&self) -> &'static str {
        line_ending(self.text)
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        self.lines().place(self.text, span)
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text))
    }
}

/// Whether Google finds the same User-agent, Allow and Disallow records as the `standard` dialect does.
fn google_sees_same_records(document: &RobotsTxt) -> bool {
    let text = document.text();
    let is_near_size_limit = text.len() >= GOOGLE_FILE_BYTES - SIZE_MARGIN_BYTES;
    let was_decoded_or_cut = text.len() != document.body().len();
    if is_near_size_limit || was_decoded_or_cut {
        return false;
    }
    let googles_document = RobotsTxt::parse_as(text, Dialect::Google);
    deciding_records(&googles_document).eq(deciding_records(document))
}

/// The key and the value's position of each record that can affect a verdict.
fn deciding_records(document: &RobotsTxt) -> impl Iterator<Item = (Key, Range<usize>)> {
    document
        .records()
        .filter(|record| record.key() == Key::UserAgent || record.key().is_rule())
        .map(|record| (record.key(), record.value_span()))
}
