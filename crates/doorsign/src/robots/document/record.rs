//! A view of one record of a [`RobotsTxt`].

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::{PlacedRecord, RobotsTxt};
use crate::robots::grouping::{Place, names_in};
use crate::robots::key::Key;
use crate::robots::scanner::{Repairs, ScannedRecord};

/// One record of a [`RobotsTxt`], with its position.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("# shop\nUSER-AGENT: onebot, twobot/2.0 # ours\n");
/// let record = file.records().next().unwrap();
/// assert_eq!((record.line(), &*record.name(), &*record.value()), (2, "USER-AGENT", "onebot, twobot/2.0"));
/// assert_eq!(&file.text()[record.name_span()], b"USER-AGENT");
/// assert_eq!(&file.text()[record.value_span()], record.value_bytes());
/// assert_eq!(record.span(), 7..37);
/// assert!(record.in_group() && !record.after_blank_line());
/// assert!(record.agents().eq(["onebot", "twobot/2.0"]));
/// ```
#[derive(Clone, Copy)]
pub struct Record<'a> {
    file: &'a RobotsTxt,
    scanned: &'a ScannedRecord,
    place: Place,
}

impl<'a> Record<'a> {
    #[inline]
    pub(super) fn new(file: &'a RobotsTxt, placed: &'a PlacedRecord) -> Self {
        Self {
            file,
            scanned: &placed.scanned,
            place: placed.place,
        }
    }

    /// Whether it is a rule whose value starts with neither `/` nor `*`, and so matches nothing.
    /// An empty value does not count.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("Disallow: tmp\nDisallow: /tmp\nDisallow:\nHost: tmp");
    /// assert!(file.records().map(|record| record.lacks_slash()).eq([true, false, false, false]));
    /// ```
    pub fn lacks_slash(&self) -> bool {
        self.key().is_rule() && !matches!(self.value_bytes(), [] | [b'/' | b'*', ..])
    }

    /// What kind of record it is.
    pub fn key(&self) -> Key {
        self.scanned.key
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> u32 {
        self.scanned.line
    }

    /// The key as written.
    pub fn name(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.file.text()[self.name_span()])
    }

    /// The value, trimmed and without its comment. For a malformed line it is the whole text.
    pub fn value(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.value_bytes())
    }

    /// The value's own bytes, which need not be UTF-8.
    pub fn value_bytes(&self) -> &'a [u8] {
        &self.file.text()[self.value_span()]
    }

    /// Where the key stands in [`RobotsTxt::text`].
    pub fn name_span(&self) -> Range<usize> {
        self.scanned.name.clone()
    }

    /// Where the value stands in [`RobotsTxt::text`].
    pub fn value_span(&self) -> Range<usize> {
        self.scanned.value.clone()
    }

    /// Where the record stands, from the start of the key to the end of the value.
    pub fn span(&self) -> Range<usize> {
        self.scanned.name.start..self.scanned.value.end
    }

    /// How the record departs from the grammar.
    pub fn repairs(&self) -> Repairs {
        self.scanned.repairs
    }

    /// Whether a blank line stands between it and the record before.
    pub fn after_blank_line(&self) -> bool {
        self.scanned.after_blank_line
    }

    /// Whether it belongs to a group.
    pub fn in_group(&self) -> bool {
        self.place != Place::Outside
    }

    /// The robots that a User-agent record names, as the dialect cuts them. `*` is the default.
    pub fn agents(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let value = if self.key() == Key::UserAgent {
            self.value_bytes()
        } else {
            b""
        };
        names_in(value, self.file.dialect.spec().syntax)
            .filter(|name| !name.is_empty())
            .map(String::from_utf8_lossy)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}: {:?} {:?}",
            self.line(),
            self.key(),
            self.value()
        )
    }
}
