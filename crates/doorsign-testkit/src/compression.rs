//! Bodies as servers compress them.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

/// Compresses bytes as one gzip member.
pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    read_all(GzEncoder::new(bytes.as_ref(), Compression::fast()))
}

/// The text in each form that browsers or curl read, with the Content-Encoding that names the form.
pub fn compressed_forms(text: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let (first_half, second_half) = text.split_at(text.len() / 2);
    let two_members = [gzip(first_half), gzip(second_half)].concat();
    let with_line_end = [gzip(text), b"\n".to_vec()].concat();
    let zlib = read_all(ZlibEncoder::new(text, Compression::fast()));
    let raw_deflate = read_all(DeflateEncoder::new(text, Compression::fast()));
    vec![
        ("gzip", gzip(text)),
        ("x-gzip", gzip(text)),
        ("gzip;q=1.0", gzip(text)),
        ("GZIP", gzip(text)),
        ("gzip", two_members),
        ("gzip", with_line_end),
        ("deflate", zlib),
        ("deflate", raw_deflate),
        ("br", brotli(text)),
        ("zstd", zstd::encode_all(text, 0).unwrap()),
        ("identity, gzip, br", brotli(&gzip(text))),
    ]
}

fn brotli(bytes: &[u8]) -> Vec<u8> {
    const BUFFER_BYTES: usize = 4096;
    const QUALITY: u32 = 5;
    const WINDOW_BITS: u32 = 22;
    let encoder = brotli::CompressorReader::new(bytes, BUFFER_BYTES, QUALITY, WINDOW_BITS);
    read_all(encoder)
}

fn read_all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}
