#![no_main]

use doorsign::urls::origin_of;
use doorsign_bulk::{Archive, warc};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = doorsign_fuzz::file_of(bytes);
    let mut records = Vec::new();
    let keep = |record: warc::Record<&[u8]>| records.push(record.map(<[u8]>::len));
    if let Ok(info) = warc::read(file.path(), None, keep, drop) {
        assert!(info.intact_bytes <= bytes.len() as u64);
    }
    for capture in Archive::new(records).captures() {
        assert_eq!(origin_of(&capture.origin), Some(capture.origin));
    }
});
