//! The W3C's profile of ISO 8601: `2026`, `2026-03`, `2026-03-04` and `2026-03-04T10:30:15.5+01:00`.
//!
//! This parser is written by hand because general ones refuse `2026` and `2026-03`, and because a
//! sitemap has 50,000 dates. Each `take_` function removes what it reads from the front of `rest`.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

/// The first moment of the period that the text names.
pub(super) fn parse(text: &str) -> Option<Timestamp> {
    let mut rest = text.as_bytes();
    let year = take_year(&mut rest)?;
    let month = take_field(&mut rest, b'-');
    let day = take_field(&mut rest, b'-');
    let date = Date::new(year, month.unwrap_or(1), day.unwrap_or(1)).ok()?;

    let mut time = Time::midnight();
    let mut offset = Offset::UTC;
    // The profile has a zone after every time, and none after a bare date.
    if day.is_some() && !rest.is_empty() {
        time = take_time(&mut rest)?;
        offset = take_zone(&mut rest)?;
    }
    if !rest.is_empty() {
        return None;
    }
    offset.to_timestamp(date.to_datetime(time)).ok()
}

fn take_year(rest: &mut &[u8]) -> Option<i16> {
    let mut year = 0;
    for digit in rest.split_off(..4)? {
        if !digit.is_ascii_digit() {
            return None;
        }
        year = year * 10 + i16::from(digit - b'0');
    }
    Some(year)
}

/// Reads `separator` and two digits. If they are not there, `rest` is unchanged.
fn take_field(rest: &mut &[u8], separator: u8) -> Option<i8> {
    let [first, tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] = **rest else {
        return None;
    };
    if first != separator {
        return None;
    }
    *rest = &rest[3..];
    let number = (tens - b'0') * 10 + (ones - b'0');
    Some(number as i8)
}

/// Reads `Thh:mm` or `Thh:mm:ss`. A fraction after it is skipped.
fn take_time(rest: &mut &[u8]) -> Option<Time> {
    let hour = take_field(rest, b'T')?;
    let minute = take_field(rest, b':')?;
    let second = take_field(rest, b':').unwrap_or(0);
    if let [b'.', fraction @ ..] = *rest {
        let digits = fraction
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        if digits == 0 {
            return None;
        }
        *rest = &fraction[digits..];
    }
    Time::new(hour, minute, second, 0).ok()
}

/// Reads `Z`, `+hh:mm` or `-hh:mm`.
fn take_zone(rest: &mut &[u8]) -> Option<Offset> {
    if let Some(after) = rest.strip_prefix(b"Z") {
        *rest = after;
        return Some(Offset::UTC);
    }
    let [sign @ (b'+' | b'-'), ..] = **rest else {
        return None;
    };
    let hours = i32::from(take_field(rest, sign)?);
    let minutes = i32::from(take_field(rest, b':')?);
    let seconds = hours * 3600 + minutes * 60;
    Offset::from_seconds(if sign == b'-' { -seconds } else { seconds }).ok()
}
