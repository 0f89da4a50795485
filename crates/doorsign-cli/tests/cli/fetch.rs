//! `doorsign fetch`, judged by what the servers saw and what `filter` makes of the file.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

use doorsign_testkit::{Reply, Server, gzip};

use crate::run::Folder;

const RULES: &str = "User-agent: *\nDisallow: /x";
const FETCH: &str = "fetch urls --out r.warc.gz --allow-private";

/// A folder whose file `urls` lists these URLs as JSON lines.
fn folder_with_urls(urls: impl Iterator<Item = String>) -> Folder {
    let rows: String = urls.map(|url| format!("{{\"url\":\"{url}\"}}\n")).collect();
    Folder::with(&[("urls", &rows)])
}

/// A folder whose file `urls` lists `/x` on each server.
fn folder_for(servers: &[Server]) -> Folder {
    folder_with_urls(servers.iter().map(|server| server.url("/x")))
}

/// The reason that `filter` gives for each URL of the folder, by this WARC file.
fn reasons(folder: &Folder, warc: &str) -> String {
    let run = folder
        .run(&format!("filter urls --robots {warc} --annotate"))
        .exits(0);
    assert!(!run.err.contains("warning"), "{}", run.err);
    run.fields("reason").join(" ")
}

fn request_counts(servers: &[Server]) -> Vec<usize> {
    servers.iter().map(|server| server.paths().len()).collect()
}

fn wait_for_requests(server: &Server, requests: usize) {
    let deadline = Instant::now() + Duration::from_secs(10);
    while server.paths().len() < requests && Instant::now() < deadline {
        sleep(Duration::from_millis(10));
    }
}

#[test]
fn every_kind_of_answer_is_recorded_once() {
    let servers = [
        Server::start(|_| Reply::ok(gzip(RULES)).header("Content-Encoding", "gzip")),
        Server::start(|request| match request.path.as_str() {
            "/r" => Reply::ok(RULES),
            _ => Reply::redirect("/r"),
        }),
        Server::start(|_| Reply::status(404)),
        Server::start(|_| Reply::status(500)),
        Server::start(|_| Reply::ok(RULES).cut_short()),
    ];
    let folder = folder_for(&servers);
    folder.write("urls", folder.read("urls").repeat(2));
    folder
        .run(FETCH)
        .exits(0)
        .tells("5 origins: 2 with a robots.txt, 1 without one, 2 unreachable");
    folder
        .run(FETCH)
        .exits(0)
        .tells("2 unreachable, 3 recorded already");

    let expected = "disallow-rule disallow-rule no-robots-txt unreachable unreachable";
    assert_eq!(
        reasons(&folder, "r.warc.gz"),
        format!("{expected} {expected}")
    );
    assert_eq!(request_counts(&servers), [1, 2, 1, 2, 2]);
}

#[test]
fn a_later_run_keeps_to_retry_after() {
    let servers = [
        Server::start(|_| Reply::status(429).header("Retry-After", "3600")),
        Server::start(|_| Reply::status(429).header("Retry-After", "0")),
    ];
    let folder = folder_for(&servers);
    folder.run(FETCH).exits(0);
    folder.run(FETCH).exits(0);
    assert_eq!(request_counts(&servers), [1, 2]);
}

#[test]
fn private_addresses_are_neither_asked_nor_recorded() {
    let servers = [Server::start(|_| Reply::ok(RULES))];
    let folder = folder_for(&servers);
    folder
        .run("fetch urls -o r.warc")
        .exits(0)
        .tells("--allow-private");
    assert_eq!(request_counts(&servers), [0]);
    assert_eq!(reasons(&folder, "r.warc"), "no-capture");

    folder.run("fetch urls -o r.warc --allow-private").exits(0);
    assert_eq!(reasons(&folder, "r.warc"), "disallow-rule");
}

/// Counts the requests that several servers are answering at once.
#[derive(Default)]
struct InFlight {
    now: AtomicUsize,
    most: AtomicUsize,
}

fn slow_server(in_flight: Arc<InFlight>) -> Server {
    Server::start(move |_| {
        let others = in_flight.now.fetch_add(1, SeqCst);
        in_flight.most.fetch_max(others + 1, SeqCst);
        sleep(Duration::from_millis(100));
        in_flight.now.fetch_sub(1, SeqCst);
        Reply::ok(RULES)
    })
}

#[test]
fn one_address_gets_a_few_requests_at_a_time() {
    let in_flight = Arc::new(InFlight::default());
    let servers: Vec<Server> = (0..12).map(|_| slow_server(in_flight.clone())).collect();
    folder_for(&servers)
        .run(FETCH)
        .exits(0)
        .tells("12 with a robots.txt");
    let most = in_flight.most.load(SeqCst);
    assert!((2..=4).contains(&most), "{most}");
}

#[test]
fn a_killed_run_resumes() {
    // The first run records the first server, and then hangs on the second one's redirect.
    let servers = [
        Server::start(|_| Reply::ok(RULES)),
        Server::start(|request| match request.path.as_str() {
            "/r" if request.earlier == 0 => Reply::silence(),
            "/r" => Reply::ok(RULES),
            _ => Reply::redirect("/r").after(Duration::from_millis(300)),
        }),
    ];
    let folder = folder_for(&servers);
    let mut first_run = folder.command(FETCH).spawn().unwrap();
    wait_for_requests(&servers[1], 2);
    folder.run(FETCH).exits(2).tells("another fetch");
    first_run.kill().unwrap();
    first_run.wait().unwrap();
    assert!(!folder.path("r.warc.gz").exists());

    // A kill can also leave half a record behind.
    let partial = fs::read(folder.path("r.warc.gz.partial")).unwrap();
    folder.write("r.warc.gz.partial", [&partial, &partial[..40]].concat());

    folder
        .run(FETCH)
        .exits(0)
        .tells("1 with a robots.txt, 1 recorded already");
    assert_eq!(reasons(&folder, "r.warc.gz"), "disallow-rule disallow-rule");
    assert_eq!(servers[0].paths().len(), 1);
    assert!(!folder.path("r.warc.gz.partial").exists());
}

#[test]
fn another_kind_of_file_is_not_overwritten() {
    let folder = folder_for(&[Server::start(|_| Reply::ok(RULES))]);
    let before = folder.read("urls");
    folder
        .run("fetch urls -o urls")
        .exits(2)
        .tells("not a WARC file");
    assert_eq!(folder.read("urls"), before);
}

#[test]
fn a_file_of_the_first_release_opens() {
    let urls = (1..=4).map(|site| format!("http://127.0.0.1:1810{site}/x"));
    let folder = folder_with_urls(urls);
    folder.write("r.warc.gz", include_bytes!("../stored/robots-1.warc.gz"));
    assert_eq!(
        reasons(&folder, "r.warc.gz"),
        "disallow-rule disallow-rule no-robots-txt unreachable"
    );
}
