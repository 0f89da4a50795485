//! The dates of sitemaps, feeds and `unavailable_after`.

mod month_name;
mod numeric;
mod w3c;

use jiff::SignedDuration;
pub use jiff::Timestamp;

/// A moment, with its spelling in the W3C's profile of ISO 8601.
///
/// ```
/// use doorsign::date::Date;
/// assert_eq!(Date::parse("2026-03").unwrap().as_str(), "2026-03");
/// assert_eq!(Date::parse("Friday, 25-Jun-10 15:00:00 PST").unwrap().as_str(), "2010-06-25T23:00:00Z");
/// assert_eq!(Date::parse("1970-01-02").unwrap().timestamp().as_second(), 86_400);
/// assert_eq!(Date::parse("3/25/2026 2:30 PM").unwrap().as_str(), "2026-03-25T14:30:00Z");
/// assert_eq!(Date::parse("2026-03-25T14:30:00").unwrap().as_str(), "2026-03-25T14:30:00Z");
/// assert_eq!(Date::parse("20260325"), Date::parse("25 March 2026"));
/// assert_eq!(Date::parse("01/02/2026"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Date {
    text: String,
    #[serde(skip)]
    time: Timestamp,
}

impl Date {
    /// Reads ISO 8601, RFC 822 and RFC 850, their usual misspellings, and unambiguous numeric dates.
    /// A time with no zone is in UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        Self::parse_w3c(text)
            .or_else(|| Self::parse_numeric(text))
            .or_else(|| Self::parse_with_month_name(text))
    }

    fn parse_w3c(text: &str) -> Option<Self> {
        let time = w3c::parse(text)?;
        Some(Self {
            text: text.to_owned(),
            time,
        })
    }

    fn parse_numeric(text: &str) -> Option<Self> {
        Self::parse_w3c(&numeric::respell_as_w3c(text)?)
    }

    fn parse_with_month_name(text: &str) -> Option<Self> {
        let mut date = Self::from(month_name::parse(text)?);
        // A date that was written without a time must not gain one.
        let has_time = text.contains(':');
        if !has_time && let Some(day) = date.text.strip_suffix("T00:00:00Z") {
            date.text.truncate(day.len());
        }
        Some(date)
    }

    /// The text as given, if that was a W3C date, and otherwise respelled as one.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The moment. A date without a time stands for its first second.
    pub fn timestamp(&self) -> Timestamp {
        self.time
    }

    /// Whether it names a day, and not just a year or a month.
    pub(crate) fn has_day(&self) -> bool {
        self.text.len() >= "2026-03-01".len()
    }

    /// The last moment of its day or, if it has a time, of its second. `None` for a bare year or month.
    ///
    /// ```
    /// use doorsign::date::Date;
    /// let last_second = |text| Some(Date::parse(text)?.last_moment()?.as_second());
    /// assert_eq!(last_second("1 Jan 1970"), Some(86_399));
    /// assert_eq!(last_second("1970-01-01T00:01Z"), Some(60));
    /// assert_eq!(last_second("1970"), None);
    /// ```
    pub fn last_moment(&self) -> Option<Timestamp> {
        if !self.has_day() {
            return None;
        }
        let has_time = self.text.contains('T');
        let length = if has_time {
            SignedDuration::from_secs(1)
        } else {
            SignedDuration::from_hours(24)
        };
        self.time
            .checked_add(length - SignedDuration::from_nanos(1))
            .ok()
    }
}

impl From<Timestamp> for Date {
    fn from(time: Timestamp) -> Self {
        Self {
            text: format!("{time:.0}"),
            time,
        }
    }
}
