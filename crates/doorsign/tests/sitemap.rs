//! Reading and writing sitemaps.

use std::io::{Read, Write};

use doorsign::date::Date;
use doorsign::sitemap::FaultKind::{self, *};
use doorsign::sitemap::{
    Alternate, ChangeFrequency, Entry, EntryError, Item, Position, Reader, Relationship,
    Restriction, Scope, Video, Writer,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

const START: &str = r#"<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">"#;

fn read(input: impl Read + Send) -> Vec<Item> {
    Reader::new(input, "https://a.test/maps/s.xml".parse().ok()).collect()
}

fn entries(items: Vec<Item>) -> Vec<Entry> {
    items
        .into_iter()
        .filter_map(|item| match item {
            Item::Url(entry) | Item::Sitemap(entry) => Some(entry),
            Item::Fault(_) => None,
        })
        .collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Asserts which entries and kinds of fault a file has. A run of faults of one kind counts once.
#[track_caller]
fn check(body: impl AsRef<[u8]>, paths: &[&str], faults: &[FaultKind]) {
    let items = read(body.as_ref());
    let mut kinds: Vec<_> = items
        .iter()
        .filter_map(|item| match item {
            Item::Fault(fault) => Some(fault.kind),
            _ => None,
        })
        .collect();
    kinds.dedup();
    let found: Vec<_> = entries(items.clone())
        .iter()
        .map(|entry| entry.loc.replace("https://a.test", ""))
        .collect();
    assert!(found == paths && kinds == faults, "{items:#?}");
}

/// Checks an entry between two good ones, which must survive it. `~` stands for the site's origin.
#[track_caller]
fn check_entry(xml: &str, path: Option<&str>, faults: &[FaultKind]) {
    let body = format!("{START}<url><loc>~/1</loc></url>{xml}<url><loc>~/2</loc></url></urlset>")
        .replace('~', "https://a.test");
    let paths = match path {
        Some(path) => vec!["/1", path, "/2"],
        None => vec!["/1", "/2"],
    };
    check(body, &paths, faults);
}

#[test]
fn one_bad_entry_never_loses_the_rest() {
    check_entry(
        "<url><loc>~/a?b&amp;c&#38;<![CDATA[&d]]></loc></url>",
        Some("/a?b&c&&d"),
        &[],
    );
    check_entry(
        "<url><loc>~/a?b&c=1&d;&nbsp;</loc></url>",
        Some("/a?b&c=1&d;&nbsp;"),
        &[Escaping],
    );
    check_entry(
        "<url><loc>~/a?b&amp;amp;c</loc></url>",
        Some("/a?b&amp;c"),
        &[Escaping],
    );
    check_entry(
        "<url><loc>\n\u{a0}~/a </loc></url>",
        Some("/a"),
        &[PaddedUrl],
    );
    check_entry("<url><loc>a</loc></url>", Some("/maps/a"), &[RelativeUrl]);
    check_entry(
        "<url><loc>javascript:a</loc></url><url><loc/></url>",
        None,
        &[BadUrl],
    );
    check_entry("<url> ~/a </url>", Some("/a"), &[MissingLoc]);
    check_entry("<url><priority>1</priority></url>", None, &[MissingLoc]);
    check_entry(
        "<url><loc>~/a</loc><loc>~/b</loc></url>",
        Some("/a"),
        &[BadElement],
    );
    check_entry(
        "<url><loc>~/a</loc><lastmod>x</lastmod><priority>NaN</priority></url>",
        Some("/a"),
        &[BadDate, BadValue],
    );
    check_entry("<url><loc>~/a</loc>", Some("/a"), &[IllFormed]);
    check_entry(
        "<url><loc>~/a<lastmod>2026</lastmod></url></b>",
        Some("/a"),
        &[IllFormed],
    );
    check_entry(
        "<url><loc>~/a<b's</loc></url>",
        Some("/a<b's"),
        &[IllFormed],
    );
    check_entry(
        "<url><loc>~/a</loc><x:y a=\"open></url><!-- open",
        Some("/a"),
        &[IllFormed],
    );
    check_entry(
        "<url><image:image><image:loc>~/i</image:loc></image:image><loc>~/a</loc></url>",
        Some("/a"),
        &[Namespace],
    );
    check_entry(
        "<url><loc>~/a</loc><news:news><news:title>t</news:title></news:news></url>",
        Some("/a"),
        &[Namespace, BadExtension],
    );
}

#[test]
fn the_content_decides_the_format() {
    let set = format!("{START}<url><loc>https://a.test/é</loc></url></urlset>");
    check(gzip(&set), &["/é"], &[]);
    check(gzip(gzip(&set)), &["/é"], &[CompressedTwice]);
    check(
        format!("Warning\n<?xml version='1.0'?>{set}"),
        &["/é"],
        &[LeadingText],
    );
    check(
        format!("\u{feff}{set}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
        &["/é"],
        &[Encoding],
    );
    check(
        format!("<?xml version='1.0' encoding='latin1'?>{set}")
            .chars()
            .map(|c| c as u8)
            .collect::<Vec<_>>(),
        &["/é"],
        &[Encoding],
    );
    check(
        set.replace("http://www.", "https://"),
        &["/é"],
        &[Namespace],
    );
    check(
        "https://a.test/a?b&amp;\r\n\r\nhttps://a.test/b\rhttps://a.test/c",
        &["/a?b&amp;", "/b", "/c"],
        &[],
    );
    check(
        "<rss><channel><link>/</link><item><link>https://a.test/a</link></item><item><guid>https://a.test/b</guid></item></channel></rss>",
        &["/a", "/b"],
        &[MissingLoc],
    );
    check(
        "<feed><entry><link rel='edit' href='/e'/><link href='/a'/></entry></feed>",
        &["/a"],
        &[],
    );
    check(
        "Template-Type: SITEINFO\n\nTemplate-Type: DOCUMENT\nTitle: A\n URI: /no\nURI: /a\n",
        &["/a"],
        &[],
    );
    check("<!DOCTYPE html><html><a href=/>", &[], &[NotASitemap]);
    check("Not found", &[], &[NotASitemap]);
    check("", &[], &[Empty]);
}

#[test]
fn a_cut_file_gives_no_half_address() {
    check(
        format!("{START}<url><loc>https://a.test/a</loc></url><url><loc>https://a.test/lo"),
        &["/a"],
        &[IllFormed],
    );
    let whole = gzip("https://a.test/a\nhttps://a.test/b");
    check(&whole[..whole.len() - 8], &["/a"], &[Unreadable]);
}

#[test]
fn hostile_files_are_bounded() {
    let dtd = r#"<!DOCTYPE urlset [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "file:///secret">]>"#;
    check(
        format!("{dtd}{START}<url><loc>https://a.test/&b;&c;</loc></url></urlset>"),
        &["/&b;&c;"],
        &[Doctype, Escaping],
    );
    check_entry(
        &format!("{}{}", "<a>".repeat(20), "</a>".repeat(20)),
        None,
        &[],
    );
    let endless = read(START.as_bytes().chain(std::io::repeat(b' ')));
    assert!(matches!(&endless[..], [Item::Fault(fault)] if fault.kind == TooLarge));
}

#[test]
fn a_fault_has_its_position() {
    let body = format!(
        "{START}\r\n{}<url><loc>https://a.test/é</loc><lastmod>x</lastmod></url></urlset>",
        "<!-- - -->\r\n".repeat(9000)
    );
    assert!(
        matches!(&read(body.as_bytes())[0], Item::Fault(fault) if fault.position == Position { line: 9002, column: 33 })
    );
}

#[test]
fn the_writer_splits_at_the_limit() {
    let mut writer = Writer::new(&"https://a.test/maps".parse().unwrap(), false);
    let mut files: Vec<_> = (0..50_001)
        .filter_map(|page| writer.add(&Entry::new(format!("/{page}"))).unwrap())
        .collect();
    files.extend(writer.finish());
    let found: Vec<_> = files
        .iter()
        .map(|file| entries(read(&file.bytes[..])))
        .collect();
    assert_eq!(
        found.iter().map(Vec::len).collect::<Vec<_>>(),
        [50_000, 1, 2]
    );
    assert_eq!(
        (&*files[2].name, &*found[2][1].loc),
        ("sitemap.xml", "https://a.test/maps/sitemap-2.xml")
    );
}

#[test]
fn the_writer_says_why_it_refuses_an_entry() {
    let mut writer = Writer::new(&"https://a.test/".parse().unwrap(), false);
    let no_host = EntryError::InvalidUrl(url::ParseError::EmptyHost);
    assert_eq!(writer.add(&Entry::new("https://")), Err(no_host));
    assert_eq!(writer.add(&Entry::new("a")), Err(EntryError::NotHttp));
    assert_eq!(
        writer.add(&Entry::new("ftp://a.test/")),
        Err(EntryError::NotHttp)
    );
    assert_eq!(
        writer.add(&Entry::new("/a".repeat(1024))),
        Err(EntryError::UrlTooLong)
    );
    let mut entry = Entry::new("/a");
    entry.priority = Some(2.0);
    assert_eq!(writer.add(&entry), Err(EntryError::InvalidPriority));
}

#[test]
fn another_spelling_is_the_same_url() {
    let scope = Scope::of_sitemap(&"https://a.test/~ann/caf%C3%A9/s.xml".parse().unwrap());
    assert!(scope.contains("https://a.test/%7Eann/caf%c3%a9/a"));
    assert!(!scope.contains("https://a.test/~ann/caf%C3%A9/%2e%2e/a"));

    let link = "<link xmlns='http://www.w3.org/1999/xhtml' hreflang='fr' href='~/%c3%a9'/>";
    let entry = format!("<url><loc>~/%C3%A9</loc>{link}</url>");
    check_entry(&entry, Some("/%C3%A9"), &[]);
}

#[test]
fn entries_and_faults_are_serialized_with_named_fields() {
    let mut entry = Entry::new("https://a.test/");
    entry.changefreq = Some(ChangeFrequency::Daily);
    assert_eq!(
        json!(entry),
        json!({
            "url": "https://a.test/", "lastmod": null, "changefreq": "daily", "priority": null,
            "images": [], "videos": [], "news": null, "hreflang": [],
        })
    );
    add_extensions(&mut entry, "A title");
    assert_eq!(
        json!(entry)["videos"][0]["restriction"],
        json!(["deny", "GB IE"])
    );

    let Item::Fault(fault) = &read(&b""[..])[0] else {
        panic!("an empty file has a fault");
    };
    assert_eq!(
        json!(fault),
        json!({"message": "the sitemap has no entries", "line": 1, "column": 1, "is_fatal": false})
    );
}

/// Gives an entry an image, a video and an hreflang link.
fn add_extensions(entry: &mut Entry, title: &str) {
    let file = format!("{}.file", entry.loc);
    let mut video = Video::default();
    video.title = Some(title.to_owned());
    video.description = Some(title.to_owned());
    video.live = Some(false);
    video.thumbnail_loc = Some(file.clone());
    video.content_loc = Some(file.clone());
    video.restriction = Some(Restriction {
        relationship: Relationship::Deny,
        values: "GB IE".to_owned(),
    });
    entry.videos = vec![video];
    entry.images = vec![file];
    entry.alternates = vec![Alternate {
        hreflang: "de-CH".to_owned(),
        href: entry.loc.clone(),
    }];
}

prop_compose! {
    fn any_entry()(
        path in "[a&'=;%]{0,9}",
        date in option::of(select(vec!["2026", "2026-02-03", "2026-02-03T04:05:06.7+01:00"])),
        changefreq in option::of(select(ChangeFrequency::ALL.to_vec())),
        priority in option::of(0.0..=1.0),
        title in option::of("[é<>&\"'a\\]]{1,9}"),
    ) -> Entry {
        let mut entry = Entry::new(format!("https://a.test/{path}"));
        entry.lastmod = date.and_then(Date::parse);
        entry.changefreq = changefreq;
        entry.priority = priority;
        if let Some(title) = title {
            add_extensions(&mut entry, &title);
        }
        entry
    }
}

/// Hands out its bytes in reads of the given sizes.
struct Chunks<'a> {
    bytes: &'a [u8],
    sizes: std::iter::Cycle<std::vec::IntoIter<usize>>,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let size = self.sizes.next().unwrap().min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_reads_back(written in vec(any_entry(), 1..8), gzipped: bool) {
        let mut writer = Writer::new(&"https://a.test/".parse().unwrap(), gzipped);
        for entry in &written {
            assert_eq!(writer.add(entry), Ok(None));
        }
        let items = read(&writer.finish()[0].bytes[..]);
        prop_assert_eq!(items.len(), written.len(), "{:?}", items);
        let mut found = entries(items);
        for entry in &mut found {
            entry.position = Position::default();
        }
        prop_assert_eq!(found, written);
    }

    /// The padding moves the edge of the reader's own 64 KiB window through the markup.
    #[test]
    fn cutting_the_input_changes_nothing(
        pieces in vec(select(vec!["<url>", "</url>", "<url><loc>https://a.test/", "</loc></url>", "é", "&amp;", "&", "<![CDATA[<]]>", "<!--<-->", "<", "\r\n"]), 0..24),
        sizes in vec(1..999usize, 1..5),
        edge in 0..200usize,
    ) {
        let body = |padding: usize| format!("{START}{}\n{}</urlset>", " ".repeat(padding), pieces.concat());
        let padded = body(65_536 - START.len() - edge);
        let chunks = Chunks { bytes: padded.as_bytes(), sizes: sizes.into_iter().cycle() };
        prop_assert_eq!(read(chunks), read(body(0).as_bytes()));
    }
}
