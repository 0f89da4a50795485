#![no_main]

use doorsign_logs::{Analysis, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, mut settings) = (doorsign_fuzz::file_of(bytes), Settings::default());
    settings.robots = Some(doorsign::RobotsTxt::parse(
        "User-agent: *\nDisallow: /a\nCrawl-delay: 1",
    ));
    if let Ok(analysis) = Analysis::read(&[file.path().into()], &settings, &Default::default()) {
        assert!(
            analysis
                .report(&Default::default())
                .robots
                .iter()
                .all(|robot| robot.violations <= robot.requests)
        );
    }
});
