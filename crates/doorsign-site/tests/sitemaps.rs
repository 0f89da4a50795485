//! Build folders, and the sitemaps that are written from them.

use std::fs;

use doorsign::Agent;
use doorsign::sitemap::Entry;
use doorsign::urls::{Url, parse_url};
use doorsign_files::Located;
use doorsign_site::{BuildFolder, Exclusion, FolderError, SitemapError, SitemapSet};
use tempfile::TempDir;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn url(path: &str) -> Url {
    parse_url(&format!("https://a.test{path}")).unwrap()
}

#[test]
fn the_address_comes_from_the_sitemap_line() {
    let files = folder_with(&[("robots.txt", "Sitemap: https://a.test/maps/all.xml")]);
    let folder = BuildFolder::open(files.path(), None).unwrap();
    assert_eq!(*folder.base(), url("/"));

    let empty = folder_with(&[]);
    let error = BuildFolder::open(empty.path(), None).unwrap_err();
    assert!(matches!(error, FolderError::UnknownAddress(_)));
}

#[test]
fn only_urls_under_the_base_are_located() {
    let files = folder_with(&[("guide/index.html", "")]);
    let folder = BuildFolder::open(files.path(), Some(&url("/docs"))).unwrap();
    assert_eq!(
        folder.locate(&url("/docs/guide")),
        Some(Located::NeedsSlash)
    );
    assert_eq!(folder.locate(&url("/docs/gone")), Some(Located::Missing));
    assert_eq!(folder.locate(&url("/guide/")), None);
    let elsewhere = parse_url("https://b.test/docs/guide/").unwrap();
    assert_eq!(folder.locate(&elsewhere), None);
}

#[test]
fn each_exclusion_has_its_reason() {
    let files = folder_with(&[
        ("robots.txt", "User-agent: *\nDisallow: /closed"),
        ("404.html", ""),
        ("about.html", "<link rel=canonical href=/about>"),
        ("closed.html", ""),
        ("copy.html", "<link rel=canonical href=/about>"),
        ("google12ab34.html", ""),
        ("hidden.html", "<meta name=robots content=noindex>"),
    ]);
    let folder = BuildFolder::open(files.path(), Some(&url("/"))).unwrap();
    let candidates = folder.sitemap_candidates(&Agent::new("*")).unwrap();
    let found: Vec<_> = candidates
        .iter()
        .map(|candidate| (candidate.url.path(), candidate.exclusion))
        .collect();
    let expected = [
        ("/404.html", Some(Exclusion::ErrorPage)),
        ("/about", None),
        ("/closed.html", Some(Exclusion::Disallowed)),
        ("/copy.html", Some(Exclusion::PointsElsewhere)),
        ("/google12ab34.html", Some(Exclusion::VerificationFile)),
        ("/hidden.html", Some(Exclusion::Noindex)),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_refused_entry_costs_only_itself_and_old_parts_are_named() {
    let out = folder_with(&[("sitemap-1.xml", ""), ("sitemap-2.xml.gz", "")]);
    let mut set = SitemapSet::new(out.path(), &url("/"));
    let refused = set.add(&Entry::new("nonsense"));
    assert!(matches!(refused, Err(SitemapError::Refused(_))));
    assert_eq!(set.add(&Entry::new("/a")).unwrap(), url("/a"));
    assert_eq!(set.add(&Entry::new("/a#again")).unwrap(), url("/a"));

    let written = set.commit().unwrap();
    assert_eq!(written.urls, 1);
    assert_eq!(written.files, [out.path().join("sitemap.xml")]);
    assert_eq!(written.stale.len(), 2);
}

#[test]
fn an_empty_set_leaves_the_old_file() {
    let out = folder_with(&[("sitemap.xml", "old")]);
    let result = SitemapSet::new(out.path(), &url("/")).commit();
    assert!(matches!(result, Err(SitemapError::Empty)));
    assert_eq!(fs::read(out.path().join("sitemap.xml")).unwrap(), b"old");
}
