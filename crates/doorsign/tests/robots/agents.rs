//! Robots' names, headers and the catalogue.

use doorsign::agent::{Catalogue, Purpose, Robot, RobotListError, RobotRowError, expand};
use doorsign::{Agent, Dialect, Rules};

#[test]
fn the_token_of_a_header() {
    for (header, name) in [
        ("MyBot", "MyBot"),
        ("  My Own Bot ", "My Own Bot"),
        ("", "*"),
        ("MyBot/1.0", "MyBot"),
        ("MyBot (+https://example.com/googlebot)", "MyBot"),
        ("MyBot/1.0 (like Googlebot; gptbot@example.com)", "MyBot"),
        ("MyBot/1.0 python-requests/2.31", "MyBot"),
        (
            "Mozilla/5.0 (Compatible; MyBot/1.0; +https://example.com)",
            "MyBot",
        ),
        ("Mozilla/5.0 (compatible; MyBot)", "MyBot"),
        ("MyBot/1.0 (compatible; +https://example.com)", "MyBot"),
        (
            "Mozilla/5.0 (compatible; MSIE 9.0) (compatible; MyBot/2)",
            "MyBot",
        ),
        ("Mozilla/5.0 (compatible; MyBot/1.0; Spider)", "MyBot"),
        (
            "Mozilla/5.0 (Linux; Android 6) Chrome/99 Mobile (compatible; Googlebot/2.1)",
            "Googlebot",
        ),
        ("Googlebot-Image/1.0", "Googlebot-Image"),
        (
            "Mozilla/5.0 (iPhone) Safari/604.1 (Applebot/0.1; +http://www.apple.com/go/applebot)",
            "Applebot",
        ),
        (
            "Sogou web spider/4.0(+http://www.sogou.com/docs)",
            "Sogou web spider",
        ),
    ] {
        assert_eq!(Agent::new(header).name(), name, "{header}");
    }
}

#[test]
fn catalogued_robots_fall_back_unless_a_dialect_is_named() {
    let body = "User-agent: *\nDisallow: /all\nUser-agent: Googlebot\nDisallow: /google\n\
        User-agent: msnbot\nDisallow: /msn\nUser-agent: Yandex\nDisallow: /yandex\nUser-agent: Googlebot-News\nDisallow: /news";
    let closed = |agent: Agent| {
        Rules::parse(body, &agent)
            .iter()
            .map(|rule| rule.value())
            .collect::<String>()
    };
    for (name, expected) in [
        ("Googlebot-Image", "/google"),
        ("Googlebot-News", "/news"),
        ("Applebot", "/google"),
        ("GoogleOther", "/all"),
        ("AdsBot-Google", ""),
        ("bingbot", "/msn"),
        ("YandexImages", "/yandex"),
    ] {
        assert_eq!(closed(Agent::new(name)), expected, "{name}");
    }
    assert_eq!(
        closed(Agent::new("Googlebot-Image").with_dialect(Dialect::Google)),
        "/all"
    );
    assert_eq!(
        closed(Agent::new("AdsBot-Google").with_dialect(Dialect::Google)),
        "/all"
    );
}

#[test]
fn refusing_training_keeps_search_and_previews() {
    let training: Vec<_> = Catalogue::builtin()
        .with_purpose(Purpose::AiTraining)
        .map(|robot| &*robot.name)
        .collect();
    assert!(
        [
            "GPTBot",
            "ClaudeBot",
            "CCBot",
            "Google-Extended",
            "Applebot-Extended"
        ]
        .iter()
        .all(|name| training.contains(name))
    );
    let kept = [
        "Googlebot",
        "Applebot",
        "PetalBot",
        "OAI-SearchBot",
        "facebookexternalhit",
        "Scrapy",
        "Code",
        "Spider",
    ];
    assert!(!kept.iter().any(|name| training.contains(name)));
    assert!(
        Catalogue::builtin()
            .with_purpose(Purpose::Search)
            .all(|robot| !training.contains(&&*robot.name))
    );
}

#[test]
fn a_faulty_list_of_robots_says_what_is_wrong() {
    assert_eq!(expand("a; b,,c").unwrap(), ["a", "b", "c"]);
    assert_eq!(
        expand(" , "),
        Err(RobotListError::NoRobot(" , ".to_owned()))
    );
    assert_eq!(
        expand("GPTBot, SEO").unwrap_err().to_string(),
        r#""SEO" is a purpose: write @seo, or SEO/1 for a robot of that name"#
    );
    let error = expand("@fun").unwrap_err();
    assert!(matches!(error, RobotListError::UnknownPurpose(_)));
    assert!(
        error
            .to_string()
            .starts_with(r#""@fun" is not a purpose; use one of @search, @ai-training,"#)
    );
}

#[test]
fn a_faulty_catalogue_row_says_which_cell_is_wrong() {
    let error_of = |row: &str| Robot::from_cells(row.split('|')).unwrap_err();
    assert_eq!(error_of(" |Example Shop"), RobotRowError::EmptyName);
    assert!(matches!(
        error_of("ShopBot||fun"),
        RobotRowError::UnknownPurpose(_)
    ));
    assert!(matches!(
        error_of("ShopBot||search|bing"),
        RobotRowError::UnknownDialect(_)
    ));
    assert_eq!(
        error_of("ShopBot|||||retired, shy"),
        RobotRowError::UnknownTrait("shy".to_owned())
    );
}
