//! Which capture decides an origin's URLs, and for which robot.

use doorsign::usage::Use;
use doorsign::{Agent, Reason};
use doorsign_bulk::{Capture, Judge, Question, TOO_MANY_REDIRECTS, Timestamp};

const BAN: &str = "User-agent: *\nDisallow: /x";
const URL: &str = "https://a.test/x";

fn date(day: u8) -> Timestamp {
    format!("2026-03-{day:02}T00:00:00Z").parse().unwrap()
}

fn capture(day: u8, status: Option<u16>, body: &'static str) -> Capture<&'static str> {
    Capture {
        origin: "https://a.test".to_owned(),
        status,
        date: date(day),
        body,
    }
}

fn judge(robots: &[&str], uses: &[Use], captures: &[Capture<&str>]) -> Judge {
    let agents = robots.iter().map(|name| Agent::new(name)).collect();
    let mut question = Question::new(agents, uses.to_vec());
    let mut parsed = Vec::new();
    for capture in captures {
        parsed.push(Capture {
            origin: capture.origin.clone(),
            status: capture.status,
            date: capture.date,
            body: question.parse(capture.body.as_bytes()),
        });
    }
    Judge::new(question, parsed)
}

#[test]
fn the_newest_good_capture_decides_in_any_order() {
    let mut captures = [
        capture(1, Some(404), ""),
        capture(2, Some(200), BAN),
        capture(3, Some(503), ""),
        capture(4, None, ""),
    ];
    for _ in 0..captures.len() {
        let judge = judge(&[], &[], &captures);
        let decision = judge.decide(URL);
        assert_eq!(decision.reason, Reason::DisallowRule);
        assert_eq!(decision.captured, Some(date(2)));
        assert_eq!(decision.rule().as_deref(), Some("Disallow: /x"));
        captures.rotate_left(1);
    }
}

#[test]
fn an_origin_that_only_failed_is_unreachable() {
    for status in [None, Some(301), Some(429), Some(500)] {
        let judge = judge(&[], &[], &[capture(1, status, "")]);
        assert_eq!(judge.decide(URL).reason, Reason::Unreachable, "{status:?}");
    }
}

#[test]
fn a_sixth_redirect_opens_a_site_to_google_only() {
    let captures = [
        capture(1, Some(TOO_MANY_REDIRECTS), ""),
        capture(2, None, ""),
    ];
    let for_google = judge(&["Googlebot"], &[], &captures);
    assert_eq!(for_google.decide(URL).reason, Reason::NoRobotsTxt);
    let for_another = judge(&["OneBot"], &[], &captures);
    assert_eq!(for_another.decide(URL).reason, Reason::Unreachable);
}

#[test]
fn the_first_robot_that_is_refused_is_named() {
    let file = "User-agent: TwoBot\nUser-agent: ThreeBot\nDisallow: /x";
    let robots = ["OneBot", "TwoBot", "ThreeBot"];
    let judge = judge(&robots, &[], &[capture(1, Some(200), file)]);

    let refused = judge.decide(URL);
    assert_eq!(refused.reason, Reason::DisallowRule);
    assert_eq!(refused.agent.unwrap().name(), "TwoBot");

    let allowed = judge.decide("https://a.test/y");
    assert!(allowed.reason.allows());
    assert_eq!(allowed.agent.unwrap().name(), "OneBot");
}

#[test]
fn a_refused_use_names_its_signal() {
    let file = "User-agent: *\nContent-Signal: ai-train=no\nAllow: /";
    let captures = [capture(1, Some(200), file)];

    let for_search = judge(&[], &[Use::Search], &captures);
    assert_eq!(for_search.decide(URL).reason, Reason::AllowRule);

    let for_training = judge(&[], &[Use::AiTraining], &captures);
    let decision = for_training.decide(URL);
    assert_eq!(decision.reason, Reason::UseRefused);
    assert!(decision.rule().unwrap().contains("ai-train=no"));
}

#[test]
fn a_capture_speaks_for_every_spelling_of_its_origin_and_no_other() {
    let judge = judge(&[], &[], &[capture(1, Some(200), BAN)]);
    assert_eq!(judge.origins(), 1);
    let too_long = format!("https://a.test/{}", "y".repeat(20_000));
    for (url, reason) in [
        (" HTTPS://A.test:443/x ", Reason::DisallowRule),
        ("http://a.test/x", Reason::NoCapture),
        ("https://a.test:8443/x", Reason::NoCapture),
        ("a.test/x", Reason::InvalidUrl),
        (&too_long, Reason::UrlTooLong),
    ] {
        assert_eq!(judge.decide(url).reason, reason, "{url}");
    }
}
