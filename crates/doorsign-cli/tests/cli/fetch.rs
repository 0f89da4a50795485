use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use doorsign_testkit::{Reply, Server, gzip};

use crate::run::Folder;

const RULES: &str = "User-agent: *\nDisallow: /x";
const FETCH: &str = "fetch urls --out r.warc.gz --allow-private";

fn listing(servers: &[Server]) -> Folder {
    let row = |server: &Server| format!("{{\"url\":\"{}\"}}\n", server.url("/x"));
    Folder::with(&[("urls", &servers.iter().map(row).collect::<String>())])
}

fn reasons(folder: &Folder, warc: &str) -> String {
    let run = folder
        .run(&format!("filter urls --robots {warc} --annotate"))
        .exits(0);
    assert!(!run.err.contains("warning"), "{}", run.err);
    run.fields("reason").join(" ")
}

#[test]
fn every_kind_of_answer_is_recorded_once() {
    let servers = [
        Server::start(|_| Reply::ok(gzip(RULES)).header("Content-Encoding", "gzip")),
        Server::start(|seen| {
            if seen.path == "/r" {
                Reply::ok(RULES)
            } else {
                Reply::redirect("/r")
            }
        }),
        Server::start(|_| Reply::status(404)),
        Server::start(|_| Reply::status(500)),
        Server::start(|_| Reply::ok(RULES).cut_short()),
    ];
    let folder = listing(&servers);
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
        [expected, expected].join(" ")
    );
    assert_eq!(servers.map(|server| server.paths().len()), [1, 2, 1, 2, 2]);
}

#[test]
fn a_later_run_keeps_to_retry_after() {
    let servers = ["3600", "0"]
        .map(|pause| Server::start(move |_| Reply::status(429).header("Retry-After", pause)));
    let folder = listing(&servers);
    (0..2).for_each(|_| _ = folder.run(FETCH).exits(0));
    assert_eq!(servers.map(|server| server.paths().len()), [1, 2]);
}

#[test]
fn private_addresses_are_neither_asked_nor_recorded() {
    let servers = [Server::start(|_| Reply::ok(RULES))];
    let folder = listing(&servers);
    folder
        .run("fetch urls -o r.warc")
        .exits(0)
        .tells("--allow-private");
    assert_eq!(
        (servers[0].paths().len(), &*reasons(&folder, "r.warc")),
        (0, "no-capture")
    );
    folder.run("fetch urls -o r.warc --allow-private").exits(0);
    assert_eq!(reasons(&folder, "r.warc"), "disallow-rule");
}

#[test]
fn one_address_gets_a_few_requests_at_a_time() {
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let server = |_| {
        let counts = counts.clone();
        Server::start(move |_| {
            let [now, most] = &*counts;
            most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(Duration::from_millis(100));
            now.fetch_sub(1, SeqCst);
            Reply::ok(RULES)
        })
    };
    let servers: Vec<_> = (0..12).map(server).collect();
    listing(&servers)
        .run(FETCH)
        .exits(0)
        .tells("12 with a robots.txt");
    assert!((2..=4).contains(&counts[1].load(SeqCst)), "{counts:?}");
}

#[test]
fn a_killed_run_resumes() {
    let servers = [
        Server::start(|_| Reply::ok(RULES)),
        Server::start(|seen| match (&*seen.path, seen.earlier) {
            ("/r", 0) => Reply::silence(),
            ("/r", _) => Reply::ok(RULES),
            _ => Reply::redirect("/r").after(Duration::from_millis(300)),
        }),
    ];
    let folder = listing(&servers);
    let mut child = folder.command(FETCH).spawn().unwrap();
    for _ in (0..1000).take_while(|_| servers[1].paths().len() < 2) {
        std::thread::sleep(Duration::from_millis(10));
    }
    folder.run(FETCH).exits(2).tells("another fetch");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!folder.path("r.warc.gz").exists());
    let partial = fs::read(folder.path("r.warc.gz.partial")).unwrap();
    folder.write("r.warc.gz.partial", [&partial[..], &partial[..40]].concat());

    folder
        .run(FETCH)
        .exits(0)
        .tells("1 with a robots.txt, 1 recorded already");
    assert_eq!(reasons(&folder, "r.warc.gz"), "disallow-rule disallow-rule");
    assert_eq!(
        (
            servers[0].paths().len(),
            folder.path("r.warc.gz.partial").exists()
        ),
        (1, false)
    );
}

#[test]
fn another_kind_of_file_is_not_overwritten() {
    let folder = listing(&[Server::start(|_| Reply::ok(RULES))]);
    let before = folder.read("urls");
    folder
        .run("fetch urls -o urls")
        .exits(2)
        .tells("not a WARC file");
    assert_eq!(folder.read("urls"), before);
}

#[test]
fn a_file_of_the_first_release_opens() {
    let urls = (1..=4).map(|site| format!("{{\"url\":\"http://127.0.0.1:1810{site}/x\"}}\n"));
    let folder = Folder::with(&[("urls", &urls.collect::<String>())]);
    folder.write("r.warc.gz", include_bytes!("../stored/robots-1.warc.gz"));
    assert_eq!(
        reasons(&folder, "r.warc.gz"),
        "disallow-rule disallow-rule no-robots-txt unreachable"
    );
}
