#![no_main]

use doorsign::sitemap::{Item, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for item in Reader::new(bytes, None) {
        if let Item::Url(entry) = item {
            assert!(!entry.loc.is_empty());
        }
    }
});
