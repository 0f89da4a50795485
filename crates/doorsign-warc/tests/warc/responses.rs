//! The HTTP responses in records.

use std::time::Duration;

use doorsign_testkit::{compressed_forms, gzip};
use doorsign_warc::HttpError;

use crate::{record, with_only_record};

const TEXT: &[u8] = b"User-agent: *\nDisallow: /staff/\nDisallow: /stairs/\n";
const LIMIT: usize = 1000;

/// A record of a 200 response. `headers` are whole lines.
fn ok_record(headers: &str, stored_body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\n{headers}\r\n");
    record("a", "", [head.as_bytes(), stored_body].concat())
}

fn body(headers: &str, stored_body: &[u8]) -> Result<Vec<u8>, HttpError> {
    with_only_record(&ok_record(headers, stored_body), |record| {
        Ok(record.http_response(LIMIT)?.body.into_owned())
    })
}

#[test]
fn any_version_of_http_has_its_status_read() {
    for line in ["HTTP/1.0 404 Not Found", "HTTP/2 404", "HTTP/1.1  404 "] {
        let file = record("a", "", format!("{line}\r\n\r\nan error page"));
        with_only_record(&file, |record| {
            let response = record.http_response(LIMIT).unwrap();
            assert_eq!(response.status, 404, "{line}");
            assert!(response.body.is_empty());
        });
    }
}

#[test]
fn a_redirect_gives_its_location_and_a_refusal_its_pause() {
    let redirect = record(
        "a",
        "",
        "HTTP/1.1 301 x\r\nno colon\r\nLOCATION : /b\r\n\r\n",
    );
    with_only_record(&redirect, |record| {
        let response = record.http_response(LIMIT).unwrap();
        assert_eq!(response.location.as_deref(), Some("/b"));
    });

    let refusal = record("a", "", "HTTP/1.1 429 x\r\nRetry-After: 60\r\n\r\n");
    with_only_record(&refusal, |record| {
        let response = record.http_response(LIMIT).unwrap();
        assert_eq!(response.retry_after, Some(Duration::from_secs(60)));
    });
}

#[test]
fn a_body_is_decoded_unless_the_archiver_did_it() {
    for (coding, compressed) in compressed_forms(TEXT) {
        let header = format!("Content-Encoding: {coding}\r\n");
        assert_eq!(body(&header, &compressed).unwrap(), TEXT, "{coding}");
        assert_eq!(body(&header, TEXT).unwrap(), TEXT, "{coding}");
    }
    assert_eq!(body("", &gzip(TEXT)).unwrap(), TEXT);
}

#[test]
fn chunks_are_joined_unless_the_archiver_did_it() {
    let header = "Transfer-Encoding: chunked\r\n";
    let chunks = b"2;name=value\r\nab\r\n1\nc\n0\r\n\r\n";
    assert_eq!(body(header, chunks).unwrap(), b"abc");
    assert_eq!(body(header, TEXT).unwrap(), TEXT);
    assert_eq!(body(header, b"\r\ntext").unwrap(), b"\r\ntext");

    let result = body(header, b"ff\r\nab");
    assert!(matches!(result, Err(HttpError::BodyCutShort)));
}

#[test]
fn a_body_that_does_not_decompress_is_an_error() {
    let result = body("Content-Encoding: gzip\r\n", &gzip(TEXT)[..20]);
    assert!(matches!(result, Err(HttpError::BadCompression(_))));
}

#[test]
fn a_body_shorter_than_its_headers_say_is_noticed() {
    for (headers, is_short) in [
        ("Content-Length: 4\r\n", false),
        ("Content-Length: 5\r\n", true),
        ("Content-Length: 4\r\nContent-Range: bytes 0-3/90\r\n", true),
        ("Content-Length: 5\r\nContent-Encoding: gzip\r\n", false),
    ] {
        with_only_record(&ok_record(headers, b"text"), |record| {
            let response = record.http_response(LIMIT).unwrap();
            assert_eq!(response.is_body_short, is_short, "{headers}");
        });
    }
}
