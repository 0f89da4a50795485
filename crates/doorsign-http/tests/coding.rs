//! Every compression, whole, cut short and arriving a byte at a time.

use std::io;

use doorsign_http::{Coding, CodingError, decode, decode_bytes};
use doorsign_testkit::{compressed_forms, gzip};
use futures_util::{AsyncReadExt, FutureExt, TryStreamExt, stream};

const TEXT: &[u8] =
    b"User-agent: *\nDisallow: /staff/\nDisallow: /staff-room/\nDisallow: /stairs/\n";

async fn decode_byte_by_byte(codings: &[Coding], body: &[u8]) -> io::Result<Vec<u8>> {
    let single_bytes = stream::iter(body.chunks(1).map(Ok)).into_async_read();
    let mut decoder = decode(codings, Box::pin(single_bytes)).await?;
    let mut decoded = Vec::new();
    decoder.read_to_end(&mut decoded).await?;
    Ok(decoded)
}

#[test]
fn every_form_gives_the_text_however_it_arrives() {
    for (name, body) in compressed_forms(TEXT) {
        let codings = Coding::list([name.as_bytes()]);

        let whole = decode_bytes(&codings, &body, 1000).unwrap();
        assert_eq!(whole, TEXT, "{name}");

        let limited = decode_bytes(&codings, &body, 10).unwrap();
        assert_eq!(limited, &TEXT[..10], "{name}");

        let trickled = decode_byte_by_byte(&codings, &body).now_or_never().unwrap();
        assert_eq!(trickled.unwrap(), TEXT, "{name}");
    }
}

#[test]
fn a_body_that_is_cut_short_is_an_error() {
    for (name, body) in compressed_forms(TEXT) {
        let codings = Coding::list([name.as_bytes()]);
        let cut = &body[..body.len() / 3];
        assert!(decode_bytes(&codings, cut, 1000).is_err(), "{name}");
    }
}

#[test]
fn an_empty_body_needs_no_decoding() {
    assert_eq!(decode_bytes(&[Coding::Gzip], b"", 1000).unwrap(), b"");
}

#[test]
fn an_unsupported_compression_is_an_error() {
    let codings = Coding::list(["compress".as_bytes()]);
    let error = decode_bytes(&codings, TEXT, 1000).unwrap_err();
    assert_eq!(error.downcast().ok(), Some(CodingError::Unsupported));
}

#[test]
fn a_sixth_layer_of_compression_is_an_error() {
    let mut body = TEXT.to_vec();
    for _ in 0..6 {
        body = gzip(body);
    }
    let error = decode_bytes(&[Coding::Gzip; 6], &body, 1000).unwrap_err();
    assert!(error.to_string().contains("5 times"));
}
