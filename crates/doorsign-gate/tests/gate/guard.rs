//! Which addresses the gate refuses to contact.

use doorsign::Reason;
use doorsign_gate::{Error, Gate};
use doorsign_testkit::{Reply, Server};

use crate::{url, without_delay};

#[tokio::test]
async fn an_unnamed_private_origin_is_not_contacted() {
    let server = Server::files(&[]);
    let gate = Gate::new("MyBot").unwrap();
    // Each of these is a spelling of the server's own address.
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let url = server.url("/a").replace("127.0.0.1", host);
        let verdict = gate.check(&url).await;
        assert!(!verdict.allowed, "{host}");
        assert_eq!(verdict.reason, Reason::PrivateAddress, "{host}");
    }
    assert!(server.paths().is_empty());

    let open_gate = Gate::builder("MyBot").allow_private(true).build().unwrap();
    assert!(open_gate.check(&server.url("/a")).await.allowed);
}

#[tokio::test]
async fn a_redirect_of_robots_txt_cannot_lead_to_a_private_address() {
    let untrusted = Server::files(&[]);
    let target = untrusted.url("/secret");
    let server = Server::start(move |_| Reply::redirect(&target));
    let gate = without_delay(&server).build().unwrap();

    let verdict = gate.check(&server.url("/")).await;
    assert_eq!(verdict.reason, Reason::Unreachable);
    assert!(untrusted.paths().is_empty());
}

#[tokio::test]
async fn a_redirect_of_a_page_cannot_lead_to_a_private_address() {
    let untrusted = Server::files(&[]);
    let target = untrusted.url("/secret");
    let server = Server::start(move |request| match request.path.as_str() {
        "/go" => Reply::redirect(&target),
        _ => Reply::status(404),
    });
    let gate = without_delay(&server).build().unwrap();

    let request = gate.get(&url(&server, "/go")).ignore_robots(true);
    let result = request.follow_redirects().await;
    assert!(matches!(result, Err(Error::PrivateAddress(_))));
    assert!(untrusted.paths().is_empty());
}

#[test]
fn a_user_agent_cannot_smuggle_a_header() {
    let result = Gate::new("MyBot\r\nCookie: a");
    assert!(matches!(result, Err(Error::InvalidUserAgent(_))));
}
