//! The records other than Allow and Disallow.

use doorsign::records::{RequestRate, TimeWindow};
use doorsign::{Agent, RobotsTxt, Rules};

fn delay(body: &str, agent: &str) -> Option<f64> {
    Rules::parse(body, &Agent::new(agent))
        .crawl_delay()
        .map(|delay| delay.as_secs_f64())
}

#[test]
fn a_delay_binds_the_nearest_names_above() {
    let body = "Crawl-delay: 9\nUser-agent: a\n\nUser-agent: b\nCrawl-delay: 5\nUser-agent: c\nSitemap: /s\n\
        User-agent: d\nDisallow: /\nCrawl-delay: 2\nUser-agent: *\nCrawl-delay: 7";
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(|name| delay(body, name)),
        [Some(5.0), Some(5.0), None, Some(2.0), Some(7.0)]
    );
}

#[test]
fn only_bingbot_inherits_a_delay() {
    let body = "User-agent: *\nCrawl-delay: 7\nDisallow:\nUser-agent: bingbot\nUser-agent: a\nDisallow: /x";
    assert_eq!(
        (delay(body, "bingbot"), delay(body, "a")),
        (Some(7.0), None)
    );
    assert_eq!(
        delay(&format!("{body}\nCrawl-delay: 1"), "bingbot"),
        Some(1.0)
    );
}

#[test]
fn spellings_of_a_delay() {
    let delay_of = |value: &str| delay(&format!("User-agent: *\nCrawl-delay: {value}"), "a");
    assert_eq!(
        ["10", ".5", "1,5", "3s", "2 Seconds"].map(delay_of),
        [10.0, 0.5, 1.5, 3.0, 2.0].map(Some)
    );
    assert_eq!(
        ["", "soon", "-1", "NaN", "inf", "1.2.3"].map(delay_of),
        [None; 6]
    );
    assert!(delay_of(&"9".repeat(400)).unwrap() > 1e9);
}

#[test]
fn rates_and_windows() {
    let interval = |text| RequestRate::parse(text).map(|rate| rate.interval().as_secs());
    assert_eq!(
        ["10/60", "10/10m", "20/1h", "1 / 5 s", "1/5 0100-0200"].map(interval),
        [6, 60, 180, 5, 5].map(Some)
    );
    assert_eq!(["0/5", "5", "1/x", "1/5 soon"].map(interval), [None; 4]);
    let window = |text| TimeWindow::parse(text).map(|window| window.to_string());
    assert_eq!(window("0600 0845"), window("6:00 - 08:45 UTC"));
    assert_eq!(window("0000-2400").unwrap(), "0000-2359");
    assert_eq!(
        ["2500-0100", "0600", "é00-0100", "1-2"].map(window),
        [const { None }; 4]
    );
    let morning = TimeWindow::parse("0600-0845").unwrap();
    assert_eq!(morning.wait_from(8 * 3600 + 45 * 60 + 59).as_secs(), 0);
    assert_eq!(morning.wait_from(9 * 3600).as_secs(), 21 * 3600);
}

#[test]
fn clean_param_drops_only_named_parameters_under_its_path() {
    let clean =
        RobotsTxt::parse("Clean-param: s&ref /forum*/\nClean-param: utm\nClean-param: a b c")
            .clean_params();
    assert_eq!(
        clean.apply("/forum-old/t?s=1&id=2&ref&utm=3"),
        "/forum-old/t?id=2"
    );
    assert_eq!(clean.apply("/shop/?s=1&UTM=2&a=1"), "/shop/?s=1&UTM=2&a=1");
}
