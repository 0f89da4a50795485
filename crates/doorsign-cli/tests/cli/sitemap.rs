//! Listing and writing sitemaps.

use doorsign_testkit::{Reply, Server, gzip};

use crate::run::{Folder, run};

fn xml(root: &str, element: &str, origin: &str, paths: &[&str]) -> String {
    let entries: String = paths
        .iter()
        .map(|path| format!("<{element}><loc>{origin}{path}</loc></{element}>"))
        .collect();
    format!(r#"<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>"#)
}

/// A sitemap that lists these paths as pages.
pub fn set(origin: &str, paths: &[&str]) -> String {
    xml("urlset", "url", origin, paths)
}

/// A sitemap index that lists these paths as sitemaps.
pub fn index(origin: &str, paths: &[&str]) -> String {
    xml("sitemapindex", "sitemap", origin, paths)
}

#[test]
fn a_sites_indexes_are_walked_once_each() {
    let server = Server::start(|seen| match &*seen.path {
        "/robots.txt" => Reply::ok("User-agent: *\nDisallow: /closed\nSitemap: /maps/all.xml"),
        "/maps/all.xml" => Reply::ok(index(
            &seen.origin,
            &["/maps/all.xml", "/a.gz", "/b.gz", "/closed.xml"],
        )),
        "/a.gz" => Reply::ok(gzip(set(&seen.origin, &["/a"]))).header("Content-Encoding", "gzip"),
        _ => Reply::ok(gzip(gzip(set("https://other.test", &["/b"]))))
            .header("Content-Encoding", "gzip"),
    });
    let run = run(&format!("sitemap list {} -f json", server.url("/")))
        .exits(0)
        .tells("loop")
        .tells("forbids");
    assert_eq!(
        run.fields("url in_scope"),
        [server.url("/a true"), "https://other.test/b false".into()]
    );
    assert_eq!(
        server.paths(),
        ["/robots.txt", "/maps/all.xml", "/a.gz", "/b.gz"]
    );
}

#[test]
fn endless_indexes_stop_at_the_limit() {
    let server =
        Server::start(|seen| Reply::ok(index(&seen.origin, &[&format!("{}x", seen.path)])));
    run(&format!("sitemap list {}", server.url("/")))
        .exits(2)
        .tells("limit of 5");
    assert_eq!(server.paths().last().unwrap(), "/sitemap.xmlxxxxx");
}

#[test]
fn a_local_index_causes_no_request() {
    let server = Server::files(&[]);
    let folder = Folder::with(&[
        ("index.xml", &index(&server.url(""), &["/a.xml"])),
        ("page.xml", "<html>"),
    ]);
    assert_eq!(
        folder
            .run("sitemap list index.xml --allow-private -f json")
            .exits(0)
            .fields("kind"),
        ["sitemap"]
    );
    assert!(server.paths().is_empty());
    folder
        .run("sitemap list page.xml")
        .exits(2)
        .tells("HTML page");
}

#[test]
fn writing_from_a_table() {
    let table = "URL;Last modified;Priority\n/a?b&c;31.01.2026;0,8\nhttps://a.test/a?b&c#again;;\n/é;01/02/2026;\nnonsense;;\n";
    let folder = Folder::with(&[("pages.csv", table), ("none.txt", "")]);
    folder
        .run("sitemap write pages.csv --out out --base https://a.test")
        .exits(2)
        .tells("01/02/2026")
        .tells("line 5");
    let listed = folder.run("sitemap list out/sitemap.xml -f json").exits(0);
    assert_eq!(
        listed.fields("url lastmod priority"),
        [
            "https://a.test/a?b&c 2026-01-31 0.8",
            "https://a.test/%C3%A9 null null"
        ]
    );
    folder
        .run("sitemap write none.txt --out out --base https://a.test")
        .exits(2);
    assert!(folder.read("out/sitemap.xml").contains("b&amp;c"));
}

#[test]
fn writing_from_a_folder_leaves_out_what_is_excluded() {
    let folder = Folder::with(&[
        ("site/robots.txt", "User-agent: *\nDisallow: /closed/"),
        ("site/index.html", ""),
        ("site/a b#.html", ""),
        ("site/about.html", "<link rel=canonical href=/about>"),
        ("site/copy.html", "<link rel=canonical href=/about>"),
        ("site/closed/index.html", ""),
        ("site/hidden.html", "<meta name=robots content=noindex>"),
        ("site/.git/a.html", ""),
        ("site/logo.png", ""),
    ]);
    folder
        .run("sitemap write site --out site --base https://a.test/ --gzip")
        .exits(0)
        .tells("noindex");
    let listed = folder
        .run("sitemap list site/sitemap.xml.gz -f json")
        .fields("url");
    assert_eq!(
        listed,
        [
            "https://a.test/",
            "https://a.test/a%20b%23.html",
            "https://a.test/about"
        ]
    );
}
