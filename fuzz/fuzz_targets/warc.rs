#![no_main]

use doorsign_bulk::{Archive, origin_of, warc};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, mut records) = (doorsign_fuzz::file_of(bytes), Vec::new());
    if let Ok(extent) = warc::read(
        file.path(),
        None,
        |record| records.push(record.map(<[u8]>::len)),
        drop,
    ) {
        assert!(extent.whole_bytes <= bytes.len() as u64);
    }
    for capture in Archive::new(records).captures() {
        assert_eq!(origin_of(&capture.origin), Some(capture.origin));
    }
});
