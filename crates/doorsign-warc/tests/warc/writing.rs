//! The exact bytes of new records.

use doorsign_warc::{NewRecord, RecordType, Timestamp};

use crate::with_only_record;

fn date() -> Timestamp {
    "2026-03-01T10:00:00Z".parse().unwrap()
}

#[test]
fn a_response_has_its_digests_and_describes_the_stored_body() {
    let headers: [(&str, &[u8]); 2] = [("Content-Encoding", b"gzip"), ("etag", b"1")];
    let written = NewRecord::response("https://a.test/", date(), 200, headers, b"abc");

    with_only_record(&written.to_gzip(), |record| {
        let block = "HTTP/1.1 200 \r\nx-crawler-Content-Encoding: gzip\r\netag: 1\r\n\
            content-length: 3\r\n\r\nabc";
        assert_eq!(record.block(), block.as_bytes());
        assert_eq!(record.record_type(), Some(RecordType::Response));
        assert_eq!(record.target_uri(), Some("https://a.test/"));
        assert_eq!(
            record.field("WARC-Date"),
            Some("2026-03-01T10:00:00.000000Z")
        );
        let digest = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(record.field("WARC-Payload-Digest"), Some(digest));
        assert!(!record.is_partial());
    });

    with_only_record(&written.truncated(true).to_gzip(), |record| {
        assert_eq!(record.field("WARC-Truncated"), Some("length"));
        assert!(record.is_partial());
    });
}

#[test]
fn a_value_cannot_start_another_field() {
    let written = NewRecord::metadata("https://a.test/", date(), &[("note", "a\r\nforged: b")]);
    with_only_record(&written.to_gzip(), |record| {
        assert_eq!(record.record_type(), Some(RecordType::Metadata));
        assert_eq!(record.block(), b"note: a  forged: b\r\n");
    });
}
