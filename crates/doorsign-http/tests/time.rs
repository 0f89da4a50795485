//! Delays and dates as servers write them.

use doorsign_http::retry_after;

const NOON: &str = "Sat, 02 Jan 2027 12:00:00 GMT";

fn seconds(value: &str) -> Option<u64> {
    retry_after(value, Some(NOON)).map(|pause| pause.as_secs())
}

#[test]
fn retry_after_is_seconds_or_any_http_date() {
    for value in [
        "60",
        " \"60.5\" ",
        "Sat, 02 Jan 2027 12:01:00 GMT",
        "Saturday, 02-Jan-27 12:01:00 GMT",
        "Sat Jan  2 12:01:00 2027",
    ] {
        assert_eq!(seconds(value), Some(60), "{value}");
    }
    for value in ["-5", "soon", ""] {
        assert_eq!(seconds(value), None, "{value}");
    }
}

#[test]
fn retry_after_lies_between_zero_and_a_year() {
    assert_eq!(seconds("Sat, 02 Jan 2027 11:00:00 GMT"), Some(0));
    assert_eq!(seconds("99999999999999999999999"), Some(365 * 86_400));
}
