use std::time::{Duration, SystemTime};

use doorsign_gate::{Error, Gate, WaitCause};
use doorsign_testkit::{Reply, Server};
use futures_util::future::join_all;

use crate::{polite, quick, url};

async fn fetch_together(gate: &Gate, server: &Server, pages: usize) {
    let fetch = async |page| {
        gate.get(&url(server, &format!("/{page}")))
            .send()
            .await
            .unwrap()
            .body(99)
            .await
            .unwrap()
    };
    join_all((0..pages).map(fetch)).await;
}

fn site(robots: &str, page: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Server {
    let robots = format!("User-agent: *\n{robots}");
    Server::start(move |seen| {
        if seen.path == "/robots.txt" {
            Reply::ok(&robots)
        } else {
            page(&seen.path)
        }
    })
}

fn shortest_gap(server: &Server) -> u128 {
    server.gaps().into_iter().min().unwrap().as_millis()
}

#[tokio::test]
async fn by_default_requests_come_one_at_a_time_a_quarter_second_apart() {
    let server = site("", |_| Reply::ok("page"));
    fetch_together(&polite(&server).build().unwrap(), &server, 3).await;
    assert_eq!(server.paths(), ["/robots.txt", "/0", "/1", "/2"]);
    assert!(shortest_gap(&server) >= 250);
}

#[tokio::test]
async fn a_slow_site_gets_longer_pauses() {
    let server = site("", |_| Reply::ok("page").after(Duration::from_millis(600)));
    fetch_together(&polite(&server).build().unwrap(), &server, 2).await;
    assert!(server.gaps()[1].as_millis() >= 1200);
}

#[tokio::test]
async fn per_host_bounds_the_requests_under_way() {
    let server = site("", |_| Reply::ok("page").after(Duration::from_millis(300)));
    fetch_together(&quick(&server).per_host(3).build().unwrap(), &server, 7).await;
    assert_eq!(
        server.seen().iter().map(|seen| seen.beside + 1).max(),
        Some(3)
    );
}

#[tokio::test]
async fn the_sites_own_pace_beats_any_setting() {
    for record in ["Crawl-delay: 0.3", "Request-rate: 10/3"] {
        let server = site(record, |_| Reply::ok("page"));
        fetch_together(&quick(&server).per_host(8).build().unwrap(), &server, 3).await;
        assert!(shortest_gap(&server) >= 300, "{record}");
    }
}

#[tokio::test]
async fn nothing_is_fetched_outside_visit_time() {
    let hour = (SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / 3600 + 6) % 24;
    let server = site(&format!("Visit-time: {hour:02}00-{hour:02}59"), |_| {
        Reply::ok("page")
    });
    let gate = quick(&server).build().unwrap();
    let result = gate.get(&url(&server, "/")).send().await;
    assert!(matches!(result, Err(Error::LongWait(wait)) if wait.cause == WaitCause::VisitTime));
    assert_eq!(server.paths(), ["/robots.txt"]);
}

#[tokio::test]
async fn a_refusal_pauses_its_host_and_no_other() {
    for (reply, pause) in [
        (Reply::status(429).header("Retry-After", "1"), 1000),
        (Reply::status(503), 2000),
    ] {
        let server = site("", move |path| {
            if path == "/0" {
                reply.clone()
            } else {
                Reply::ok("page")
            }
        });
        let other = Server::files(&[]);
        let gate = quick(&server).trust(&url(&other, "/")).build().unwrap();
        fetch_together(&gate, &server, 1).await;
        assert!(
            gate.pause(&url(&other, "/")).is_zero() && !gate.pause(&url(&server, "/")).is_zero()
        );
        gate.get(&url(&server, "/next"))
            .ignore_robots(true)
            .send()
            .await
            .unwrap();
        assert!(server.gaps()[1].as_millis() >= pause);
    }
}

#[tokio::test]
async fn callers_with_their_own_client_report_refusals() {
    let server = Server::files(&[]);
    let gate = quick(&server).build().unwrap();
    gate.permit(&url(&server, "/"))
        .await
        .unwrap()
        .report(429, Some("3600"));
    assert!(
        matches!(gate.permit(&url(&server, "/")).await, Err(Error::LongWait(wait)) if wait.cause == WaitCause::Pause)
    );
}
