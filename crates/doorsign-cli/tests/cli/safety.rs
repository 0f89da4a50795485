//! Inputs that must never get a confident wrong answer.

use doorsign_testkit::{Reply, Server, compressed_forms};

use crate::run::Folder;

const ROBOTS: &str = "User-agent: *\nDisallow: /staff/\n";

fn warc_record(url: &str, response: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2026-11-05T00:00:00Z\r\nWARC-Target-URI: {url}\r\n\
        Content-Length: {}\r\n\r\n",
        response.len()
    );
    [head.as_bytes(), response, b"\r\n\r\n"].concat()
}

#[test]
fn diff_tells_apart_groups_that_share_a_line() {
    let folder = Folder::with(&[
        (
            "old.txt",
            "User-agent: a Disallow: /x User-agent: b Disallow: /y\n",
        ),
        (
            "new.txt",
            "User-agent: a Disallow: /x User-agent: b Disallow: /z\n",
        ),
    ]);
    let diff = folder.run("diff old.txt new.txt -f json").exits(1);
    assert_eq!(
        diff.fields("agent url is_example"),
        ["b /y true", "b /z true"]
    );
    folder
        .run("diff old.txt new.txt")
        .prints("The URLs are examples");
}

#[test]
fn diff_covers_robots_that_read_a_group_in_another_way() {
    let folder = Folder::with(&[
        ("misspelt.txt", "User-agent: Googlebot\nDisallows: /a\n"),
        ("right.txt", "User-agent: Googlebot\nDisallow: /a\n"),
        (
            "for-google.txt",
            "User-agent: Googlebot\nDisallow: /a\nUser-agent: *\nDisallows: /\n",
        ),
    ]);
    assert!(
        folder
            .run("diff misspelt.txt right.txt -f json")
            .exits(1)
            .fields("agent")
            .contains(&"Applebot".into())
    );
    let agents = folder
        .run("diff right.txt for-google.txt -f json")
        .exits(1)
        .fields("agent");
    assert!(
        agents.contains(&"GoogleOther".into()) && !agents.contains(&"*".into()),
        "{agents:?}"
    );
}

#[test]
fn logs_blame_the_robot_whose_rule_shares_a_line() {
    let line = |agent| {
        format!(
            "192.0.2.1 - - [05/Nov/2026:10:00:00 +0000] \"GET /y HTTP/1.1\" 200 5 \"-\" \"{agent}\"\n"
        )
    };
    let folder = Folder::with(&[
        (
            "robots.txt",
            "User-agent: GPTBot Disallow: /x User-agent: CCBot Disallow: /y\n",
        ),
        ("access.log", &(line("GPTBot/1.0") + &line("CCBot/2.0"))),
    ]);
    let mut rows = folder
        .run("logs access.log -r robots.txt -f json")
        .fields("bot violations");
    rows.sort();
    assert_eq!(rows, ["CCBot 1", "GPTBot 0"]);
}

#[test]
fn every_command_refuses_another_kind_of_file_as_robots_txt() {
    let mut archive = vec![0; 1024];
    archive[257..262].copy_from_slice(b"ustar");
    archive[512..512 + ROBOTS.len()].copy_from_slice(ROBOTS.as_bytes());
    let others: [&[u8]; 6] = [
        b"SQLite format 3\0\x10\0\x01\x01",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"%PDF-1.7\n",
        b"<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\"/>",
        b"\x07\x01\x02\x03\x04 a format that nobody knows",
        &archive,
    ];
    for other in others {
        let folder = Folder::with(&[
            ("good.txt", ROBOTS),
            ("site/index.html", "<p>"),
            ("access.log", ""),
        ]);
        folder.write("site/robots.txt", other);
        for command in [
            "check /a -r site/robots.txt",
            "page site/index.html -r site/robots.txt",
            "lint site/robots.txt",
            "lint site/robots.txt --unsafe-fixes",
            "diff good.txt site/robots.txt",
            "merge site",
            "generate --disallow /a --update site/robots.txt",
            "logs access.log -r site/robots.txt",
            "bots -r site/robots.txt",
            "serve site/robots.txt --port 0",
            "audit site --base https://a.test/",
            "crawl site --base https://a.test/",
            "sitemap write site -o out --base https://a.test/",
        ] {
            folder.run(command).exits(2).tells("robots.txt: it is");
        }
        assert_eq!(
            std::fs::read(folder.path("site/robots.txt")).unwrap(),
            other
        );
    }
}

#[test]
fn a_robots_txt_with_stray_zeros_is_still_read() {
    let folder = Folder::with(&[("robots.txt", &format!("{ROBOTS}#\0\n{}", "\0".repeat(500)))]);
    folder.run("check /staff/a -r robots.txt").exits(1);
}

#[test]
fn two_tables_are_not_proved_the_same() {
    let folder = Folder::with(&[
        ("a.csv", "id,size\n1,2\n"),
        ("b.csv", "id,size\n1,3\n"),
        ("empty.txt", "# open\n"),
    ]);
    folder
        .run("diff a.csv b.csv")
        .exits(2)
        .tells("a.csv holds no robots.txt record");
    folder
        .run("diff empty.txt b.csv")
        .exits(2)
        .tells("b.csv holds no robots.txt record");
}

#[test]
fn a_release_test_with_nothing_in_it_fails() {
    for table in ["", "\n\n", "# to be written\n", "url,expect\n"] {
        let folder = Folder::with(&[("robots.txt", ROBOTS), ("test.csv", table)]);
        folder
            .run("check -r robots.txt --urls test.csv")
            .exits(2)
            .tells("test.csv has no rows");
        folder.run("check / -r robots.txt --urls test.csv").exits(2);
    }
}

#[test]
fn merge_refuses_an_oversized_result_in_little_memory() {
    let folder = Folder::with(&[]);
    for author in 0..600 {
        let rules: String = (0..10)
            .map(|rule| format!("Disallow: /drafts-{rule}/\n"))
            .collect();
        folder.write(
            &format!("site/~{author}/robots.txt"),
            format!("User-agent: *\n{rules}User-agent: bot{author}\nDisallow: /\n"),
        );
    }
    folder
        .shell("ulimit -d 200000; $0 merge site")
        .exits(2)
        .tells("500 KiB");
}

#[test]
fn archived_responses_are_read_as_live_ones_are() {
    for (coding, body) in compressed_forms(ROBOTS.as_bytes()) {
        let head = format!(
            "HTTP/2 200\r\nBad Name: 1\r\nX-Note: a,\r\n b\r\nContent-Encoding : {coding}\r\n\r\n"
        );
        let folder = Folder::with(&[("urls.txt", "https://a.test/a\nhttps://a.test/staff/a\n")]);
        folder.write(
            "r.warc",
            warc_record(
                "https://a.test/robots.txt",
                &[head.as_bytes(), &body].concat(),
            ),
        );
        assert_eq!(
            folder.run("filter urls.txt -r r.warc").out,
            "https://a.test/a\n",
            "{coding}"
        );
    }
}

#[test]
fn a_recorded_407_or_408_opens_no_site() {
    for status in [407, 408] {
        let folder = Folder::with(&[("urls.txt", "https://a.test/a\n")]);
        folder.write(
            "r.warc",
            warc_record(
                "https://a.test/robots.txt",
                format!("HTTP/1.1 {status} X\r\n\r\n").as_bytes(),
            ),
        );
        assert_eq!(
            folder
                .run("filter urls.txt -r r.warc")
                .tells("unreachable")
                .out,
            ""
        );
    }
}

#[test]
fn every_verdict_about_googlebot_takes_a_sixth_redirect_for_a_404() {
    let site = Server::start(|_| Reply::redirect("/robots.txt"));
    let url = site.url("/a");
    let folder = Folder::with(&[("urls.txt", &url)]);
    let check = folder.run(&format!("check {url} -a Googlebot -a GPTBot -f json"));
    assert_eq!(check.fields("reason"), ["no-robots-txt", "unreachable"]);
    folder
        .run("fetch urls.txt -o r.warc --allow-private")
        .exits(0);
    assert_eq!(
        folder
            .run("filter urls.txt -r r.warc -a Googlebot")
            .out
            .trim(),
        url
    );
    assert_eq!(folder.run("filter urls.txt -r r.warc -a GPTBot").out, "");
    assert!(!site.paths().contains(&"/a".to_owned()));
}

#[test]
fn a_body_that_ends_with_an_abrupt_tls_close_is_read() {
    let (site, certificate) = Server::start_tls(|_| Reply::ok(ROBOTS).until_close());
    let folder = Folder::with(&[("ca.pem", &certificate)]);
    let check = folder.run(&format!(
        "SSL_CERT_FILE=ca.pem check {} -f json",
        site.url("/staff/a")
    ));
    assert_eq!(check.fields("reason"), ["disallow-rule"]);
}

#[test]
fn filter_judges_every_row_between_stray_quotes() {
    let rows = "url\tcaption\nhttps://a.test/1\t\"Open all\nhttps://a.test/staff/2\tA door\nhttps://a.test/3\tA gap of 2\"\n";
    let folder = Folder::with(&[("rows.tsv", rows), ("rows.csv", &rows.replace('\t', ","))]);
    folder.write(
        "r.warc",
        warc_record(
            "https://a.test/robots.txt",
            format!("HTTP/1.1 200 OK\r\n\r\n{ROBOTS}").as_bytes(),
        ),
    );
    let kept = rows.replace("https://a.test/staff/2\tA door\n", "");
    assert_eq!(folder.run("filter rows.tsv -r r.warc").exits(0).out, kept);
    folder
        .run("filter rows.csv -r r.warc -o kept.csv")
        .exits(2)
        .tells("--quoting");
    assert!(!folder.path("kept.csv").exists());
    assert_eq!(
        folder
            .run("filter rows.csv -r r.warc --quoting none")
            .exits(0)
            .out,
        kept.replace('\t', ",")
    );
}

#[test]
fn only_xhtml_lets_a_script_close_itself() {
    let page = r#"<html><head><script src="a.js"/><title/><meta name="robots" content="noindex"/></head></html>"#;
    let folder = Folder::with(&[
        ("page.xhtml", page),
        ("page.html", page),
        ("page", &format!("<?xml version=\"1.0\"?>{page}")),
    ]);
    for (arguments, index) in [
        ("page.xhtml", "false"),
        ("page", "false"),
        (
            "page.html --header 'Content-Type: application/xhtml+xml'",
            "false",
        ),
        ("page.html", "true"),
    ] {
        assert_eq!(
            folder
                .run(&format!("page {arguments} -f json"))
                .fields("index"),
            [index],
            "{arguments}"
        );
    }
}

#[test]
fn a_refresh_for_browsers_without_scripts_is_no_redirect() {
    let home = r#"<noscript><meta http-equiv=refresh content="0;url=/plain"></noscript><a href=/doors>Doors</a>"#;
    let folder = Folder::with(&[("site/index.html", home), ("site/doors.html", "<p>")]);
    let crawl = folder.run("crawl site --base https://a.test/ -f json");
    assert_eq!(
        crawl.fields("url outcome"),
        ["https://a.test/ fetched", "https://a.test/doors fetched"]
    );
}

fn sitemap_findings(declaration: &str, entry: &str) -> Vec<String> {
    let namespaces = r#"xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"
        xmlns:image="http://www.google.com/schemas/sitemap-image/1.1""#;
    let sitemap = format!(
        r#"<?xml version="1.0" encoding="{declaration}"?><urlset {namespaces}><url>{entry}</url></urlset>"#
    );
    Folder::with(&[("sitemap.xml", &sitemap)])
        .run("lint sitemap.xml -f json")
        .fields("code")
}

#[test]
fn lint_finds_what_search_engines_refuse_in_a_sitemap() {
    let loc = "<loc>https://a.test/</loc>";
    for declaration in ["UTF-16", "utf-32"] {
        assert_eq!(sitemap_findings(declaration, loc), ["sitemap-encoding"]);
    }
    for (lastmod, findings) in [
        ("2026-05-04T10:00:00", 1),
        ("2026-05-04T10:00", 1),
        ("2026-05-04+02:00", 1),
        ("2026-05-04T10:00:00+02:00", 0),
    ] {
        assert_eq!(
            sitemap_findings("utf-8", &format!("{loc}<lastmod>{lastmod}</lastmod>")).len(),
            findings,
            "{lastmod}"
        );
    }
    let alternate = |code| {
        format!(r#"{loc}<xhtml:link rel="alternate" hreflang="{code}" href="https://a.test/"/>"#)
    };
    for code in [
        "jp", "us-EN", "en-EN", "en-UK", "zh-Abcd", "en_US", "en-US-GB", "",
    ] {
        assert_eq!(
            sitemap_findings("UTF-8", &alternate(code)),
            ["sitemap-bad-extension"],
            "{code}"
        );
    }
    for code in ["ja", "EN-gb", "zh-Hant", "zh-Hans-US", "X-Default"] {
        assert!(
            sitemap_findings("UTF-8", &alternate(code)).is_empty(),
            "{code}"
        );
    }
    let hostless = "<image:image><image:loc>https:///a.test/1.png</image:loc></image:image><loc>https:///</loc>";
    assert!(sitemap_findings("UTF-8", hostless).contains(&"sitemap-bad-url".to_owned()));
}

#[test]
fn sitemap_write_gives_every_time_a_zone() {
    let folder = Folder::with(&[("pages.csv", "url,lastmod\n/a,2026-05-04T10:00:00\n")]);
    folder
        .run("sitemap write pages.csv -o out --base https://a.test/")
        .exits(0);
    assert!(
        folder
            .read("out/sitemap.xml")
            .contains("<lastmod>2026-05-04T10:00:00Z</lastmod>")
    );
}

#[test]
fn sitemap_write_lists_a_folders_content_and_nothing_else() {
    let canonical = |path| format!(r#"<link rel="canonical" href="https://a.test{path}">"#);
    let folder = Folder::with(&[
        ("site/b/index.html", &canonical("/b")),
        ("site/c.html", &canonical("/c/")),
        ("site/copy.html", &canonical("/b")),
        (
            "site/google0123456789abcdef.html",
            "google-site-verification: google0123456789abcdef.html",
        ),
    ]);
    let left_out = [
        "404/index.html",
        "500.html",
        "50x.html",
        "200.html",
        "de/404/index.html",
        "yandex_4f2a9c.html",
    ];
    let listed = [
        "index.html",
        "2024/index.html",
        "tv/500.html",
        "googlebot.html",
        "issues/404/index.html",
        "issues/405/index.html",
        "blog/500/index.html",
    ];
    for name in left_out.iter().chain(&listed) {
        folder.write(&format!("site/{name}"), "<title>Doors</title>");
    }
    folder
        .run("sitemap write site -o out --base https://a.test/")
        .exits(0);
    let urls = folder
        .run("sitemap list out/sitemap.xml")
        .out
        .replace("https://a.test", "");
    let expected = [
        "/",
        "/2024/",
        "/b",
        "/blog/500/",
        "/c/",
        "/googlebot.html",
        "/issues/404/",
        "/issues/405/",
        "/tv/500.html",
    ];
    assert_eq!(urls.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn no_message_shows_a_password() {
    let server = Server::start(|_| Reply::status(500));
    let url = server.url("/").replace("://", "://ann:hush@");
    let lines = [
        format!("bots --robots {url}"),
        format!("check / --robots {url}"),
        format!("diff {url} {url}"),
        format!("page {url}"),
        format!("sitemap list {url}"),
        format!("lint {url}draft.txt"),
    ];
    for line in lines {
        let run = Folder::with(&[]).run(&line).tells("127.0.0.1");
        assert!(!run.err.contains("hush"), "{line}: {}", run.err);
        assert!(!run.out.contains("hush"), "{line}: {}", run.out);
    }
}
