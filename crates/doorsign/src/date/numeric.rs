//! Dates in digits that are not in the W3C's form: `2026/3/4 9:05 +0100`, `4.3.2026`, `3/14/2026`, `20260304`.

/// Rewrites a date in the W3C's form. The result is not checked, so it may still be invalid.
///
/// Returns `None` if the text is not such a date, or could mean two days, as `3/4/2026` could.
pub(super) fn respell_as_w3c(text: &str) -> Option<String> {
    let (date, time) = match text.split_once([' ', 'T', 't']) {
        Some(date_and_time) => date_and_time,
        None => (without_zone(text), ""),
    };
    let date = respell_date(date)?;
    match respell_time(time) {
        Some(time) => Some(format!("{date}T{time}")),
        None => Some(date),
    }
}

/// XML Schema lets a bare date have a zone, as in `2026-03-04+01:00`.
fn without_zone(text: &str) -> &str {
    match text.as_bytes() {
        [date @ .., b'Z'] | [date @ .., b'+' | b'-', _, _, b':', _, _] => &text[..date.len()],
        _ => text,
    }
}

/// Gives `YYYY-MM-DD`.
fn respell_date(text: &str) -> Option<String> {
    let is_compact = text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_compact {
        return Some(format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]));
    }
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    let [first_text, second_text, third_text] = parts[..] else {
        return None;
    };
    let first: u16 = first_text.parse().ok()?;
    let second: u16 = second_text.parse().ok()?;
    let third: u16 = third_text.parse().ok()?;

    let starts_with_year = first_text.len() == 4;
    let ends_with_year = third_text.len() == 4;
    // Countries that write dates with dots put the day first.
    let starts_with_day = first > 12 || first == second || text.contains('.');
    if starts_with_year {
        Some(format_date(first, second, third))
    } else if ends_with_year && starts_with_day {
        Some(format_date(third, second, first))
    } else if ends_with_year && second > 12 {
        Some(format_date(third, first, second))
    } else {
        None
    }
}

fn format_date(year: u16, month: u16, day: u16) -> String {
    format!("{year:04}-{month:02}-{day:02}")
}

/// Gives `hh:mm:ss` and a zone, or `None` if the text holds no time.
fn respell_time(text: &str) -> Option<String> {
    // UTC is the default, so its names can simply be removed.
    let time = text
        .replace(' ', "")
        .to_ascii_uppercase()
        .replace("UTC", "")
        .replace("GMT", "")
        .replace('Z', "");
    if time.is_empty() {
        return None;
    }
    let time = on_24_hour_clock(&time).unwrap_or(time);
    let zone_start = time.find(['+', '-']).unwrap_or(time.len());
    let (clock, zone) = time.split_at(zone_start);

    let mut respelled = String::new();
    let has_one_digit_hour = clock.find(':') == Some(1);
    if has_one_digit_hour {
        respelled.push('0');
    }
    respelled.push_str(clock);
    let has_seconds = clock.len() > "hh:mm".len();
    if !has_seconds {
        respelled.push_str(":00");
    }
    respelled.push_str(&respell_zone(zone));
    Some(respelled)
}

/// Gives `Z` for no zone, and `+01:00` for `+01` and `+0100`.
fn respell_zone(zone: &str) -> String {
    if zone.is_empty() {
        return "Z".to_owned();
    }
    match zone.split_at_checked("+hh".len()) {
        Some((hours, "")) => format!("{hours}:00"),
        Some((hours, minutes)) if minutes.len() == 2 => format!("{hours}:{minutes}"),
        _ => zone.to_owned(),
    }
}

/// Converts a time such as `2:30PM`, which spreadsheets write. Returns `None` for any other time.
fn on_24_hour_clock(time: &str) -> Option<String> {
    if !time.contains("AM") && !time.contains("PM") {
        return None;
    }
    let (hour, rest) = time.split_once(':')?;
    let mut hour: u8 = hour.parse().ok()?;
    if hour > 12 {
        return None;
    }
    hour %= 12;
    if rest.contains("PM") {
        hour += 12;
    }
    let rest = rest.replace("AM", "").replace("PM", "");
    Some(format!("{hour:02}:{rest}"))
}
