//! `filter`, with WARC files that are written by hand.

use doorsign_testkit::gzip;

use crate::run::Folder;

const CLOSED: &str = "200 OK\r\n\r\nUser-agent: *\nDisallow: /x\n";
const FILTER: &str = "filter urls --robots a.warc";

/// A `response` record. `answer` is what follows `HTTP/1.1 `.
fn record(url: &str, day: u8, answer: impl AsRef<[u8]>) -> Vec<u8> {
    let block = [b"HTTP/1.1 ", answer.as_ref()].concat();
    let head = format!(
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2026-03-{day:02}T10:00:00Z\r\nWARC-Target-URI: {url}\r\n\
        Content-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), &block, b"\r\n\r\n"].concat()
}

/// The record of `https://NAME.test/robots.txt` on a day of March 2026.
fn site(name: &str, day: u8, answer: impl AsRef<[u8]>) -> Vec<u8> {
    record(&format!("https://{name}.test/robots.txt"), day, answer)
}

/// A folder with the two files that [`FILTER`] reads.
fn folder(records: &[Vec<u8>], urls: &str) -> Folder {
    let folder = Folder::with(&[("urls", urls)]);
    folder.write("a.warc", records.concat());
    folder
}

/// The reason for `/x` on each named site.
fn reasons(records: &[Vec<u8>], names: &str, options: &str) -> String {
    let urls: String = names
        .split(' ')
        .map(|name| format!("{{\"url\":\"https://{name}.test/x\"}}\n"))
        .collect();
    folder(records, &urls)
        .run(&format!("{FILTER} --annotate {options}"))
        .exits(0)
        .fields("reason")
        .join(" ")
}

/// A response with `body` in one chunk.
fn chunked(head: &str, body: &[u8]) -> Vec<u8> {
    let size = format!("{:x}\r\n", body.len());
    [head.as_bytes(), size.as_bytes(), body, b"\r\n0\r\n\r\n"].concat()
}

#[test]
fn rows_come_out_unchanged_and_in_order() {
    let mut all_rows = String::from("Export\r\nid;note;URL\r\n");
    let mut allowed_rows = all_rows.clone();
    for number in 1..40_000 {
        let is_allowed = number % 2 == 1;
        let path = if is_allowed { "/y" } else { "/x" };
        let row = format!("{number};\"two\nlines\";HTTPS://A.test:443{path}\r\n");
        all_rows += &row;
        if is_allowed {
            allowed_rows += &row;
        }
    }
    let folder = folder(&[site("a", 1, CLOSED)], &all_rows);
    let run = folder
        .run(FILTER)
        .exits(0)
        .tells("20000 of 39999 rows allowed");
    // `assert_eq!` would print megabytes.
    assert!(run.out == allowed_rows);
    for name in ["kept.gz", "kept.zst"] {
        folder.run(&format!("{FILTER} -o {name}")).exits(0);
        assert!(std::fs::metadata(folder.path(name)).unwrap().len() < 200_000);
        assert!(folder.run(&format!("filter {name} --robots a.warc")).out == allowed_rows);
    }
}

#[test]
fn the_newest_good_capture_decides() {
    let records = [
        site("gone", 2, "404 x\r\n\r\n"),
        site("gone", 1, CLOSED),
        site("down", 1, CLOSED),
        site("down", 2, "503 x\r\n\r\n"),
        site("busy", 2, "429 x\r\n\r\n"),
    ];
    assert_eq!(
        reasons(&records, "gone down busy other", ""),
        "no-robots-txt disallow-rule unreachable no-capture"
    );
    assert_eq!(
        reasons(&records, "gone busy", "--as-of 2026-03-01"),
        "disallow-rule no-capture"
    );
    for time in ["09:59:59Z", "09Z"] {
        assert_eq!(
            reasons(&records, "gone", &format!("--as-of 2026-03-01T{time}")),
            "no-capture"
        );
    }
}

#[test]
fn a_record_that_is_not_the_whole_plain_file_opens_nothing() {
    let with_date_field = |field: &str, answer: &str| {
        String::from_utf8(site("a", 1, answer))
            .unwrap()
            .replace("WARC-Date: 2026-03-01T10:00:00Z", field)
            .into_bytes()
    };
    let packed = gzip("User-agent: *\nDisallow: /x\n");
    let head = "200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n";
    let encoded = site("a", 1, chunked(head, &packed));
    assert_eq!(reasons(&[encoded], "a", ""), "disallow-rule");
    assert_eq!(
        reasons(&[with_date_field("WARC-Date: 2026-03-01", CLOSED)], "a", ""),
        "disallow-rule"
    );
    let segment = with_date_field(
        "WARC-Date: 2026-03-01\r\nWARC-Segment-Number: 1",
        "200 OK\r\n\r\nUser-agent: *\n",
    );
    assert_eq!(reasons(&[segment], "a", ""), "no-capture");
}

#[test]
fn a_malformed_row_is_reported_with_its_line() {
    let folder = folder(
        &[site("a", 1, CLOSED)],
        "id,url\n1,https://a.test/\n2,https://a.test/,extra\n",
    );
    folder
        .run("filter -r a.warc urls")
        .exits(0)
        .tells("urls, line 3: the row has more")
        .tells("1 of 2 rows");
}

#[test]
fn annotation_keeps_a_field_of_the_same_name_far_down() {
    let rows = "{\"url\":\"https://a.test/x\"}\n".repeat(2000)
        + "{\"url\":\"https://a.test/x\",\"reason\":\"mine\"}";
    let run = folder(&[site("a", 1, CLOSED)], &rows)
        .run(&format!("{FILTER} --annotate"))
        .exits(0);
    assert_eq!(
        run.fields("reason robots_reason")[2000],
        "mine disallow-rule"
    );
}

#[test]
fn every_record_of_a_long_compressed_archive_is_read() {
    let records: Vec<_> = (0..20_000)
        .map(|number| site(&format!("site{number}"), 1, CLOSED))
        .collect();
    let compressed_by_record = records[..2000].iter().map(gzip).collect();
    let compressed_whole = vec![gzip(records.concat())];
    for (archive, origins) in [
        (compressed_by_record, "2000 origins"),
        (compressed_whole, "20000 origins"),
    ] {
        let folder = folder(&archive, "https://site1.test/");
        assert!(std::fs::metadata(folder.path("a.warc")).unwrap().len() > 1 << 16);
        let run = folder.run(FILTER).exits(0).tells(origins);
        assert!(!run.err.contains("warning"));
    }
}

#[test]
fn recorded_redirects_are_followed() {
    let to = |target: &str| format!("301 x\r\nlocation: {target}\r\n\r\n");
    let records = [
        record("https://cdn.test/r", 1, "200 OK\r\n\r\n"),
        record("https://cdn.test/r", 19, CLOSED),
        site("a", 20, to("//b.test/robots.txt")),
        site("b", 20, to("https://CDN.test/r#top")),
        site("loop", 1, to("/robots.txt")),
        String::from_utf8(record("https://lost.test/elsewhere", 1, CLOSED))
            .unwrap()
            .replace("2026", "2020")
            .into(),
        site("lost", 1, to("/elsewhere")),
    ];
    assert_eq!(
        reasons(&records, "a b loop lost cdn", ""),
        "disallow-rule disallow-rule unreachable unreachable no-capture"
    );
}

#[test]
fn bodies_are_decoded_unless_the_archiver_did_it() {
    let rules = "User-agent: *\nDisallow: /x";
    let head = "200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n";
    let records = [
        site("raw", 1, chunked(head, &gzip(rules))),
        site("plain", 1, format!("{head}{rules}")),
        site(
            "short",
            1,
            "200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *",
        ),
        site("cut", 1, format!("{head}ff\r\nUser-agent: *")),
    ];
    assert_eq!(
        reasons(&records, "raw plain short cut", ""),
        "disallow-rule disallow-rule no-capture no-capture"
    );
}

#[test]
fn damage_costs_only_its_own_record() {
    let [first, middle, last] = ["a", "b", "c"].map(|name| site(name, 1, CLOSED));
    let expected = "disallow-rule no-capture disallow-rule";
    for length in [30, 130, middle.len() - 10] {
        assert_eq!(
            reasons(
                &[first.clone(), middle[..length].to_vec(), last.clone()],
                "a b c",
                ""
            ),
            expected,
            "{length}"
        );
    }
    let [first, middle, last] = [first, middle, last].map(gzip);
    // Bytes 3 to 9 of a gzip member are its flags, time and system, which no checksum covers.
    for at in (0..3).chain((10..middle.len()).step_by(7)) {
        let mut flipped = middle.clone();
        flipped[at] ^= 0x55;
        assert_eq!(
            reasons(&[first.clone(), flipped, last.clone()], "a b c", ""),
            expected,
            "{at}"
        );
    }
    folder(&[first, middle[..50].to_vec()], "https://a.test/")
        .run(FILTER)
        .exits(0)
        .tells("record 2 is skipped");
}

#[test]
fn every_robot_and_use_must_be_allowed() {
    let body = "200 OK\r\n\r\nUser-agent: *\nContent-Signal: ai-train=no\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /";
    let records = [site("a", 1, body)];
    assert_eq!(
        reasons(&records, "a", "-a OneBot --use search"),
        "allow-rule"
    );
    assert_eq!(
        reasons(&records, "a", "-a OneBot --use ai-training"),
        "use-refused"
    );
    assert_eq!(
        reasons(&records, "a", "-a OneBot -a GPTBot"),
        "disallow-rule"
    );
}

#[test]
fn unknown_rows_are_kept_only_on_request() {
    let unknown = "http://a.test/\nnonsense\nhttps://a.test\\x\n";
    let folder = folder(
        &[site("a", 1, "500 x\r\n\r\n")],
        &format!("https://a.test/\n{unknown}"),
    );
    assert_eq!(folder.run(FILTER).tells("2 denied   invalid-url").out, "");
    assert_eq!(folder.run(&format!("{FILTER} --keep-unknown")).out, unknown);
}

#[test]
fn annotations_stay_in_their_columns() {
    let folder = folder(
        &[site("a", 1, CLOSED)],
        "url,reason\nhttps://a.test/x\nhttps://b.test/,1,\n=a,2,3",
    );
    let expected = "url,reason,robots_allowed,robots_reason,robots_rule,robots_captured,robots_agent\n\
        https://a.test/x,,false,disallow-rule,Disallow: /x,2026-03-01T10:00:00Z,OneBot\n\
        https://b.test/,1,false,no-capture,,,\n\
        \"'=a,2,3\",,false,invalid-url,,,\n";
    assert_eq!(
        folder.run(&format!("{FILTER} --annotate -a OneBot")).out,
        expected
    );
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = folder(&[site("a", 1, CLOSED)], "https://a.test/x\n");
    folder.write("kept", "earlier");
    let many_urls: String = (0..99_999)
        .map(|page| format!("https://a.test/{page}\n"))
        .collect();
    folder.write("cut.gz", &gzip(many_urls)[..99_999]);
    folder.write("ids", "id\n1\n2\n");
    folder
        .run("filter ids --robots a.warc -o kept")
        .exits(2)
        .tells("--column");
    folder.run("filter cut.gz --robots a.warc -o kept").exits(2);
    folder
        .run("filter urls --robots urls -o kept")
        .exits(2)
        .tells("not a WARC file");
    folder
        .run(&format!("{FILTER} -o urls"))
        .exits(2)
        .tells("one of the inputs");
    assert_eq!(
        [folder.read("kept"), folder.read("urls")],
        ["earlier", "https://a.test/x\n"]
    );
}

#[test]
fn a_corrupt_file_that_was_compressed_whole_is_refused() {
    let mut whole = gzip(site("a", 1, CLOSED).repeat(200));
    let checksum = whole.len() - 6;
    whole[checksum] ^= 1;
    folder(&[whole], "https://a.test/")
        .run(FILTER)
        .exits(2)
        .tells("corrupt");
}
