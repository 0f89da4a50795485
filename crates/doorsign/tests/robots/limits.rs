//! Files and URLs at and past the limits.

use doorsign::robots::{GOOGLE_FILE_BYTES, MAX_FILE_BYTES, MAX_URL_BYTES};
use doorsign::{Agent, Reason, RobotsTxt, Rules};

/// A file whose last line, `Disallow: /abc`, has `/a` as its last bytes within `limit`.
fn cut_at(limit: usize) -> String {
    let start = "User-agent: *\nDisallow: /first\n";
    let end = "\nDisallow: /a";
    let comment = "#".repeat(limit - start.len() - end.len());
    format!("{start}{comment}{end}bc\n")
}

#[test]
fn whole_lines_within_the_limit_apply() {
    let rules = Rules::parse(cut_at(MAX_FILE_BYTES), &Agent::unnamed());
    assert!(!rules.allows("/first") && rules.allows("/abc"));
    assert!(
        rules
            .check("/abc")
            .to_string()
            .contains("cut at the limit of 4 MiB")
    );
    assert!(!Rules::parse(cut_at(MAX_FILE_BYTES - 2), &Agent::unnamed()).allows("/abc"));
    assert!(
        RobotsTxt::parse(cut_at(MAX_FILE_BYTES))
            .rules(&Agent::unnamed())
            .check("/")
            .cut
    );
}

#[test]
fn google_obeys_half_a_line() {
    let verdict = Rules::parse(cut_at(GOOGLE_FILE_BYTES), &Agent::new("Googlebot")).check("/ax");
    assert!(!verdict.allowed && verdict.cut);
    let long = format!(
        "User-agent: *\nDisallow: /{}x",
        "*".repeat(16_663 - "Disallow: /".len())
    );
    assert!(!Rules::parse(&long, &Agent::new("Googlebot")).allows("/a"));
    assert!(Rules::parse(&long, &Agent::unnamed()).allows("/a"));
}

#[test]
fn a_long_url_is_not_allowed() {
    let rules = Rules::parse("", &Agent::unnamed());
    assert!(
        rules.allows("/".repeat(MAX_URL_BYTES)) && !rules.allows("/".repeat(MAX_URL_BYTES + 1))
    );
    assert_eq!(
        rules.check("/".repeat(MAX_URL_BYTES + 1)).reason,
        Reason::UrlTooLong
    );
}

#[test]
fn many_stars_do_not_backtrack() {
    let rules = Rules::parse(
        format!("User-agent: *\nDisallow: /{}b", "*a".repeat(500)),
        &Agent::unnamed(),
    );
    assert!(rules.allows(format!("/{}", "a".repeat(10_000))));
    assert!(!rules.allows(format!("/{}b", "a".repeat(10_000))));
}

#[test]
fn parsed_values_can_be_shared_between_threads() {
    let rules = Rules::parse(
        "User-agent: *\nDisallow: /aaaa\nDisallow: /*b\nAllow: /aaaa/c",
        &Agent::unnamed(),
    );
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert!((0..100).all(|_| !rules.allows("/aaaa") && rules.allows("/aaaa/c")))
            });
        }
    });
}
