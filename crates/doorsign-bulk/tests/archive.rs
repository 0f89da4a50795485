//! From the records of a WARC file to captures.

use doorsign_bulk::warc::{self, Record, SkipReason, SkippedRecord};
use doorsign_bulk::{Archive, Capture, TOO_MANY_REDIRECTS, Timestamp};
use doorsign_warc::NewRecord;

const ROBOTS_TXT: &str = "https://a.test/robots.txt";

fn day(number: i64) -> Timestamp {
    Timestamp::from_second(number * 86_400).unwrap()
}

fn file(url: &str, day_number: i64, body: &str) -> NewRecord {
    NewRecord::response(url, day(day_number), 200, [], body.as_bytes())
}

fn redirect(url: &str, day_number: i64, target: &str) -> NewRecord {
    let headers = [("location", target.as_bytes())];
    NewRecord::response(url, day(day_number), 301, headers, b"")
}

#[derive(Default)]
struct Contents {
    records: Vec<Record<String>>,
    skipped: Vec<SkippedRecord>,
}

/// Writes the records to a file, and reads that.
fn read(records: &[NewRecord], as_of: Option<Timestamp>) -> Contents {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<u8> = records.iter().flat_map(NewRecord::to_gzip).collect();
    std::fs::write(&file, bytes).unwrap();

    let mut contents = Contents::default();
    let keep = |record: Record<&[u8]>| {
        let record = record.map(|body| String::from_utf8(body.to_vec()).unwrap());
        contents.records.push(record);
    };
    warc::read(file.path(), as_of, keep, |skipped| {
        contents.skipped.push(skipped)
    })
    .unwrap();
    contents
}

fn captures(records: &[NewRecord]) -> Vec<Capture<String>> {
    let archive = Archive::new(read(records, None).records);
    archive.captures().collect()
}

#[test]
fn a_redirect_leads_to_the_record_that_is_nearest_in_time() {
    let captures = captures(&[
        file("https://cdn.test/r", 30, "too late"),
        redirect(ROBOTS_TXT, 20, "//CDN.test/r#top"),
        file("https://cdn.test/r", 19, "nearest"),
        file("https://cdn.test/r", 1, "too early"),
    ]);
    assert_eq!(captures.len(), 1);
    assert_eq!(captures[0].origin, "https://a.test");
    assert_eq!(captures[0].date, day(20));
    assert_eq!(captures[0].body, "nearest");
}

#[test]
fn a_target_from_another_crawl_does_not_count() {
    let captures = captures(&[
        redirect(ROBOTS_TXT, 40, "/r"),
        file("https://a.test/r", 1, ""),
    ]);
    assert_eq!(captures[0].status, Some(301));
    assert!(!captures[0].is_good());
}

#[test]
fn a_redirect_to_the_same_url_leads_to_the_next_record() {
    let captures = captures(&[
        redirect(ROBOTS_TXT, 1, ROBOTS_TXT),
        file(ROBOTS_TXT, 2, "rules"),
    ]);
    assert_eq!(captures[0].date, day(1));
    assert_eq!(captures[0].body, "rules");
}

#[test]
fn five_redirects_are_followed_and_six_are_not() {
    for (redirects, status) in [(5, 200), (6, TOO_MANY_REDIRECTS)] {
        let mut records = vec![redirect(ROBOTS_TXT, 1, "/1")];
        for hop in 1..redirects {
            let url = format!("https://a.test/{hop}");
            records.push(redirect(&url, 1, &format!("/{}", hop + 1)));
        }
        records.push(file(&format!("https://a.test/{redirects}"), 1, ""));
        assert_eq!(captures(&records)[0].status, Some(status));
    }
}

#[test]
fn a_failure_is_a_capture_and_other_records_are_ignored() {
    let captures = captures(&[
        NewRecord::warcinfo(day(1), &[("software", "test")]),
        NewRecord::metadata(ROBOTS_TXT, day(1), &[("languages", "en")]),
        NewRecord::metadata(ROBOTS_TXT, day(2), &[("fetch-error", "timed out")]),
        file("dns:a.test", 3, ""),
    ]);
    assert_eq!(captures.len(), 1);
    assert_eq!(captures[0].status, None);
    assert_eq!(captures[0].date, day(2));
}

#[test]
fn records_after_the_last_moment_of_a_day_are_ignored() {
    let as_of = warc::parse_as_of("1970-01-02").unwrap();
    let records = [
        file(ROBOTS_TXT, 1, "on the day"),
        file(ROBOTS_TXT, 2, "later"),
    ];
    let contents = read(&records, Some(as_of));
    assert_eq!(contents.records.len(), 1);
    assert_eq!(contents.records[0].body, "on the day");

    let error = warc::parse_as_of("soon").unwrap_err();
    assert!(error.to_string().starts_with("\"soon\" is not a date"));
}

#[test]
fn a_truncated_file_counts_only_past_500_kib_and_without_its_last_line() {
    let comment = "#".repeat(500 << 10);
    let records = [
        file(ROBOTS_TXT, 1, &format!("{comment}\nAllow: /")).truncated(true),
        file(ROBOTS_TXT, 2, "User-agent: *\n").truncated(true),
    ];
    let contents = read(&records, None);

    assert_eq!(contents.records.len(), 1);
    assert!(contents.records[0].body == comment);
    assert_eq!(contents.skipped.len(), 1);
    assert_eq!(contents.skipped[0].number, 2);
    assert!(matches!(contents.skipped[0].reason, SkipReason::CutShort));
}
