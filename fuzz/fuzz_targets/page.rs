#![no_main]

use doorsign::Agent;
use doorsign::assess::SiteSigns;
use doorsign::page::{Page, Parts, Url};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let first_line = bytes.split(|&byte| byte == b'\n').next();
    let header_value = String::from_utf8_lossy(first_line.unwrap_or_default());
    let header_names = ["X-Robots-Tag", "Link", "Refresh", "Content-Usage"];
    let headers = header_names.map(|name| (name, &header_value));
    let url = Url::parse("https://a.test/b/").unwrap();
    let page = Page::read(&url, headers, bytes, Parts::ALL);

    let site = SiteSigns::default().for_robot(&Agent::new("Googlebot"));
    let assessment = site.assess(url.as_str(), Some(&page.signs), None);
    let permissions = assessment.permissions.unwrap();
    assert!(permissions.follow || page.followable_links(&permissions).is_empty());
});
