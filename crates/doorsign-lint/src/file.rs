//! A robots.txt, prepared once for all lints.

use std::cell::OnceCell;
use std::ops::Range;

use doorsign::robots::{GOOGLE_FILE_BYTES, Key, Record};
use doorsign::{Dialect, RobotsTxt};

use crate::audience::{Audience, audiences};
use crate::proof::Budget;
use crate::{Finding, Lint, Place, Safety};

/// One lint's findings beyond this would only bury the others.
const MOST_FINDINGS: usize = 10_000;

pub(crate) struct File<'a> {
    pub document: &'a RobotsTxt,
    pub text: &'a [u8],
    pub records: Vec<Record<'a>>,
    pub audiences: Vec<Audience<'a>>,
    pub budget: Budget,
    line_starts: OnceCell<Vec<usize>>,
    /// How many characters stand before each 64th byte, so that one long line is not counted over and over.
    counted: OnceCell<Vec<u32>>,
    google: OnceCell<RobotsTxt>,
    read_alike: OnceCell<bool>,
}

impl<'a> File<'a> {
    pub fn new(document: &'a RobotsTxt) -> Self {
        let budget = Budget::default();
        Self {
            document,
            text: document.text(),
            records: document.records().collect(),
            audiences: audiences(document, &budget),
            budget,
            line_starts: OnceCell::new(),
            counted: OnceCell::new(),
            google: OnceCell::new(),
            read_alike: OnceCell::new(),
        }
    }

    pub fn with_key(&self, key: Key) -> impl Iterator<Item = Record<'a>> {
        self.records
            .iter()
            .copied()
            .filter(move |record| record.key() == key)
    }

    pub fn rules(&self) -> impl Iterator<Item = Record<'a>> {
        self.records
            .iter()
            .copied()
            .filter(|record| record.key().is_rule())
    }

    /// The audience that has a name.
    pub fn audience(&self, name: &str) -> Option<&Audience<'a>> {
        self.audiences.iter().find(|audience| {
            audience
                .names
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// The same text, divided as Google divides it.
    pub fn as_google_reads_it(&self) -> &RobotsTxt {
        self.google
            .get_or_init(|| RobotsTxt::parse_as(self.text, Dialect::Google))
    }

    /// Moving, respelling or dropping a line is sure to be neutral only where Google sees the same records.
    pub fn safe_if_read_alike(&self) -> Safety {
        let outline = |record: Record| {
            let is_structure = record.key() == Key::UserAgent || record.key().is_rule();
            is_structure.then(|| (record.key(), record.value_span()))
        };
        let alike = || {
            let is_whole = self.text.len() < GOOGLE_FILE_BYTES - 4096
                && self.text.len() == self.document.body().len();
            is_whole
                && self
                    .as_google_reads_it()
                    .records()
                    .filter_map(outline)
                    .eq(self.document.records().filter_map(outline))
        };
        if *self.read_alike.get_or_init(alike) {
            Safety::Safe
        } else {
            Safety::Unsafe
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr2_iter(b'\n', b'\r', self.text)
                .filter(|&end| !self.text[end..].starts_with(b"\r\n"));
            [if self.text.starts_with(b"\xEF\xBB\xBF") {
                3
            } else {
                0
            }]
            .into_iter()
            .chain(ends.map(|end| end + 1))
            .collect()
        })
    }

    /// A line with its line end.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        let starts = self.line_starts();
        starts[line as usize - 1]
            ..starts
                .get(line as usize)
                .copied()
                .unwrap_or(self.text.len())
    }

    pub fn line_end(&self) -> &'static str {
        line_end(self.text)
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let line = self
            .line_starts()
            .partition_point(|&start| start <= span.start)
            .max(1);
        let line_start = self.line_starts()[line - 1].min(span.start);
        let characters =
            |bytes: &[u8]| bytes.iter().filter(|&&byte| byte as i8 >= -0x40).count() as u32;
        let counted = self.counted.get_or_init(|| {
            let running = self.text.chunks(64).scan(0, |sum, chunk| {
                Some(std::mem::replace(sum, *sum + characters(chunk)))
            });
            running.chain([characters(self.text)]).collect()
        });
        let before = |at: usize| counted[at / 64] + characters(&self.text[at / 64 * 64..at]);
        let [column, end_column] =
            [span.start, span.end].map(|at| before(at) - before(line_start) + 1);
        Place {
            line: line as u32,
            column,
            end_column: end_column.max(column + 1),
        }
    }
}

/// The kind that the first line has.
pub(crate) fn line_end(text: &[u8]) -> &'static str {
    match memchr::memchr2(b'\n', b'\r', text).map(|end| &text[end..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Where one lint puts its findings.
pub(crate) struct Report<'a> {
    pub file: &'a File<'a>,
    pub lint: &'static Lint,
    pub findings: Vec<Finding>,
    pub dropped: usize,
}

impl Report<'_> {
    pub fn add(&mut self, span: Range<usize>, message: impl Into<String>) -> &mut Finding {
        if self.findings.len() >= MOST_FINDINGS {
            self.findings.pop();
            self.dropped += 1;
        }
        let position = self.findings.len();
        self.findings.push(Finding::new(
            self.lint,
            self.file.place(span),
            message.into(),
        ));
        &mut self.findings[position]
    }
}
