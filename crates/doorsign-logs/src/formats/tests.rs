use super::{Line, Parser, Request};

/// This is 2026-12-01T10:00:00Z.
const TIME: i64 = 1_796_119_200;
const COMBINED: &str =
    r#"192.0.2.1 - - [01/Dec/2026:11:00:00 +0100] "GET /a?b HTTP/1.1" 200 500 "-" "One Bot""#;

fn request(host: &str) -> Line<'_> {
    Line::Request(Request {
        time: TIME,
        address: "192.0.2.1".into(),
        host: host.into(),
        target: "/a?b".into(),
        agent: "One Bot".into(),
        status: 200,
        bytes: 500,
    })
}

fn parse(line: &str) -> Line<'_> {
    Parser::default().parse(line)
}

#[test]
fn a_combined_line_may_have_a_host_or_a_prefix_in_front() {
    for (front, host) in [
        ("", ""),
        ("a.test:443 ", "a.test:443"),
        ("198.51.100.1 ", "198.51.100.1"),
        ("access.log:", ""),
        ("Dec  1 10:00:00 web nginx[12]: ", ""),
    ] {
        assert_eq!(
            parse(&format!("{front}{COMBINED}")),
            request(host),
            "{front}"
        );
    }
}

#[test]
fn a_change_of_day_or_zone_is_noticed() {
    let mut parser = Parser::default();
    for (time, seconds_later) in [
        ("01/Dec/2026:11:00:07 +0100", 7),
        ("01/Dec/2026:11:00:00 +0000", 3600),
        ("02/Dec/2026:10:00:00.250 +0000", 86_400),
    ] {
        let line = COMBINED.replace("01/Dec/2026:11:00:00 +0100", time);
        let Line::Request(request) = parser.parse(&line) else {
            panic!("{line} is not a request");
        };
        assert_eq!(request.time, TIME + seconds_later);
    }
}

#[test]
fn escaped_bytes_become_percent_escapes() {
    let line = COMBINED.replace("/a?b", r"/caf\xC3\xA9");
    assert!(matches!(parse(&line), Line::Request(request) if request.target == "/caf%C3%A9"));
}

#[test]
fn a_line_that_is_cut_is_bad() {
    assert_eq!(parse(&COMBINED[..COMBINED.len() - 3]), Line::Bad);
}

#[test]
fn w3c_lines_follow_the_latest_declaration() {
    let iis = "2026-12-01 10:00:00 192.0.2.1 /a b One+Bot 200 500";
    let cloudfront = iis.replace(' ', "\t").replace('+', "%2520");
    let mut parser = Parser::default();
    parser.parse("#Fields: time date");
    assert_eq!(parser.parse(iis), Line::Bad);
    parser.parse(
        "#Fields: date time c-ip cs-uri-stem cs-uri-query cs(User-Agent) sc-status sc-bytes",
    );
    assert_eq!(parser.parse(iis), request(""));
    assert_eq!(parser.parse(&cloudfront), request(""));
}

#[test]
fn json_lines_are_read_in_both_vocabularies() {
    let caddy = r#"{"ts":1796119200.5,"status":200,"size":500,"request":{"remote_ip":"10.0.0.1",
        "client_ip":"192.0.2.1","host":"a.test","uri":"/a?b","headers":{"User-Agent":["One Bot"]}}}"#;
    let cloudflare = r#"{"EdgeStartTimestamp":1796119200500000000,"EdgeResponseStatus":200,"EdgeResponseBytes":500,
        "ClientIP":"192.0.2.1","ClientRequestURI":"/a?b","ClientRequestUserAgent":"One Bot"}"#;
    assert_eq!(parse(caddy), request("a.test"));
    assert_eq!(parse(cloudflare), request(""));
    assert_eq!(parse(r#"{"level":"info","ts":1796119200}"#), Line::Message);
    assert_eq!(parse(r#"{"ts":1796119200}"#), Line::Bad);
}

#[test]
fn an_error_log_shows_who_missed_robots_txt() {
    let expected = Line::Request(Request {
        time: TIME,
        address: "192.0.2.1".into(),
        target: "/robots.txt".into(),
        status: 404,
        ..Request::default()
    });
    let nginx = "2026/12/01 10:00:00 [error] open() \"/www/robots.txt\" failed (2: No such file), client: 192.0.2.1, server: a";
    let apache = "[Tue Dec 01 10:00:00.123456 2026] [core:info] [client 192.0.2.1:5011] File does not exist: /www/robots.txt";
    assert_eq!(parse(nginx), expected);
    assert_eq!(parse(apache), expected);
    assert_eq!(
        parse("2026/12/01 10:00:01 [notice] reloading"),
        Line::Message
    );
}
