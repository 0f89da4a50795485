//! Bodies as servers compress them.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

fn read_all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

/// Compresses bytes as one gzip member.
pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    read_all(GzEncoder::new(bytes.as_ref(), Compression::fast()))
}

fn brotli(bytes: &[u8]) -> Vec<u8> {
    read_all(brotli::CompressorReader::new(bytes, 4096, 5, 22))
}

/// The text in each form that browsers or curl read, with its Content-Encoding.
pub fn compressed_forms(text: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let (first_half, second_half) = text.split_at(text.len() / 2);
    vec![
        ("gzip", gzip(text)),
        ("x-gzip", gzip(text)),
        ("gzip;q=1.0", gzip(text)),
        ("GZIP", gzip(text)),
        ("gzip", [gzip(first_half), gzip(second_half)].concat()),
        ("gzip", [gzip(text), b"\n".to_vec()].concat()),
        (
            "deflate",
            read_all(ZlibEncoder::new(text, Compression::fast())),
        ),
        (
            "deflate",
            read_all(DeflateEncoder::new(text, Compression::fast())),
        ),
        ("br", brotli(text)),
        ("zstd", zstd::encode_all(text, 0).unwrap()),
        ("identity, gzip, br", brotli(&gzip(text))),
    ]
}
