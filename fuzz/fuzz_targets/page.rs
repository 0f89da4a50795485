#![no_main]

use doorsign::Agent;
use doorsign::page::{Page, Parts, Url};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let first_line = String::from_utf8_lossy(
        bytes
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default(),
    );
    let headers =
        ["X-Robots-Tag", "Link", "Refresh", "Content-Usage"].map(|name| (name, &first_line));
    let page = Page::read(
        &Url::parse("https://a.test/b/").unwrap(),
        headers,
        bytes,
        Parts::ALL,
    );
    let may = page.permissions(&Agent::new("Googlebot"), None);
    assert!(page.followable_links(&may).is_empty() || may.follow);
});
