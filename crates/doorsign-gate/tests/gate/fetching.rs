use std::time::Duration;

use doorsign::{Agent, Dialect, Reason};
use doorsign_gate::Error;
use doorsign_testkit::{Reply, Server, compressed_forms, gzip};
use futures_util::future::join_all;

use crate::{BAN, quick, skip, url};

async fn reason_for(reply: Reply, dialect: Dialect) -> Reason {
    let server = Server::start(move |_| reply.clone());
    let gate = quick(&server)
        .agent(Agent::new("MyBot").with_dialect(dialect))
        .build()
        .unwrap();
    gate.check(&server.url("/private/a")).await.reason
}

#[tokio::test]
async fn each_status_class() {
    assert_eq!(
        reason_for(Reply::ok(BAN), Dialect::Standard).await,
        Reason::DisallowRule
    );
    assert_eq!(
        reason_for(
            Reply::ok(gzip(BAN)).header("Content-Encoding", "gzip"),
            Dialect::Standard
        )
        .await,
        Reason::DisallowRule
    );
    for (status, standard, draft) in [
        (204, Reason::NoGroup, Reason::NoGroup),
        (302, Reason::Unreachable, Reason::Unreachable),
        (304, Reason::Unreachable, Reason::Unreachable),
        (401, Reason::NoRobotsTxt, Reason::SiteClosed),
        (403, Reason::NoRobotsTxt, Reason::SiteClosed),
        (404, Reason::NoRobotsTxt, Reason::NoRobotsTxt),
        (407, Reason::Unreachable, Reason::Unreachable),
        (408, Reason::Unreachable, Reason::Unreachable),
        (429, Reason::Unreachable, Reason::Unreachable),
        (500, Reason::Unreachable, Reason::Unreachable),
    ] {
        assert_eq!(
            reason_for(Reply::status(status), Dialect::Standard).await,
            standard,
            "{status}"
        );
        assert_eq!(
            reason_for(Reply::status(status), Dialect::Draft1996).await,
            draft,
            "{status}"
        );
    }
}

#[tokio::test]
async fn every_compression_is_read_whether_asked_for_or_not() {
    for (coding, body) in compressed_forms(BAN.as_bytes()) {
        let reply = Reply::ok(body).header("Content-Encoding", coding);
        assert_eq!(
            reason_for(reply, Dialect::Standard).await,
            Reason::DisallowRule,
            "{coding}"
        );
    }
}

#[tokio::test]
async fn a_compressed_file_is_read_though_no_header_says_so() {
    assert_eq!(
        reason_for(Reply::ok(gzip(BAN)), Dialect::Standard).await,
        Reason::DisallowRule
    );
}

#[tokio::test]
async fn a_sloppy_head_is_read() {
    let many = "X-Cache: miss\r\n".repeat(500);
    for lines in [
        "X-Note: one,\r\n\ttwo",
        "X-Node : 4",
        "Powered By: us",
        "no colon",
        "X-Näme: 1",
        many.trim_end(),
    ] {
        let reply = Reply::ok(gzip(BAN))
            .header_line(lines)
            .header_line("Content-Encoding : gzip");
        assert_eq!(
            reason_for(reply, Dialect::Standard).await,
            Reason::DisallowRule,
            "{lines}"
        );
    }
}

#[tokio::test]
async fn google_takes_a_sixth_redirect_for_a_404_but_our_requests_stay_out() {
    let server = Server::start(|_| Reply::redirect("/robots.txt"));
    let gate = quick(&server)
        .agent(Agent::new("Googlebot"))
        .build()
        .unwrap();
    let robots = gate.robots(&url(&server, "/")).await;
    let about = |name| {
        robots
            .signs()
            .for_robot(&Agent::new(name))
            .check("/a")
            .reason
    };
    assert_eq!(
        [about("Googlebot"), about("GPTBot")],
        [Reason::NoRobotsTxt, Reason::Unreachable]
    );
    assert!(!gate.check(&server.url("/a")).await.allowed);
    assert!(matches!(
        gate.get(&url(&server, "/a")).send().await,
        Err(Error::Unreachable(_))
    ));
    assert!(!server.paths().contains(&"/a".to_owned()));
}

#[tokio::test]
async fn a_body_that_cannot_be_decompressed_is_no_permission() {
    for coding in ["compress", "br", "identity, zstd"] {
        let reply = Reply::ok(gzip(BAN)).header("Content-Encoding", coding);
        assert_eq!(
            reason_for(reply, Dialect::Standard).await,
            Reason::Unreachable,
            "{coding}"
        );
    }
    let mislabelled = Reply::ok(BAN).header("Content-Encoding", "UTF-8");
    assert_eq!(
        reason_for(mislabelled, Dialect::Standard).await,
        Reason::DisallowRule
    );
}

#[tokio::test]
async fn no_whole_answer_is_no_permission() {
    let drip = Reply::ok("#").endless(Duration::from_millis(20));
    let half_gzip = Reply::ok(&gzip(BAN)[..20]).header("Content-Encoding", "gzip");
    for reply in [
        Reply::silence(),
        Reply::reset(),
        Reply::ok("User-agent: *\n").cut_short(),
        drip,
        half_gzip,
    ] {
        let server = Server::start(move |_| reply.clone());
        let gate = quick(&server)
            .timeout(Duration::from_millis(300))
            .build()
            .unwrap();
        assert!(matches!(
            gate.get(&url(&server, "/a")).send().await,
            Err(Error::Unreachable(_))
        ));
        assert!(!server.paths().contains(&"/a".to_owned()));
    }
}

#[tokio::test]
async fn an_endless_body_is_cut_and_obeyed() {
    let server = Server::start(|_| {
        Reply::ok(format!("{BAN}{}\n", "#".repeat(60_000))).endless(Duration::ZERO)
    });
    let verdict = quick(&server)
        .build()
        .unwrap()
        .check(&server.url("/private/a"))
        .await;
    assert_eq!((verdict.reason, verdict.cut), (Reason::DisallowRule, true));
}

#[tokio::test]
async fn five_redirects_are_followed_and_six_are_not() {
    for (redirects, reason) in [(5, Reason::DisallowRule), (6, Reason::Unreachable)] {
        let server = Server::start(move |seen| match seen.path[1..].parse().unwrap_or(0) {
            hop if hop == redirects => Reply::ok(BAN),
            hop => Reply::redirect(&format!("/{}", hop + 1)),
        });
        assert_eq!(
            quick(&server)
                .build()
                .unwrap()
                .check(&server.url("/private/"))
                .await
                .reason,
            reason
        );
        assert_eq!(server.paths().len(), 6);
    }
}

#[tokio::test]
async fn a_redirected_file_governs_the_origin_first_asked() {
    let host = Server::files(&[
        ("/tenant/robots.txt", ""),
        ("/robots.txt", "User-agent: *\nDisallow: /"),
    ]);
    let target = host.url("/tenant/robots.txt");
    let tenant = Server::start(move |_| Reply::redirect(&target));
    let gate = quick(&tenant).trust(&url(&host, "/")).build().unwrap();
    assert!(gate.check(&tenant.url("/a")).await.allowed);
    assert!(!gate.check(&host.url("/a")).await.allowed);
}

#[tokio::test]
async fn many_callers_wait_for_one_request() {
    let server = Server::start(|_| Reply::ok(BAN).after(Duration::from_millis(200)));
    let gate = quick(&server).per_host(8).build().unwrap();
    let tasks = (0..40).map(|number| {
        let (gate, url) = (gate.clone(), server.url(&format!("/private/{number}")));
        tokio::spawn(async move { gate.check(&url).await.allowed })
    });
    assert!(
        join_all(tasks)
            .await
            .into_iter()
            .all(|allowed| !allowed.unwrap())
    );
    assert_eq!(server.paths(), ["/robots.txt"]);
    assert_eq!(server.seen()[0].header("user-agent"), Some("MyBot/1.0"));
}

#[tokio::test]
async fn a_failure_is_retried_and_the_last_good_copy_holds() {
    let server = Server::start(|seen| match seen.earlier {
        1 => Reply::ok(BAN).header("Cache-Control", "max-age=1"),
        3 => Reply::ok("User-agent: *\nDisallow: /"),
        _ => Reply::status(500),
    });
    let gate = quick(&server).build().unwrap();
    let steps = [
        (0, Reason::Unreachable, 1),
        (0, Reason::Unreachable, 1),
        (3, Reason::NoMatch, 2),
        (500, Reason::NoMatch, 2),
        (101, Reason::NoMatch, 3),
        (3, Reason::DisallowRule, 4),
    ];
    for (seconds, reason, requests) in steps {
        skip(seconds).await;
        assert_eq!(
            (
                gate.check(&server.url("/a")).await.reason,
                server.paths().len()
            ),
            (reason, requests)
        );
    }
}

#[tokio::test]
async fn the_cache_keeps_to_its_budget() {
    let [one, two] = [(); 2].map(|()| Server::start(|_| Reply::ok("#".repeat(10_000))));
    let gate = quick(&one)
        .trust(&url(&two, "/"))
        .cache_bytes(15_000)
        .build()
        .unwrap();
    for server in [&one, &one, &two, &two, &one] {
        assert!(gate.check(&server.url("/")).await.allowed);
    }
    assert_eq!((one.paths().len(), two.paths().len()), (2, 1));
}

#[tokio::test]
async fn each_hop_of_a_redirect_is_checked() {
    let server = Server::start(|seen| {
        if seen.path == "/go" {
            Reply::redirect("/private/a")
        } else {
            Reply::ok(BAN)
        }
    });
    let result = quick(&server)
        .build()
        .unwrap()
        .get(&url(&server, "/go"))
        .follow_redirects()
        .await;
    assert!(matches!(result, Err(Error::Disallowed(verdict)) if verdict.line == Some(2)));
    assert_eq!(server.paths(), ["/robots.txt", "/go"]);
}
