//! Every compression, whole, cut short and arriving a byte at a time.

use doorsign_http::{Coding, decode, decode_bytes};
use doorsign_testkit::{compressed_forms, gzip};
use futures_util::{AsyncReadExt, FutureExt, TryStreamExt, stream};

const TEXT: &[u8] =
    b"User-agent: *\nDisallow: /staff/\nDisallow: /staff-room/\nDisallow: /stairs/\n";

#[test]
fn every_form_gives_the_text_however_it_arrives() {
    for (name, body) in compressed_forms(TEXT) {
        let codings = Coding::list([name.as_bytes()]);
        assert_eq!(decode_bytes(&codings, &body, 1000).unwrap(), TEXT, "{name}");
        assert_eq!(
            decode_bytes(&codings, &body, 10).unwrap(),
            &TEXT[..10],
            "{name}"
        );

        let single_bytes = stream::iter(body.chunks(1).map(Ok)).into_async_read();
        let mut decoded = Vec::new();
        let read = async {
            decode(&codings, Box::pin(single_bytes))
                .await?
                .read_to_end(&mut decoded)
                .await
        };
        read.now_or_never().unwrap().unwrap();
        assert_eq!(decoded, TEXT, "{name}");
    }
}

#[test]
fn a_body_that_is_cut_short_is_an_error() {
    for (name, body) in compressed_forms(TEXT) {
        let cut = &body[..body.len() / 3];
        assert!(
            decode_bytes(&Coding::list([name.as_bytes()]), cut, 1000).is_err(),
            "{name}"
        );
    }
}

#[test]
fn an_empty_body_needs_no_decoding() {
    assert_eq!(decode_bytes(&[Coding::Gzip], b"", 1000).unwrap(), b"");
}

#[test]
fn what_cannot_be_decoded_is_an_error() {
    assert!(decode_bytes(&Coding::list([&b"compress"[..]]), TEXT, 1000).is_err());
    let six_times = (0..6).fold(TEXT.to_vec(), |body, _| gzip(body));
    assert!(
        decode_bytes(&[Coding::Gzip; 6], &six_times, 1000)
            .unwrap_err()
            .to_string()
            .contains("5 times")
    );
}
