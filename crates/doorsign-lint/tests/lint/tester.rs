//! The web tester's requests and responses.

use doorsign::{RobotsOutcome, RobotsTxt};
use doorsign_lint::tester::{Draft, FixRequest, JudgeRequest, TesterError, fix, judge};
use serde_json::{Value, json};

fn judge_json(request: Value) -> Value {
    let request: JudgeRequest = serde_json::from_value(request).unwrap();
    serde_json::to_value(judge(&request).unwrap()).unwrap()
}

#[test]
fn each_url_gets_a_verdict_for_each_robot() {
    let response = judge_json(json!({
        "robots": "User-agent: *\nDisallow: /",
        "urls": ["/a", "not a URL"],
        "agents": ["AdsBot-Google, MyBot", "MyBot"],
    }));
    assert_eq!(response["agents"], json!(["AdsBot-Google", "MyBot"]));
    assert_eq!(response["verdicts"][0][0]["allowed"], true);
    assert_eq!(
        response["verdicts"][0][1],
        json!({ "allowed": false, "line": 2, "why": "line 2: Disallow: / (in the group for *)" })
    );
    assert_eq!(response["verdicts"][1], Value::Null);
}

#[test]
fn a_change_is_listed_once_for_the_robots_that_share_it() {
    let response = judge_json(json!({ "robots": "User-agent: *\nDisallow: /a/", "original": "" }));
    let changes = response["changes"].as_array().unwrap();
    assert_eq!(changes.len(), 1);
    assert_eq!(changes[0]["agents"], "*, Googlebot");
    assert_eq!(changes[0]["url"], "/a/");
    assert_eq!(changes[0]["new"], false);
}

#[test]
fn the_most_severe_findings_are_listed_and_all_are_counted() {
    let repeats = "Disallow: /a/\n".repeat(301);
    let draft = format!("User-agent: *\n{repeats}Disallow: b/");
    let response = judge(&JudgeRequest::new(draft)).unwrap();
    assert_eq!(response.finding_count, 301);
    assert_eq!(response.findings.len(), 200);
    assert_eq!(response.findings[0].code, "missing-slash");
}

#[test]
fn requests_that_cannot_be_answered_are_refused() {
    let too_many_urls = JudgeRequest::new("").with_urls(vec!["/"; 50_001]);
    assert!(matches!(
        judge(&too_many_urls),
        Err(TesterError::GridTooLarge)
    ));
    let unknown_purpose = JudgeRequest::new("").with_agents(["@nothing"]);
    assert!(matches!(
        judge(&unknown_purpose),
        Err(TesterError::InvalidAgent(_))
    ));
}

#[test]
fn only_the_finding_that_is_asked_for_is_fixed() {
    let mut request = FixRequest {
        robots: "User-agent: *\nDisallow: a/\nDisallow: b/".to_owned(),
        code: "missing-slash".to_owned(),
        line: 3,
        column: 11,
    };
    assert_eq!(
        fix(&request).unwrap().robots,
        "User-agent: *\nDisallow: a/\nDisallow: /b/"
    );
    request.line = 1;
    assert!(matches!(fix(&request), Err(TesterError::NoSuchFix)));
}

#[test]
fn a_draft_is_a_whole_file_in_utf_8() {
    let utf_16 = RobotsTxt::parse(b"\xFF\xFE#\0");
    assert_eq!(Draft::of_file(&utf_16).unwrap().robots, "#");
    let too_long = RobotsTxt::parse(vec![b'#'; 5 << 20]);
    assert!(matches!(
        Draft::of_file(&too_long),
        Err(TesterError::FileTooLarge)
    ));
    let missing = Draft::of_site("https://a.test/robots.txt", &RobotsOutcome::Status(404));
    assert!(matches!(
        missing,
        Err(TesterError::NoRobotsTxt { status: 404, .. })
    ));
}
