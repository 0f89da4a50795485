#![no_main]

use doorsign::assess::SiteSigns;
use doorsign::date::Date;
use doorsign::usage::TdmFile;
use doorsign::{Agent, RobotsTxt};
use doorsign_lint::{Policy, generate};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(date) = Date::parse(text) {
        assert_eq!(
            Date::parse(date.as_str()).map(|again| again.timestamp()),
            Some(date.timestamp())
        );
    }
    assert!(!Agent::new(text).name().is_empty());
    assert!(doorsign::agent::expand(text).map_or(true, |names| !names.is_empty()));
    doorsign_logs::IpList::parse(text);
    if let Ok(file) = TdmFile::parse(text.as_bytes()) {
        let site = SiteSigns::default().with_tdm_file(file);
        site.for_robot(&Agent::unnamed()).usage("https://a.test/b");
    }
    if let Ok(policy) = Policy::from_toml(text)
        && let Ok(written) = generate(&policy)
    {
        assert!(
            RobotsTxt::parse(written.body)
                .records()
                .all(|record| !record.key().name().is_empty())
        );
    }
});
