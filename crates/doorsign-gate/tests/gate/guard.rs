use doorsign::Reason;
use doorsign_gate::{Error, Gate};
use doorsign_testkit::{Reply, Server};

use crate::{quick, url};

#[tokio::test]
async fn an_unnamed_private_origin_is_not_contacted() {
    let server = Server::files(&[]);
    let gate = Gate::new("MyBot").unwrap();
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let verdict = gate
            .check(&server.url("/a").replace("127.0.0.1", host))
            .await;
        assert_eq!(
            (verdict.allowed, verdict.reason),
            (false, Reason::PrivateAddress),
            "{host}"
        );
    }
    assert!(server.paths().is_empty());
    assert!(
        Gate::builder("MyBot")
            .allow_private(true)
            .build()
            .unwrap()
            .check(&server.url("/a"))
            .await
            .allowed
    );
}

#[tokio::test]
async fn a_redirect_cannot_lead_to_a_private_address() {
    let hidden = Server::files(&[]);
    let target = hidden.url("/secret");
    let all = Server::start(move |_| Reply::redirect(&target));
    assert_eq!(
        quick(&all)
            .build()
            .unwrap()
            .check(&all.url("/"))
            .await
            .reason,
        Reason::Unreachable
    );

    let target = hidden.url("/secret");
    let page = Server::start(move |seen| {
        if seen.path == "/go" {
            Reply::redirect(&target)
        } else {
            Reply::status(404)
        }
    });
    let gate = quick(&page).build().unwrap();
    assert!(matches!(
        gate.get(&url(&page, "/go"))
            .ignore_robots(true)
            .follow_redirects()
            .await,
        Err(Error::PrivateAddress(_))
    ));
    assert!(hidden.paths().is_empty());
}

#[test]
fn a_user_agent_cannot_smuggle_a_header() {
    assert!(matches!(
        Gate::new("MyBot\r\nCookie: a"),
        Err(Error::Setup(_))
    ));
}
