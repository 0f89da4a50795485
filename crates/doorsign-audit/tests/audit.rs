//! Audits of small folders, through the public API.

use std::fs;

use doorsign::Agent;
use doorsign::urls::{Url, parse_url};
use doorsign_audit::{Audit, AuditCrawl, AuditError, AuditOptions, crawl_into};
use doorsign_crawl::{Options, Source};
use doorsign_site::BuildFolder;
use tempfile::TempDir;

struct TestSite(TempDir);

impl TestSite {
    fn with(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(directory)
    }

    fn source(&self) -> Source {
        let folder = BuildFolder::open(self.0.path(), Some(&home())).unwrap();
        Source::folder(folder, Agent::new("doorsign"))
    }

    fn audit(&self, options: AuditOptions) -> Audit {
        let crawl = AuditCrawl::start(self.source(), vec![home()], options).unwrap();
        crawl.finish(drop).unwrap()
    }
}

fn home() -> Url {
    parse_url("https://a.test/").unwrap()
}

fn codes(audit: &Audit) -> Vec<&str> {
    audit.findings.iter().map(|finding| finding.code).collect()
}

#[test]
fn a_heading_states_the_problem_and_a_row_has_the_documented_fields() {
    let site = TestSite::with(&[("index.html", "<a href=a></a><a href=b></a><a href=c></a>")]);
    let audit = site.audit(AuditOptions::default());
    assert_eq!(
        audit.groups[0].problem,
        "3 links lead to missing or broken pages"
    );
    assert_eq!(audit.findings_in(&audit.groups[0]).len(), 3);
    assert_eq!(
        serde_json::to_string(&audit.findings[0]).unwrap(),
        r#"{"code":"broken-link","severity":"warning","url":"https://a.test/a","message":"https://a.test/ links to it, but it is broken (HTTP 404)","help":"restore the pages or correct the links","line":null}"#
    );
    assert!(audit.has_problems().unwrap());

    let ignoring = site.audit(AuditOptions::default().ignore("broken-link").unwrap());
    assert!(!ignoring.has_problems().unwrap());
    let unknown = AuditOptions::default().ignore("no-such-check");
    assert!(matches!(unknown, Err(AuditError::UnknownCode(_))));
}

#[test]
fn orphans_are_reported_only_if_every_page_was_read() {
    let site = TestSite::with(&[
        ("robots.txt", "Sitemap: https://a.test/map.txt"),
        (
            "map.txt",
            "https://a.test/\nhttps://a.test/alone\nhttps://a.test/docs/",
        ),
        ("index.html", "<a href=docs/index.html>"),
        ("docs/index.html", ""),
        ("alone.html", ""),
    ]);
    let whole = site.audit(AuditOptions::default());
    assert_eq!(codes(&whole), ["orphan-page"]);
    assert_eq!(whole.findings[0].url, "https://a.test/alone");
    assert_eq!(whole.incomplete, None);

    let partial = site.audit(AuditOptions::default().crawl(Options::default().max_pages(3)));
    assert!(partial.findings.is_empty());
    assert!(partial.incomplete.unwrap().contains("max-pages"));
}

#[test]
fn an_audit_of_nothing_is_not_clean() {
    let audit = TestSite::with(&[]).audit(AuditOptions::default());
    assert!(matches!(
        audit.has_problems(),
        Err(AuditError::NothingAudited { .. })
    ));
}

#[test]
fn two_spellings_of_a_url_are_one_page() {
    let english = "<link rel=canonical href=/><link rel=alternate hreflang=fr href=/%7Efr>";
    let french = "<link rel=canonical href=/~fr><link rel=canonical href=/%7efr>\
        <link rel=alternate hreflang=en href=/>";
    let site = TestSite::with(&[
        ("robots.txt", "User-agent: *\nAllow: /"),
        ("index.html", english),
        ("~fr.html", french),
    ]);
    assert_eq!(codes(&site.audit(AuditOptions::default())), [""; 0]);
}

#[test]
fn a_stored_crawl_keeps_its_sitemap_findings_and_can_be_judged_for_any_robot() {
    let site = TestSite::with(&[
        ("robots.txt", "Sitemap: https://a.test/map.txt"),
        ("map.txt", "https://a.test/\nhttps://a.test/"),
        ("index.html", "<meta name=bingbot content=noindex>"),
    ]);
    let file = site.0.path().join("site.db");
    // The second run revisits the site, and must replace the findings of the first.
    for _ in 0..2 {
        let mut crawl = crawl_into(&file, site.source(), vec![home()], Options::default()).unwrap();
        while crawl.blocking_next().is_some() {}
    }
    let database = doorsign_store::Database::open(&file).unwrap();
    assert_eq!(database.findings().unwrap().len(), 1);

    let for_google = Audit::of_database(&file, &AuditOptions::default()).unwrap();
    assert_eq!(codes(&for_google), ["sitemap-duplicate"]);
    let options = AuditOptions::default().agent(Agent::new("bingbot"));
    let for_bing = Audit::of_database(&file, &options).unwrap();
    assert_eq!(
        codes(&for_bing),
        ["sitemap-url-noindex", "sitemap-duplicate"]
    );
}

#[test]
fn the_outline_counts_each_folder_for_each_robot() {
    let site = TestSite::with(&[
        ("robots.txt", "User-agent: bingbot\nDisallow: /shop/a"),
        ("index.html", "<a href=shop/a></a><a href=shop/b></a>"),
        ("shop/a.html", ""),
        ("shop/b.html", "<meta name=robots content=noindex>"),
    ]);
    let audit = site.audit(AuditOptions::default());
    assert_eq!(
        serde_json::to_string(&audit.sections.children[0]).unwrap(),
        r#"{"name":"/shop/","counts":{"indexable":1,"noindex":1,"blocked":0,"redirecting":0,"broken":0,"not_fetched":0},"children":[]}"#
    );
    assert_eq!(audit.grid.robots[..2], ["Googlebot", "bingbot"]);
    assert_eq!(audit.grid.rows[0].allowed[..2], [2, 1]);
    assert_eq!(audit.grid.rows[1].folder, "/ (own pages)");
}
