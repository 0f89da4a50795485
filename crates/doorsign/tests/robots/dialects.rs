//! Where the dialects agree and differ.
//!
//! Each case expects four letters, for `standard`, `google`, `1996` and `1994` in that order.
//! `y` means that the URL is allowed, and `n` that it is not.

use doorsign::{Agent, Dialect, GroupKind, Reason, Rules};

#[track_caller]
fn check(body: impl AsRef<[u8]>, agent: &str, url: &str, expected: &str) {
    let mut found = String::new();
    for dialect in Dialect::ALL {
        let rules = Rules::parse(&body, &Agent::new(agent).with_dialect(dialect));
        found.push(if rules.allows(url) { 'y' } else { 'n' });
    }
    assert_eq!(
        found,
        expected,
        "{:?} for {url}",
        String::from_utf8_lossy(body.as_ref())
    );
}

/// Checks lines that stand in the default group.
#[track_caller]
fn rules(lines: &str, url: &str, expected: &str) {
    check(format!("User-agent: *\n{lines}"), "mybot", url, expected);
}

#[test]
fn the_33_answers_of_the_1996_draft() {
    let body = "User-agent: unhipbot\nDisallow: /\n\nUser-agent: webcrawler\nUser-agent: excite\nDisallow:\n\n\
        User-agent: *\nDisallow: /org/plans.html\nAllow: /org/\nAllow: /serv\nAllow: /~mak\nDisallow: /\n";
    let closed = [
        "/",
        "/index.html",
        "/orgo.gif",
        "/org/plans.html",
        "/%7Ejim/jim.html",
    ];
    let open = [
        "/server.html",
        "/services/fast.html",
        "/services/slow.html",
        "/org/about.html",
        "/%7Emak/mak.html",
    ];
    for dialect in [Dialect::Draft1996, Dialect::Standard] {
        let answers = |path| {
            ["unhipbot", "webcrawler", "excite", "other"].map(|name| {
                Rules::parse(body, &Agent::new(name).with_dialect(dialect)).allows(path)
            })
        };
        assert_eq!(answers("/robots.txt"), [true; 4]);
        for path in closed {
            assert_eq!(answers(path), [false, true, true, false], "{path}");
        }
        for path in open {
            assert_eq!(answers(path), [false, true, true, true], "{path}");
        }
    }
}

#[test]
fn which_rule_wins() {
    rules("Disallow: /a\nAllow: /a/b", "/a/b", "yynn");
    rules("Allow: /a\nDisallow: /a/b", "/a/b", "nnyn");
    rules("Disallow: /a\nAllow: /a", "/a", "yynn");
    rules("Allow: /kite\nDisallow: /kite*", "/kite", "nnyy");
    rules("Disallow: /*.gif$", "/a/b.gif", "nnyy");
    rules("Disallow: /*.gif$", "/a/b.gif?x", "yyyy");
    rules("Disallow: *.gif", "/a.gif", "nnyy");
    rules("Disallow: a", "/a", "yyyy");
    rules("Disallow:\nDisallow: /a", "/a", "nnnn");
    rules("Disallow: /", "/robots.txt", "ynyy");
    rules("Disallow: /", "/robots.txt?a", "nnnn");
    rules("Disallow: /\nAllow: /d/index.html", "/d/", "nynn");
    rules("Disallow: /\nAllow: /d/index.html", "/d/e", "nnnn");
}

#[test]
fn escapes() {
    rules("Disallow: /~a", "/%7ea", "nynn");
    rules("Disallow: /%7ea", "/~a", "nynn");
    rules("Disallow: /é", "/%C3%A9", "nnnn");
    rules("Disallow: /%c3%a9", "/é", "nnnn");
    rules("Disallow: /é", "/%c3%a9", "nynn");
    rules("Disallow: /a%2Fb", "/a/b", "yyyy");
    rules("Disallow: /a%2fb", "/a%2Fb", "nnnn");
    rules("Disallow: /a:b", "/a%3Ab", "yynn");
    rules("Disallow: /a%2Ab", "/a*b", "nynn");
    rules("Disallow: /a$b", "/a$b", "nnnn");
    rules("Disallow: /a b", "/a%20b", "nynn");
    rules("Disallow: /a|b", "/a%7Cb", "nynn");
    rules("Disallow: /go?to=http://a", "/go?to=http%3a%2f%2fa", "nyyy");
    rules("Disallow: /*/a", "/go?to=%2Fa", "yyyy");
    rules("Disallow: /b/", "/a/%2E./b/", "nyyy");
    rules("Disallow: /a$", "/a#b", "nnyy");
}

#[test]
fn urls() {
    rules("Disallow: /$", "https://example.com", "nnyy");
    rules("Disallow: /?a", "HTTP://user@example.com:8080?a", "nnnn");
    rules("Disallow: /a", "https://example.com#/a", "yyyy");
    rules("Disallow: /a", "example.com/a", "nnnn");
    rules("Disallow: //a", "//a/b", "nnnn");
    rules("Disallow: /", "", "nnnn");
}

#[test]
fn broken_lines() {
    rules("Disalow: /a", "/a", "nnyy");
    rules("Disallow /a", "/a", "nnyy");
    rules("Disallow /a /b", "/a", "yyyy");
    rules("Disallowed: /a", "/a", "ynyy");
    rules("Disallow: /a /b", "/b", "nyyy");
    rules("Disallow: /a disallow : /b", "/b", "nyyy");
    rules("Allow: Disallow:/b", "/b", "nyyy");
    rules("\u{a0}Disallow:\u{a0}/a\u{a0}", "/a", "nyyy");
    rules("\t Disallow \t: /a # why", "/a", "nnnn");
    rules("Disallow: /a\0b", "/a", "ynyy");
    rules("Allow: /b\rDisallow: /a\r\n", "/a", "nnnn");
    check("User-agent: * Disallow: /a", "mybot", "/a", "nyyy");
    check("user_agent: *\nDisallow: /a", "mybot", "/a", "nyyy");
    check(
        b"\xEF\xBBUser-agent: *\nDisallow: /a",
        "mybot",
        "/a",
        "nnnn",
    );
    let utf16 = "\u{feff}User-agent: *\r\nDisallow: /é".encode_utf16();
    check(
        utf16.clone().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        "mybot",
        "/é",
        "nyyy",
    );
    check(
        utf16.flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
        "mybot",
        "/é",
        "nyyy",
    );
}

#[test]
fn groups() {
    check("Disallow: /\nUser-agent: *", "mybot", "/", "yyyy");
    check("User-agent: *\n\nDisallow: /", "mybot", "/", "nnyy");
    check("User-agent: *\n # note\nDisallow: /", "mybot", "/", "nnnn");
    check(
        "User-agent: mybot\nCrawl-delay: 1\nUser-agent: b\nDisallow: /",
        "mybot",
        "/",
        "nnyn",
    );
    check(
        "User-agent: mybot\nAllow: /a\nUser-agent: b\nDisallow: /",
        "mybot",
        "/",
        "yyyn",
    );
    check(
        "User-agent: mybot\nDisallow: /a\n\nUser-agent: MyBot\nDisallow: /b",
        "mybot",
        "/b",
        "nnyy",
    );
    check(
        "User-agent: *\nDisallow: /\n\nUser-agent: mybot\nDisallow:",
        "mybot",
        "/",
        "yyyy",
    );
    check("User-agent: a, mybot/2\nDisallow: /", "mybot", "/", "nynn");
    check(
        "User-agent: a-name-that-is-longer-than-one-window, mybot\nDisallow: /",
        "mybot",
        "/",
        "nynn",
    );
    check("User-agent: mybot2\nDisallow: /", "mybot", "/", "ynnn");
    check("User-agent: MJ12bot\nDisallow: /", "MJ12bot", "/", "nynn");
    check(
        "User-agent: * and others\nDisallow: /",
        "mybot",
        "/",
        "nnyy",
    );
    check("User-agent: *bot\nDisallow: /", "*", "/", "yyyy");
}

#[test]
fn a_verdict_says_what_decided() {
    let body = "User-agent: a\r\nDisallow: /x /%7ey\r\n\r\nUser-agent: *\rAllow: /\r";
    let verdict = Rules::parse(body, &Agent::new("a")).check("/~y");
    assert_eq!(
        (verdict.line, verdict.rule.as_deref()),
        (Some(2), Some("Disallow: /%7ey"))
    );
    assert_eq!(
        (verdict.reason, verdict.group),
        (Reason::DisallowRule, GroupKind::Named)
    );
    let verdict = Rules::parse(body, &Agent::new("b")).check("/~y");
    assert_eq!(
        (verdict.line, verdict.reason, verdict.group),
        (Some(5), Reason::AllowRule, GroupKind::Default)
    );
    assert_eq!(
        Rules::parse(body, &Agent::new("a")).check("/z").reason,
        Reason::NoMatch
    );
}
