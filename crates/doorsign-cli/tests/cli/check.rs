use std::process::Stdio;

use doorsign_testkit::{Reply, Server, gzip};
use serde_json::json;

use crate::run::{Folder, run};

const ROBOTS: &str = "User-agent: *\nDisallow: /private/\nDisallow: /~a\nCrawl-delay: 1.5\n\nUser-agent: GPTBot\nDisallow: /\n";

fn draft() -> Folder {
    Folder::with(&[("robots.txt", ROBOTS)])
}

#[test]
fn a_row_for_each_url_and_agent_as_typed() {
    let run = draft()
        .run("check /a HTTPS://Site.test/private/ --robots robots.txt -a 'MyBot/2 (x)' -a gptbot -f json")
        .exits(1);
    let expected = json!({"url": "HTTPS://Site.test/private/", "agent": "MyBot/2 (x)", "allowed": false, "reason": "disallow-rule",
        "line": 2, "rule": "Disallow: /private/", "dialect": "standard", "crawl_delay": 1.5, "group": "default"});
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(&run.rows()[2][name], value));
    assert_eq!(
        run.fields("allowed line"),
        ["true null", "false 7", "false 2", "false 7"]
    );
    draft().run("check /a --robots - < robots.txt").exits(0);
    draft()
        .run("check /a --robots robots.txt -a CCBot,GPTBot")
        .exits(1);
}

#[test]
fn text_says_when_google_differs() {
    draft()
        .run("check /%7Ea --robots robots.txt")
        .prints("line 3: Disallow: /~a")
        .prints("Google would allow it");
    assert!(
        !draft()
            .run("check /~a --robots robots.txt")
            .out
            .contains("Google")
    );
}

#[test]
fn one_bad_row_does_not_lose_the_others() {
    let folder = draft();
    folder.write(
        "list.gz",
        gzip(format!(
            "/a,b\nnonsense\nhttp://\n/{}\n/private/x\n",
            "x".repeat(20_000)
        )),
    );
    let run = folder
        .run("check --urls - --robots robots.txt -f json < list.gz")
        .exits(2)
        .tells("line 2")
        .tells("line 3");
    assert_eq!(
        run.fields("reason"),
        ["no-match", "url-too-long", "disallow-rule"]
    );
    folder
        .run("check /a --robots missing.txt")
        .exits(2)
        .tells("missing.txt");
    folder.run("check /a").exits(2).tells("--robots");
    folder
        .run("check /a --robots robots.txt -a @fun")
        .exits(2)
        .tells("@search");
}

#[test]
fn a_test_fails_only_where_a_verdict_differs() {
    let folder = draft();
    folder.write(
        "pass.csv",
        "URL;Agent;Expect\r\n/a;GPTBot;Deny\r\n/a;@search;allow\r\n/private/;;deny\r\n",
    );
    folder
        .run("check --urls pass.csv --robots robots.txt")
        .exits(0);
    folder.write("fail.csv", "url,agent,Expected result\n/a,GPTBot,allow\n");
    folder
        .run("check --urls fail.csv --robots robots.txt")
        .exits(1)
        .prints("FAIL");
    folder.write("empty.csv", "url,agent,expect\n");
    folder
        .run("check --urls empty.csv --robots robots.txt")
        .exits(2);
}

#[test]
fn text_from_sites_stays_text() {
    let folder = Folder::with(&[("robots.txt", "User-agent: *\nDisallow: /\u{1b}[2J")]);
    assert!(
        !folder
            .run("check /%1B[2J --robots robots.txt")
            .exits(1)
            .out
            .contains('\u{1b}')
    );
    folder
        .run("check '/a,\"b' --robots robots.txt -a =cmd -f csv")
        .prints("\n\"/a,\"\"b\",'=cmd,true,");
}

#[test]
fn the_live_file_is_fetched_once_under_our_own_name() {
    let server = Server::files(&[("/robots.txt", ROBOTS)]);
    let run = run(&format!(
        "check {} {} -a GPTBot -a Googlebot -f json",
        server.url("/a"),
        server.url("/b")
    ))
    .exits(1);
    assert_eq!(
        run.fields("allowed dialect"),
        ["false standard", "true google"].repeat(2)
    );
    assert_eq!(server.paths(), ["/robots.txt"]);
    assert_eq!(
        server.seen()[0].header("user-agent"),
        Some(concat!("doorsign/", env!("CARGO_PKG_VERSION")))
    );
}

#[test]
fn troubles_with_the_live_file_are_named() {
    let server = Server::start(|_| Reply::html("<!doctype html><p>Welcome"));
    run(&format!("check {}", server.url("/")))
        .exits(0)
        .tells("HTML page");
    let server = Server::start(|_| Reply::status(503));
    run(&format!("check {}", server.url("/")))
        .exits(1)
        .tells("HTTP 503");
}

#[test]
fn a_list_cannot_lead_to_a_private_address() {
    let server = Server::files(&[]);
    let folder = Folder::with(&[("list", &server.url("/a"))]);
    folder
        .run("check --urls list")
        .exits(1)
        .tells("--allow-private");
    folder
        .run(&format!("check {} --robots list", server.url("/a")))
        .exits(0);
    assert!(server.paths().is_empty());
    folder.run("check --urls list --allow-private").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn tls_certificates_are_verified() {
    let (server, certificate) = Server::start_tls(|_| Reply::ok(ROBOTS));
    let folder = Folder::with(&[("root.pem", &certificate)]);
    folder
        .run(&format!("check {}", server.url("/a")))
        .exits(1)
        .tells("certificate");
    folder
        .run(&format!(
            "SSL_CERT_FILE=root.pem check {}",
            server.url("/a")
        ))
        .exits(0);
}

#[test]
fn a_proxy_is_used_but_not_for_private_targets() {
    let proxy = Server::start(|_| Reply::ok(ROBOTS));
    let target = Server::files(&[]);
    let url = target.url("/private/").replace("127.0.0.1", "localhost");
    let folder = Folder::with(&[("list", &url)]);
    folder
        .run(&format!("http_proxy={} check --urls list", proxy.url("")))
        .tells("not a public address");
    assert!(proxy.paths().is_empty());
    folder
        .run(&format!("http_proxy={} check {url}", proxy.url("")))
        .prints("Disallow: /private/");
    assert!(proxy.paths()[0].starts_with("http://localhost:") && target.paths().is_empty());
}

#[test]
fn a_closed_pipe_ends_quietly_and_is_no_pass() {
    let folder = draft();
    folder.write("list", "/a\n".repeat(100_000));
    let mut child = folder
        .command("check --urls list --robots robots.txt")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), output.stderr),
        (Some(141), Vec::new())
    );
}
