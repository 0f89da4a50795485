//! Audits of sites with known mistakes.

use doorsign_testkit::{Reply, Server};

use crate::crawl::{links, site};
use crate::run::{Folder, repository, run};
use crate::sitemap::set;

const ROBOTS: &str = "User-agent: *\nDisallow: /closed/\nSitemap: https://a.test/map.xml\n";

/// The findings on a clean site of a home page and /a.html, with these files in place of its own.
fn planted(files: &[(&str, &str)]) -> Vec<String> {
    let map = set("https://a.test", &["/", "/a.html"]);
    let home = links(&["/a.html", "https://other.test/"]);
    let folder = Folder::with(&[
        ("robots.txt", ROBOTS),
        ("map.xml", &map),
        ("index.html", &home),
        ("a.html", ""),
    ]);
    for (name, text) in files {
        folder.write(name, text);
    }
    let run = folder.run("audit . -f json");
    let found: Vec<_> = run
        .fields("code url")
        .iter()
        .map(|row| row.replace("https://a.test", ""))
        .collect();
    let fails = run
        .fields("severity")
        .iter()
        .any(|severity| severity != "note");
    run.exits(if fails { 1 } else { 0 });
    found
}

#[test]
fn a_clean_site_is_silent() {
    assert!(planted(&[]).is_empty());
}

#[test]
fn each_planted_mistake_is_found_and_nothing_else() {
    let noindex = "<meta name=robots content=noindex>";
    let map = |extra| set("https://a.test", &["/", "/a.html", extra]);
    assert_eq!(
        planted(&[("closed/x.html", noindex)]),
        ["hidden-noindex /closed/x.html"]
    );
    assert_eq!(
        planted(&[("map.xml", &map("/closed/x"))]),
        ["sitemap-url-disallowed /closed/x"]
    );
    assert_eq!(
        planted(&[("map.xml", &map("/gone"))]),
        ["sitemap-url-broken /gone"]
    );
    assert_eq!(
        planted(&[("map.xml", &map("/b.html")), ("b.html", "<a href=b.html>")]),
        ["orphan-page /b.html"]
    );
    assert_eq!(
        planted(&[("map.xml", &map("/d")), ("d/index.html", noindex)]),
        ["sitemap-url-redirects /d"]
    );
    assert_eq!(
        planted(&[("a.html", "<a href=b.html>"), ("b.html", "")]),
        ["missing-from-sitemap /b.html"]
    );
    assert_eq!(
        planted(&[("index.html", "<a href=a.html rel=nofollow>")]),
        ["only-nofollow-links /a.html"]
    );
    assert_eq!(
        planted(&[("robots.txt", &format!("{ROBOTS}Disallow: x"))]),
        ["missing-slash /robots.txt"]
    );
    assert_eq!(
        planted(&[("map.xml", &map("/a.html"))]),
        ["sitemap-duplicate /map.xml"]
    );
    for (html, expected) in [
        (
            "<meta name=googlebot content=noindex>",
            &["sitemap-url-noindex /a.html"][..],
        ),
        (
            "<script src=/closed/a.js></script>",
            &["blocked-resource /a.html"],
        ),
        (
            "<link rel=canonical href=/closed/>",
            &["bad-canonical /a.html", "sitemap-url-not-canonical /a.html"],
        ),
        (
            "<meta name=robots content='follow, nofollow'>",
            &["directive-conflict /a.html"],
        ),
        (
            "<meta name=robots content=noidnex>",
            &["unknown-directive /a.html"],
        ),
        (
            "<link rel=alternate hreflang=de href=/>",
            &["hreflang-no-return /a.html"],
        ),
        (
            "<meta name=robots content=noai><meta name=tdm-reservation content=0>",
            &["ai-signal-conflict /a.html"],
        ),
        ("<a href=/gone>", &["broken-link /gone"]),
        ("<a href=/x/x/x/x/>", &["open-trap /x/x/x/x/"]),
    ] {
        assert_eq!(planted(&[("a.html", html)]), expected);
    }
}

#[test]
fn a_live_site_is_judged_for_googlebot_but_crawled_as_ourselves() {
    let server = site(
        "Disallow: /closed/",
        &["/1", "/2", "/3", "/4", "/5"],
        |seen| match &*seen.path {
            "/sitemap.xml" => Reply::status(404),
            "/1" => Reply::html("<meta name=robots content=index><a href=/closed/>")
                .header("X-Robots-Tag", "noindex"),
            _ => Reply::html("<a href=/closed/>"),
        },
    );
    let folder = Folder::with(&[]);
    let live = folder
        .run(&format!(
            "audit {} --delay 0 --db site.db -f json",
            server.url("/")
        ))
        .exits(1);
    assert_eq!(
        live.fields("code"),
        [
            "directive-conflict",
            "robots-txt-served-badly",
            "blocked-but-linked"
        ]
    );
    assert!(server.seen().iter().all(|seen| {
        seen.header("user-agent").unwrap().starts_with("doorsign/") && seen.path != "/closed/"
    }));
    assert_eq!(folder.run("audit site.db -f json").out, live.out);
}

#[test]
fn an_incomplete_audit_says_so_and_reports_no_orphans() {
    let map = set("{origin}", &["/", "/deep", "/alone"]);
    let home = links(&["/hub"]);
    let server = Server::files(&[
        ("/sitemap.xml", &map),
        ("/", &home),
        ("/hub", "<a href=/far>"),
        ("/far", "<a href=/deep>"),
        ("/deep", ""),
        ("/alone", ""),
    ]);
    let line = format!("audit {} --delay 0 -f json", server.url("/"));
    let shallow = run(&format!("{line} --max-depth 1")).tells("the audit is incomplete");
    assert!(!shallow.out.contains("orphan"));
    assert_eq!(run(&line).out.matches("orphan-page").count(), 1);
}

#[test]
fn text_states_the_problem_first_and_the_remedy_last() {
    let folder = Folder::with(&[
        ("robots.txt", "User-agent: *\nAllow: /"),
        ("index.html", &links(&["/a", "/b"])),
    ]);
    let expected = "\
warning[broken-link]: 2 links lead to missing or broken pages
  /a  / links to it, but it is broken (HTTP 404)
  /b  / links to it, but it is broken (HTTP 404)
  help: restore the pages or correct the links
https://a.test for Googlebot: 1 indexable, 0 noindex, 0 blocked; 0 errors, 2 warnings, 0 notes
";
    let run = folder.run("audit . --base https://a.test").exits(1);
    assert_eq!(run.out, expected);
}

#[test]
fn the_list_of_checks_is_current() {
    assert!(
        run("audit --explain all").out
            == std::fs::read_to_string(repository().join("docs/audit-checks.md")).unwrap()
    );
}
