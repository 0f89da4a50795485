//! An entry whose end tag has not been reached yet.

use crate::sitemap::reader::output::Output;
use crate::sitemap::{Entry, FaultKind, Position};

/// A child of an entry that holds one value. The first four are in the order that the schema requires.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Loc,
    Lastmod,
    Changefreq,
    Priority,
    /// RSS's `guid`, which is often the item's URL.
    Guid,
    /// Atom's `published`, which stands in for a missing `updated`.
    Published,
}

impl Field {
    fn name(self) -> &'static str {
        match self {
            Self::Loc => "loc",
            Self::Lastmod => "lastmod",
            Self::Changefreq => "changefreq",
            Self::Priority => "priority",
            Self::Guid => "guid",
            Self::Published => "published",
        }
    }
}

/// A set of fields. Bit 0 stands for the first variant of [`Field`], bit 1 for the second, and so on.
#[derive(Clone, Copy, Default)]
struct FieldSet {
    bits: u8,
}

impl FieldSet {
    fn insert(&mut self, field: Field) {
        self.bits |= 1 << field as u8;
    }

    fn contains(self, field: Field) -> bool {
        self.bits & (1 << field as u8) != 0
    }

    /// Whether the set has a field that should come after this one.
    fn contains_later_than(self, field: Field) -> bool {
        self.bits >> field as u8 > 1
    }
}

#[derive(Default)]
pub(super) struct DraftEntry {
    /// Its `loc` is empty until a usable URL has been read.
    pub entry: Entry,
    /// Whether the element is `sitemap` rather than `url`.
    pub is_sitemap: bool,
    seen: FieldSet,
    /// Text directly inside the entry, or an RSS `guid`. It becomes the URL if there is no other.
    fallback_url: String,
}

impl DraftEntry {
    /// Whether the element that holds the URL has been seen, whether or not the URL was usable.
    pub fn has_loc_element(&self) -> bool {
        self.seen.contains(Field::Loc)
    }

    /// Takes text that is in the entry but in none of its children.
    pub fn add_loose_text(&mut self, text: &str) {
        if !self.has_loc_element() {
            self.fallback_url.push_str(text.trim_ascii());
        }
    }

    pub fn set_field(&mut self, field: Field, text: &str, position: Position, output: &mut Output) {
        if self.seen.contains(field) {
            report_misplaced(field, "is repeated; the first counts", position, output);
            return;
        }
        if self.seen.contains_later_than(field) {
            let problem = "is out of order; the order is loc, lastmod, changefreq, priority";
            report_misplaced(field, problem, position, output);
        }
        self.seen.insert(field);

        let entry = &mut self.entry;
        match field {
            Field::Loc => entry.loc = output.parse_url(text, position).unwrap_or_default(),
            Field::Published if entry.lastmod.is_some() => {}
            Field::Lastmod | Field::Published => entry.lastmod = output.parse_date(text, position),
            Field::Changefreq => entry.changefreq = output.parse_changefreq(text, position),
            Field::Priority => entry.priority = output.parse_priority(text, position),
            Field::Guid => self.fallback_url = text.trim().to_owned(),
        }
    }

    /// Reports that the element for the URL is missing, and uses the fallback URL if there is one.
    pub fn recover_from_missing_loc(&mut self, output: &mut Output) {
        let position = self.entry.position;
        let element = if output.is_sitemap_xml() {
            "loc"
        } else {
            "link"
        };
        if self.fallback_url.starts_with("http") {
            let message = format!("the entry has no <{element}>, so another URL in it is used");
            output.add_fault(FaultKind::MissingLoc, position, message);
            self.entry.loc = output
                .parse_url(&self.fallback_url, position)
                .unwrap_or_default();
        } else {
            let message = format!("the entry has no <{element}>, and is dropped");
            output.add_fault(FaultKind::MissingLoc, position, message);
        }
    }
}

/// Feeds have no fixed order, and may give a date twice under different names, so they are exempt.
#[cold]
fn report_misplaced(field: Field, problem: &str, position: Position, output: &mut Output) {
    if output.is_sitemap_xml() {
        let message = format!("<{}> {problem}", field.name());
        output.add_fault(FaultKind::BadElement, position, message);
    }
}
