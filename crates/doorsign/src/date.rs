//! The dates of sitemaps, feeds and `unavailable_after`.

use jiff::SignedDuration;
pub use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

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
    /// Reads ISO 8601, RFC 822 and RFC 850, their usual misspellings, and numeric dates that can mean one day only.
    /// With no zone, the time is UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let w3c = |text: &str| {
            w3c(text.as_bytes()).map(|time| Self {
                text: text.to_owned(),
                time,
            })
        };
        w3c(text)
            .or_else(|| w3c(&numeric_respelled(text)?))
            .or_else(|| {
                let date = Self::from(with_month_name(text)?);
                if text.contains(':') {
                    Some(date)
                } else {
                    date.text
                        .strip_suffix("T00:00:00Z")
                        .and_then(w3c)
                        .or(Some(date))
                }
            })
    }

    /// The text as given, if that was a W3C date, and otherwise respelled as one.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The moment. A date without a time stands for its first second.
    pub fn timestamp(&self) -> Timestamp {
        self.time
    }

    /// The last moment of its day or, if it has a time, of its second. `None` for a bare year or month.
    ///
    /// ```
    /// let last = |text| Some(doorsign::date::Date::parse(text)?.last_moment()?.as_second());
    /// assert_eq!([last("1 Jan 1970"), last("1970-01-01T00:01Z"), last("1970")], [Some(86_399), Some(60), None]);
    /// ```
    pub fn last_moment(&self) -> Option<Timestamp> {
        let seconds = if self.text.contains('T') { 1 } else { 86_400 };
        self.time
            .checked_add(SignedDuration::new(seconds, -1))
            .ok()
            .filter(|_| self.text.len() >= "2026-03-01".len())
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

/// By hand, because general parsers refuse `2026` and `2026-03`, and a sitemap has 50,000 of these.
fn w3c(mut rest: &[u8]) -> Option<Timestamp> {
    fn field(rest: &mut &[u8], before: u8) -> Option<i8> {
        let [first, tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] = **rest else {
            return None;
        };
        (first == before).then(|| *rest = &rest[3..])?;
        Some(((tens - b'0') * 10 + (ones - b'0')) as i8)
    }
    let year = rest
        .split_off(..4)
        .filter(|digits| digits.iter().all(u8::is_ascii_digit))?;
    let year = year
        .iter()
        .fold(0, |year, digit| year * 10 + i16::from(digit - b'0'));
    let (month, day) = (field(&mut rest, b'-').unwrap_or(1), field(&mut rest, b'-'));
    let (mut time, mut offset) = ([0; 3], 0);
    if day.is_some()
        && let Some(hour) = field(&mut rest, b'T')
    {
        time = [
            hour,
            field(&mut rest, b':')?,
            field(&mut rest, b':').unwrap_or(0),
        ];
        if let [b'.', b'0'..=b'9', ..] = rest {
            rest = &rest[1 + rest[1..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()..];
        }
        // The W3C's form has a zone after every time, and none after a bare date.
        match *rest {
            [b'Z'] => rest = &[],
            [sign @ (b'+' | b'-'), ..] => {
                let minutes =
                    i32::from(field(&mut rest, sign)?) * 60 + i32::from(field(&mut rest, b':')?);
                offset = minutes * if sign == b'-' { -60 } else { 60 };
            }
            _ => return None,
        }
    }
    let civil = DateTime::new(year, month, day.unwrap_or(1), time[0], time[1], time[2], 0).ok()?;
    Offset::from_seconds(offset)
        .ok()?
        .to_timestamp(civil)
        .ok()
        .filter(|_| rest.is_empty())
}

/// `2026/3/4 9:05 +0100`, `4.3.2026` and `3/14/2026`, but not `3/4/2026`.
fn numeric_respelled(text: &str) -> Option<String> {
    let (day, time) = text
        .split_once([' ', 'T', 't'])
        .unwrap_or_else(|| (without_zone(text), ""));
    let is_compact = day.len() == 8 && day.bytes().all(|byte| byte.is_ascii_digit());
    let parts: Vec<&str> = if is_compact {
        vec![&day[..4], &day[4..6], &day[6..]]
    } else {
        day.split(['-', '/', '.']).collect()
    };
    let [first, second, third] = parts[..] else {
        return None;
    };
    let [a, b, c] = [
        first.parse::<u16>().ok()?,
        second.parse().ok()?,
        third.parse().ok()?,
    ];
    let (year, month, day) = match (first.len(), third.len()) {
        (4, _) => (a, b, c),
        (_, 4) if a > 12 || a == b || day.contains('.') => (c, b, a),
        (_, 4) if b > 12 => (c, a, b),
        _ => return None,
    };
    let date = format!("{year:04}-{month:02}-{day:02}");
    let time = time
        .replace(' ', "")
        .to_ascii_uppercase()
        .replace("UTC", "")
        .replace("GMT", "")
        .replace('Z', "");
    let time = on_24_hour_clock(&time).unwrap_or(time);
    let (clock, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let zone = match (zone.len(), zone.split_at_checked(3)) {
        (3, _) => format!("{zone}:00"),
        (5, Some((hours, minutes))) => format!("{hours}:{minutes}"),
        _ => (if zone.is_empty() { "Z" } else { zone }).to_owned(),
    };
    let (zero, seconds) = (
        if clock.find(':') == Some(1) { "0" } else { "" },
        if clock.len() <= 5 { ":00" } else { "" },
    );
    Some(if time.is_empty() {
        date
    } else {
        format!("{date}T{zero}{clock}{seconds}{zone}")
    })
}

/// XML Schema lets a bare date have a zone, as in `2026-03-04+01:00`.
fn without_zone(day: &str) -> &str {
    match day.as_bytes() {
        [date @ .., b'Z'] | [date @ .., b'+' | b'-', _, _, b':', _, _] => &day[..date.len()],
        _ => day,
    }
}

/// `2:30PM`, as spreadsheets write it.
fn on_24_hour_clock(time: &str) -> Option<String> {
    let (hour, rest) = time
        .split_once(':')
        .filter(|_| time.contains("AM") || time.contains("PM"))?;
    let hour = hour.parse::<u8>().ok().filter(|hour| *hour <= 12)? % 12
        + 12 * u8::from(rest.contains("PM"));
    Some(format!(
        "{hour:02}:{}",
        rest.replace("AM", "").replace("PM", "")
    ))
}

/// Puts the words in RFC 822's order, and leaves the rest to its parser.
fn with_month_name(text: &str) -> Option<Timestamp> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    let text = text.to_ascii_lowercase();
    let (mut month, mut numbers, mut clock, mut zone) =
        (None, Vec::new(), "00:00", "gmt".to_owned());
    for word in text
        .split([' ', ','])
        .flat_map(|word| word.split(move |c| c == '-' && !word.starts_with('-')))
    {
        let named =
            |names: &[&'static str]| names.iter().copied().find(|name| word.starts_with(name));
        match word.as_bytes() {
            [] | b"utc" | b"z" => {}
            [b'+' | b'-', ..] => zone = word.replace(':', ""),
            _ if word.contains(':') => clock = word,
            [b'0'..=b'9', ..] => numbers.push(word),
            _ if named(&MONTHS).is_some() => month = named(&MONTHS),
            _ if named(&WEEKDAYS).is_some() => {}
            _ => zone = word.to_owned(),
        }
    }
    let [day, year] = numbers[..] else {
        return None;
    };
    let ordered = format!("{day} {} {year} {clock} {zone}", month?);
    jiff::fmt::rfc2822::DateTimeParser::new()
        .parse_timestamp(ordered)
        .ok()
}
