//! Recording loopback servers' robots.txt, and resuming.

use std::fs;
use std::path::Path;
use std::time::Duration;

use doorsign::Progress;
use doorsign_bulk::{
    Archive, Capture, Fetch, FetchError, FetchSummary, Origins, OriginsError, warc,
};
use doorsign_files::table::Table;
use doorsign_gate::{Gate, GateBuilder};
use doorsign_testkit::{Reply, Server, gzip};
use tempfile::tempdir;

const RULES: &str = "User-agent: *\nDisallow: /x";

fn gate() -> GateBuilder {
    Gate::builder("TestBot")
        .delay(Duration::ZERO)
        .allow_private(true)
}

fn origins_of(servers: &[&Server]) -> Origins {
    let mut origins = Origins::default();
    for server in servers {
        origins.add(&server.url("/x")).unwrap();
    }
    origins
}

fn open(path: &Path) -> Result<Fetch, FetchError> {
    Fetch::open(path, |skipped| panic!("{skipped}"))
}

async fn fetch(path: &Path, gate: GateBuilder, servers: &[&Server]) -> FetchSummary {
    let gate = gate.build().unwrap();
    let origins = origins_of(servers);
    let fetch = open(path).unwrap();
    fetch.run(&gate, &origins, |_, _| ()).await.unwrap()
}

/// The captures of one server in a file, oldest first.
fn captures_of(path: &Path, server: &Server) -> Vec<Capture<Vec<u8>>> {
    let mut records = Vec::new();
    let keep = |record: warc::Record<&[u8]>| records.push(record.map(<[u8]>::to_vec));
    warc::read(path, None, keep, |skipped| panic!("{skipped}")).unwrap();
    Archive::new(records)
        .captures()
        .filter(|capture| capture.origin == server.url(""))
        .collect()
}

#[tokio::test]
async fn every_kind_of_response_is_recorded_counted_and_read_back() {
    let compressed = Server::start(|request| match request.path.as_str() {
        "/moved" => Reply::ok(gzip(RULES)).header("Content-Encoding", "gzip"),
        _ => Reply::redirect("/moved"),
    });
    let missing = Server::start(|_| Reply::status(404));
    let broken = Server::start(|_| Reply::ok(RULES).cut_short());
    let origins = origins_of(&[&compressed, &missing, &broken, &compressed]);

    for name in ["r.warc", "r.warc.gz"] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        let gate = gate().build().unwrap();
        let progress = Progress::default();
        let mut failed = Vec::new();
        let fetch = open(&path).unwrap().progress(progress.clone());
        let run = fetch.run(&gate, &origins, |robots, _| {
            failed.push(robots.url.to_string())
        });
        let summary = run.await.unwrap();

        assert_eq!(summary.with_file, 1);
        assert_eq!(summary.without_file, 1);
        assert_eq!(summary.unreachable, 1);
        assert_eq!(summary.total(), 3);
        assert!(summary.is_complete());
        assert_eq!(progress.done(), 3);
        assert_eq!(progress.total(), 3);
        assert_eq!(failed, [broken.url("/robots.txt")]);

        assert_eq!(captures_of(&path, &compressed)[0].body, RULES.as_bytes());
        assert_eq!(captures_of(&path, &missing)[0].status, Some(404));
        assert_eq!(captures_of(&path, &broken)[0].status, None);
    }
}

#[tokio::test]
async fn a_later_run_asks_again_only_where_it_failed_and_need_not_wait() {
    let good = Server::start(|_| Reply::ok(RULES));
    let down = Server::start(|_| Reply::status(500));
    let busy = Server::start(|_| Reply::status(429).header("Retry-After", "3600"));
    let folder = tempdir().unwrap();
    let path = folder.path().join("r.warc.gz");

    fetch(&path, gate(), &[&good, &down, &busy]).await;
    let summary = fetch(&path, gate(), &[&good, &down, &busy]).await;

    assert_eq!(summary.already_recorded, 2);
    assert_eq!(good.paths().len(), 1);
    assert_eq!(busy.paths().len(), 1);
    assert_eq!(captures_of(&path, &down).len(), 2);
}

#[tokio::test]
async fn an_interrupted_run_is_taken_up_without_its_half_record() {
    let asked = Server::start(|_| Reply::status(500));
    let waiting = Server::start(|_| Reply::ok(RULES));
    let folder = tempdir().unwrap();
    let path = folder.path().join("r.warc.gz");
    let partial_path = folder.path().join("r.warc.gz.partial");

    // A finished file with half a record added is just what a kill leaves as the partial file.
    fetch(&path, gate(), &[&asked]).await;
    let records = fs::read(&path).unwrap();
    fs::write(&partial_path, [&records, &records[..40]].concat()).unwrap();
    fs::remove_file(&path).unwrap();

    let summary = fetch(&path, gate(), &[&asked, &waiting]).await;
    assert_eq!(summary.already_recorded, 1);
    assert_eq!(summary.with_file, 1);
    assert_eq!(captures_of(&path, &asked).len(), 1);
    assert!(!partial_path.exists());
}

#[tokio::test]
async fn a_private_address_is_neither_asked_nor_recorded() {
    let server = Server::start(|_| Reply::ok(RULES));
    let folder = tempdir().unwrap();
    let path = folder.path().join("r.warc");

    let summary = fetch(&path, gate().allow_private(false), &[&server]).await;
    assert_eq!(summary.private, 1);
    assert!(server.paths().is_empty());
    assert!(captures_of(&path, &server).is_empty());
}

#[tokio::test]
async fn a_file_that_cannot_be_extended_is_refused() {
    let folder = tempdir().unwrap();
    let result = open(&folder.path().join("r.warc.zst"));
    assert!(matches!(result, Err(FetchError::UnsupportedName(_))));

    let plain = folder.path().join("r.warc");
    let misnamed = folder.path().join("r.warc.gz");
    fetch(&plain, gate(), &[]).await;
    fs::copy(&plain, &misnamed).unwrap();
    assert!(matches!(
        open(&misnamed),
        Err(FetchError::WrongCompression(_))
    ));

    let _running = open(&plain).unwrap();
    assert!(matches!(open(&plain), Err(FetchError::Locked(_))));
}

#[test]
fn a_table_gives_each_origin_once_in_order() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("urls.csv");
    let rows = "url\nhttps://b.test/1\nnonsense\nhttp://a.test/\nHTTPS://B.test:443/2\n";
    fs::write(&path, rows).unwrap();

    let mut invalid_lines = Vec::new();
    let mut table = Table::of_urls(&path, None).unwrap();
    let origins = Origins::from_table(&mut table, |line, _| invalid_lines.push(line)).unwrap();
    let origins: Vec<&str> = origins.iter().collect();
    assert_eq!(origins, ["https://b.test", "http://a.test"]);
    assert_eq!(invalid_lines, [3]);

    fs::write(&path, "url\nnonsense\n").unwrap();
    let mut table = Table::of_urls(&path, None).unwrap();
    let result = Origins::from_table(&mut table, |_, _| ());
    assert!(matches!(result, Err(OriginsError::NoUrls { .. })));
}
