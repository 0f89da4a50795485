//! `lint`, `diff`, `generate` and `merge`.

use doorsign_testkit::{Reply, Server};

use crate::run::{Folder, run};
use crate::sitemap::{index, set};

/// `bad.txt` has an error and a warning on line 3, and `noted.txt` has only a note.
fn files_with_findings() -> Folder {
    Folder::with(&[
        ("bad.txt", "User-agent: *\n# é\nDisallow: é%\u{1b}/"),
        ("noted.txt", "User-agent: *\nColour: blue"),
    ])
}

#[test]
fn only_errors_and_warnings_fail() {
    let folder = files_with_findings();
    folder
        .run("lint noted.txt")
        .exits(0)
        .prints("note[unknown-line]");
    folder.run("lint bad.txt").exits(1);
    folder
        .run("lint bad.txt --ignore missing-slash,invisible-character")
        .exits(0);
}

#[test]
fn every_format_gives_the_position() {
    let folder = files_with_findings();
    let json = folder.run("lint bad.txt -f json").exits(1);
    assert_eq!(
        json.fields("code line column"),
        ["missing-slash 3 11", "invisible-character 3 13"]
    );
    folder
        .run("lint bad.txt -f csv")
        .prints("file,code,severity,message,line,column,end_column,help,example,fix\n")
        .prints(",3,11,15,");
    folder
        .run("lint bad.txt -f github")
        .prints("::error file=bad.txt,line=3,col=11,title=missing-slash::");
    let sarif: serde_json::Value =
        serde_json::from_str(&folder.run("lint bad.txt -f sarif").out).unwrap();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["region"]["startLine"], 3);
}

#[test]
fn an_excerpt_sends_no_control_character_to_the_terminal() {
    let text = files_with_findings().run("lint bad.txt").out;
    assert!(!text.contains('\u{1b}'));
}

#[test]
fn a_missing_file_does_not_hide_the_findings_on_others() {
    files_with_findings()
        .run("lint missing.txt bad.txt")
        .exits(2)
        .prints("missing-slash")
        .tells("missing.txt");
}

#[test]
fn unsafe_fixes_show_what_they_change() {
    let folder = Folder::with(&[("robots.txt", "User-agent: * Disallow: /a/\r\n")]);
    folder.run("lint robots.txt --fix").exits(1);
    folder
        .run("lint robots.txt --fix --unsafe-fixes")
        .exits(0)
        .tells("For Googlebot")
        .tells("now denied");
    assert_eq!(
        folder.read("robots.txt"),
        "User-agent: *\r\nDisallow: /a/\r\n"
    );
}

#[test]
fn live_files_are_linted_as_served() {
    let server = Server::start(|seen| match &*seen.path {
        "/robots.txt" => Reply::html("User-agent: *\nDisallow: /closed/"),
        "/sitemap.xml" => Reply::ok(index(&seen.origin, &["/a.xml", "/gone.xml"])),
        "/a.xml" => Reply::ok(set(&seen.origin, &["/closed/a"])),
        _ => Reply::status(404),
    });
    let run = run(&format!(
        "lint {} {} -f json",
        server.url("/"),
        server.url("/sitemap.xml")
    ))
    .exits(1);
    let mut codes = run.fields("code");
    codes.sort();
    assert_eq!(
        codes,
        [
            "robots-txt-served-badly",
            "sitemap-entry-disallowed",
            "sitemap-unreachable"
        ]
    );
}

#[test]
fn diff_proves_or_shows() {
    let server = Server::files(&[("/robots.txt", "User-agent: *\nDisallow: /a\nDisallow: /a/b")]);
    let folder = Folder::with(&[
        ("same", "User-agent: *\nDisallow: /a*"),
        ("other", "User-agent: *\nDisallow: /a/\nSitemap: /s"),
        ("list", "/ab\n/a/b"),
    ]);
    folder
        .run(&format!("diff {} same", server.url("/")))
        .exits(0)
        .prints("Proved the same");
    let changed = folder.run("diff same other -a MyBot -f json").exits(1);
    assert_eq!(
        changed.fields("kind agent url old new"),
        ["verdict MyBot /a false true", "record null null null /s"]
    );
    assert_eq!(
        folder
            .run("diff same other --urls list -a MyBot -f json")
            .exits(1)
            .fields("url"),
        ["/ab"]
    );
    let down = Server::start(|_| Reply::status(500));
    folder
        .run(&format!("diff {} same", down.url("/")))
        .exits(2)
        .tells("HTTP 500");
}

#[test]
fn generate_and_merge_write_files() {
    let folder = Folder::with(&[
        ("site/robots.txt", "User-agent: *\nDisallow: /tmp/\n"),
        ("site/~ann/robots.txt", "User-agent: *\nDisallow: /"),
    ]);
    folder
        .run("generate --refuse @ai-training --update site/robots.txt")
        .exits(0);
    folder.run("lint site/robots.txt").exits(0);
    folder
        .run("merge site --out site/robots.txt")
        .exits(2)
        .tells("overwrite");
    folder.run("merge site --out merged.txt").exits(0);
    let verdicts = folder
        .run("check / /tmp/ /~ann/ --robots merged.txt -a Googlebot -a GPTBot -f json")
        .fields("allowed");
    assert_eq!(
        verdicts,
        ["true", "false", "false", "false", "false", "false"]
    );
}
