#![no_main]

use doorsign_logs::{Analysis, Settings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = doorsign_fuzz::file_of(bytes);
    let robots_txt =
        doorsign::RobotsOutcome::of_file("User-agent: *\nDisallow: /a\nCrawl-delay: 1");
    let settings = Settings::default().with_robots_txt(robots_txt);
    if let Ok(analysis) = Analysis::read(&[file.path().into()], &settings, &Default::default()) {
        assert!(
            analysis
                .report(&Default::default())
                .robots
                .iter()
                .all(|robot| robot.violations <= Some(robot.requests))
        );
    }
});
