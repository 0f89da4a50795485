//! A view of one group of a [`RobotsTxt`].

use std::borrow::Cow;
use std::fmt;

use super::{PlacedRecord, Record, RobotsTxt};

/// A run of User-agent lines and the records that follow it.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("User-agent: a\nUser-agent: b\nCrawl-delay: 1\nDisallow: /");
/// let group = file.groups().next().unwrap();
/// assert!(group.agents().eq(["a", "b"]));
/// assert_eq!((group.records().count(), group.rules().count()), (4, 1));
/// ```
#[derive(Clone, Copy)]
pub struct Group<'a> {
    file: &'a RobotsTxt,
    /// The records from its first User-agent line up to the next group, including any stray text.
    records: &'a [PlacedRecord],
}

impl<'a> Group<'a> {
    pub(super) fn new(file: &'a RobotsTxt, records: &'a [PlacedRecord]) -> Self {
        Self { file, records }
    }

    /// All its records, User-agent lines first.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        let file = self.file;
        self.records
            .iter()
            .map(move |placed| Record::new(file, placed))
            .filter(Record::in_group)
    }

    /// The robots that it names. `*` is the default.
    pub fn agents(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.records().flat_map(|record| record.agents())
    }

    /// Its Allow and Disallow records.
    pub fn rules(&self) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        self.records().filter(|record| record.key().is_rule())
    }
}

impl fmt::Debug for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.records()).finish()
    }
}
