//! Everyday slips, none of which may cost a file or pass for an answer.

use doorsign_testkit::Server;

use crate::run::{Folder, run};

const ROBOTS: &str = "User-agent: *\nDisallow: /admin/\n\nUser-agent: GPTBot\nDisallow: /\n";

#[test]
fn no_output_replaces_an_input() {
    let files = [
        ("a.log", "text"),
        ("b.log", "text"),
        ("policy.toml", "disallow = '/a'"),
        ("site/index.html", ""),
    ];
    let folder = Folder::with(&files);
    folder
        .run("crawl site --base https://a.test --db site.db")
        .exits(0);
    for line in [
        "logs --html a.log b.log",
        "audit site.db --html site.db",
        "generate policy.toml -o policy.toml",
    ] {
        folder.run(line).exits(2).tells("would overwrite");
    }
    files
        .iter()
        .for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    (0..2).for_each(|_| _ = folder.run("audit site.db --html report").exits(0));
}

#[test]
fn robots_are_named_alike_in_every_command() {
    let folder = Folder::with(&[("robots.txt", ROBOTS), ("site/index.html", "")]);
    for line in [
        "check / -r robots.txt -a ai-training",
        "generate --refuse ai-training",
    ] {
        folder.run(line).exits(2).tells("write @ai-training");
    }
    folder
        .run("generate --refuse 'ABot, BBot'")
        .exits(0)
        .prints("User-agent: ABot\nUser-agent: BBot\n");
    for command in ["audit site", "crawl site", "sitemap write site -o maps"] {
        folder
            .run(&format!(
                "{command} --base https://a.test -a GPTBot,bingbot"
            ))
            .exits(2)
            .tells("one robot");
    }
    folder
        .run("check / -r robots.txt -a GTPBot")
        .exits(0)
        .tells("did you mean GPTBot?");
}

#[test]
fn a_crawl_does_not_send_one_name_and_obey_another() {
    let server = Server::files(&[("/", "")]);
    let line = "--delay 0 -a MyBot --user-agent";
    run(&format!("crawl {} {line} GPTBot", server.url("/")))
        .exits(2)
        .tells("another robot's name");
    assert!(server.paths().is_empty());
    run(&format!(
        "crawl {} {line} 'Mozilla/5.0 (X11) mybot/2'",
        server.url("/")
    ))
    .exits(0);
}

#[test]
fn a_release_test_fails_however_it_is_typed() {
    for test in [
        "url,agents,expect\n/,GPTBot,allow\n",
        "url,UA,expect\n/, “GPTBot”, allow\n",
        "url,agent,expect\n/,bingbot;GPTBot,allow\n",
        "{\"url\":\"/\",\"expect\":true}\n{\"url\":\"/\",\"agent\":\"GPTBot\",\"expect\":true}\n",
    ] {
        Folder::with(&[("robots.txt", ROBOTS), ("test", test)])
            .run("check -r robots.txt --urls test")
            .exits(1)
            .prints("FAIL");
    }
}

#[test]
fn a_table_with_no_header_does_not_pass_in_silence() {
    let rows = "https://a.test/a.pdf,1\nhttps://a.test/b.pdf,2\nhttps://a.test/c.pdf,3\n";
    let folder = Folder::with(&[("robots.txt", ""), ("empty.warc", ""), ("rows", rows)]);
    folder
        .run("check -r robots.txt --urls rows")
        .exits(0)
        .prints("c.pdf,3")
        .tells("needs a header");
    folder
        .run("filter rows -r empty.warc")
        .exits(2)
        .tells("add a header");
}

#[test]
fn a_robots_txt_that_robots_misread_is_not_judged_in_silence() {
    let folder = Folder::with(&[]);
    for (body, status, message) in [
        (&b"\xFF\xFEU\0"[..], 0, "UTF-16"),
        ("User–agent: *\nDisallow: /".as_bytes(), 0, "line 1"),
        ("User-agent: *\nDisallow: “/”".as_bytes(), 0, "line 2"),
        (b"User-agent: *\nDisallow: /caf\xE9", 0, "line 2"),
        (b"{\\rtf1 User-agent: *", 2, "RTF"),
        (b"WARC/1.1\r\n", 2, "filter"),
    ] {
        folder.write("robots.txt", body);
        folder
            .run("check / -r robots.txt")
            .exits(status)
            .tells(message);
    }
}

#[test]
fn windows_1252_is_linted_and_survives_a_merge() {
    let folder = Folder::with(&[]);
    folder.write(
        "robots.txt",
        b"User-agent: *\nDisallow: /caf\xE9/\nDisallow: tmp\n",
    );
    folder.run("lint robots.txt").exits(1).prints("not-utf-8");
    folder
        .run("merge --from /ann/=robots.txt")
        .exits(0)
        .prints("/ann/caf%E9/")
        .tells("line 3 is left out");
}

#[test]
fn a_listed_sitemap_is_a_list_for_the_other_commands() {
    let map =
        "<urlset><url><loc>https://a.test/a</loc><lastmod>2026-01-01</lastmod></url></urlset>";
    let folder = Folder::with(&[
        ("map.xml", map),
        ("robots.txt", "User-agent: *\nDisallow: /a$"),
    ]);
    folder.write(
        "list",
        folder
            .run("sitemap list map.xml")
            .exits(0)
            .prints("2026-01-01")
            .out,
    );
    assert_eq!(
        folder
            .run("check -r robots.txt --urls list -f json")
            .exits(1)
            .fields("url"),
        ["https://a.test/a"]
    );
}

#[test]
fn a_page_below_its_robots_txt_is_judged_by_its_path_there() {
    let folder = Folder::with(&[("site/robots.txt", ROBOTS), ("site/admin/a.html", "")]);
    folder
        .run("page site/admin/a.html -r site/robots.txt")
        .exits(1)
        .prints("Disallow: /admin/");
}

#[test]
fn a_misspelt_reservation_still_reserves() {
    for entry in [
        r#""location": "/art/", "tdm-reservation": true"#,
        r#""Location": "art/", "tdm_reservation": "1""#,
        r#""location": "https://a.test/art/", "tdm-reservation": 1.0"#,
    ] {
        let file = format!(r#"[{{{entry}}}, {{"location": "/", "tdm-reservation": 0}}]"#);
        let folder = Folder::with(&[("robots.txt", ""), ("tdm.json", &file)]);
        folder
            .run("check /art/1 -r robots.txt --tdmrep tdm.json")
            .prints("ai-training: no");
    }
}
