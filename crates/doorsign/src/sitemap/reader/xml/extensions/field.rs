//! Converts the text of an extension's field, and stores it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::date::Date;
use crate::sitemap::reader::output::Output;
use crate::sitemap::{FaultKind, Position};

/// An element of an extension that has just closed, such as `video:title`.
///
/// Each `store_` method puts the value in a slot of the extension, and reports what is wrong with it.
pub(super) struct ExtensionField<'a> {
    /// The element's name, without its prefix.
    pub name: &'a str,
    pub text: &'a str,
    pub position: Position,
    pub output: &'a mut Output,
}

impl ExtensionField<'_> {
    pub fn report(&mut self, message: String) {
        self.output
            .add_fault(FaultKind::BadExtension, self.position, message);
    }

    /// `expected` describes a valid value.
    pub fn report_invalid(&mut self, expected: &str) {
        self.report(format!("<{}> is not {expected}, and is dropped", self.name));
    }

    fn store<T>(&mut self, slot: &mut Option<T>, value: Option<T>) {
        if slot.is_some() {
            self.report(format!("<{}> is repeated; the first counts", self.name));
        } else {
            *slot = value;
        }
    }

    /// Stores a value that the caller has parsed. `None` means that it was not what `expected` describes.
    pub fn store_parsed<T>(&mut self, slot: &mut Option<T>, value: Option<T>, expected: &str) {
        if value.is_none() {
            self.report_invalid(expected);
        }
        self.store(slot, value);
    }

    pub fn store_text(&mut self, slot: &mut Option<String>) {
        let text = (!self.text.is_empty()).then(|| self.text.to_owned());
        self.store(slot, text);
    }

    /// Text that is too long is reported, but still stored whole.
    pub fn store_limited_text(&mut self, slot: &mut Option<String>, max_characters: usize) {
        if self.text.chars().count() > max_characters {
            self.report(format!(
                "<{}> is longer than {max_characters} characters",
                self.name
            ));
        }
        self.store_text(slot);
    }

    pub fn store_url(&mut self, slot: &mut Option<String>) {
        let url = self.output.parse_url(self.text, self.position);
        self.store(slot, url);
    }

    pub fn store_date(&mut self, slot: &mut Option<Date>) {
        let date = self.output.parse_date(self.text, self.position);
        self.store_parsed(slot, date.filter(Date::has_day), "a complete date");
    }

    pub fn store_number<T: FromStr + PartialOrd>(
        &mut self,
        slot: &mut Option<T>,
        range: RangeInclusive<T>,
        expected: &str,
    ) {
        let number = self
            .text
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        self.store_parsed(slot, number, expected);
    }

    pub fn store_yes_or_no(&mut self, slot: &mut Option<bool>) {
        let value = if self.text.eq_ignore_ascii_case("yes") {
            Some(true)
        } else if self.text.eq_ignore_ascii_case("no") {
            Some(false)
        } else {
            None
        };
        self.store_parsed(slot, value, "yes or no");
    }
}
