//! Every command gives the same answer about the same site, robot and URL.

use doorsign_testkit::{Reply, Server};

use crate::run::Folder;

const ROBOTS_TXT: &str = "User-agent: *\nDisallow: /closed\nNoindex: /by-record\n";

/// What the site's signs say about one page. A page that may not be fetched may not be indexed or followed either.
struct Expected {
    path: &'static str,
    fetch: bool,
    index: bool,
    follow: bool,
}

const PAGES: [Expected; 6] = [
    Expected {
        path: "/",
        fetch: true,
        index: true,
        follow: true,
    },
    Expected {
        path: "/closed",
        fetch: false,
        index: false,
        follow: false,
    },
    Expected {
        path: "/by-record",
        fetch: true,
        index: false,
        follow: true,
    },
    Expected {
        path: "/by-meta-tag",
        fetch: true,
        index: false,
        follow: false,
    },
    Expected {
        path: "/by-header",
        fetch: true,
        index: true,
        follow: false,
    },
    Expected {
        path: "/expired",
        fetch: true,
        index: false,
        follow: true,
    },
];

fn site() -> Server {
    Server::start(|seen| match seen.path.as_str() {
        "/robots.txt" => Reply::ok(ROBOTS_TXT),
        "/" => {
            let links = PAGES.map(|page| format!("<a href={}>link</a>", page.path));
            Reply::html(links.concat())
        }
        "/closed" | "/by-record" => Reply::html(""),
        "/by-meta-tag" => Reply::html("<meta name=robots content=none>"),
        "/by-header" => Reply::html("").header("X-Robots-Tag", "doorsign: nofollow"),
        "/expired" => Reply::html("").header("X-Robots-Tag", "unavailable_after: 2020-01-01"),
        _ => Reply::status(404),
    })
}

#[test]
fn check_page_crawl_filter_and_audit_agree() {
    let server = site();
    let home = server.url("/");
    let urls = PAGES.map(|page| server.url(page.path));
    let folder = Folder::with(&[("urls.txt", &urls.join("\n"))]);

    let crawl = folder
        .run(&format!("crawl {home} --delay 0 --db site.db -f json"))
        .exits(0);
    let visits = crawl.rows();
    folder
        .run("fetch urls.txt --out robots.warc --allow-private")
        .exits(0);
    let kept = folder
        .run("filter urls.txt --robots robots.warc --agent doorsign")
        .exits(0)
        .out;

    for (expected, url) in PAGES.iter().zip(&urls) {
        let check = folder.run(&format!("check {url} --agent doorsign -f json"));
        assert_eq!(check.rows()[0]["allowed"], expected.fetch, "check {url}");
        assert_eq!(
            kept.lines().any(|line| line == url),
            expected.fetch,
            "filter {url}"
        );

        let page = &folder
            .run(&format!("page {url} --agent doorsign -f json"))
            .rows()[0];
        assert_eq!(page["allowed"], expected.fetch, "page {url}");
        assert_eq!(page["index"], expected.index, "page {url}");
        assert_eq!(page["follow"], expected.follow, "page {url}");

        let visit = visits.iter().find(|visit| visit["url"] == *url).unwrap();
        assert_eq!(visit["outcome"] == "fetched", expected.fetch, "crawl {url}");
        assert_eq!(visit["index"] == true, expected.index, "crawl {url}");
        assert_eq!(visit["follow"] == true, expected.follow, "crawl {url}");
    }
    folder
        .run("audit site.db --agent doorsign")
        .prints("2 indexable, 3 noindex, 1 blocked");
}

#[test]
fn verbose_logs_requests_without_their_secrets() {
    let server = site();
    let url = server.url("/?token=hush").replace("://", "://ann:hush@");
    let folder = Folder::with(&[]);
    assert!(!folder.run(&format!("page {url}")).err.contains("DEBUG"));

    let run = folder.run(&format!("page {url} -vv")).tells("/robots.txt");
    let mut logged = run
        .err
        .lines()
        .filter(|line| line.contains("doorsign_gate"));
    assert!(logged.clone().count() >= 2, "{}", run.err);
    assert!(logged.all(|line| !line.contains("hush")), "{}", run.err);
}

#[test]
fn the_audit_judges_a_canonical_link_by_its_own_spelling() {
    let server = Server::start(|seen| match seen.path.as_str() {
        "/" => Reply::html(
            "<a href=/~a>a</a> <a href=/%7Ea>b</a> <a href=/good>c</a> <a href=/bad>d</a>",
        ),
        "/~a" => Reply::html(""),
        "/%7Ea" => Reply::redirect("/~a"),
        "/good" => Reply::html("<link rel=canonical href=/~a>"),
        "/bad" => Reply::html("<link rel=canonical href=/%7Ea>"),
        _ => Reply::status(404),
    });
    let audit = Folder::with(&[]).run(&format!("audit {} --delay 0 -f json", server.url("/")));
    let mut findings = audit.fields("code url");
    findings.retain(|finding| finding.starts_with("bad-canonical"));
    assert_eq!(findings, [format!("bad-canonical {}", server.url("/bad"))]);
}
