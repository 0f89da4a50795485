//! Reads the date after which records are ignored.

use doorsign::date::Date;
use jiff::Timestamp;

/// A text that names no day or time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a date; give one such as 2026-03-01 or 2026-03-01T12:00:00Z")]
pub struct InvalidDate {
    text: String,
}

/// The last moment that a date covers. A day without a time counts whole, in UTC.
pub fn parse_as_of(text: &str) -> Result<Timestamp, InvalidDate> {
    let last_moment = Date::parse(text).and_then(|date| date.last_moment());
    last_moment.ok_or_else(|| InvalidDate {
        text: text.to_owned(),
    })
}
