#![no_main]

use doorsign::Agent;
use doorsign::assess::SiteSigns;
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
    let site = SiteSigns::default().for_robot(&Agent::new("Googlebot"));
 let may = site.assess("/b/", Some(&page.signs), None).permissions.unwrap();
    assert!(page.followable_links(&may).is_empty() || may.follow);
});
