//! `doorsign serve`: the tester's page and its API, for this machine only.

mod api;

use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use doorsign_gate::GateBuilder;
use doorsign_lint::tester::Draft;
use tokio::net::TcpListener;

use crate::options::{NetworkOptions, as_url};
use crate::{Outcome, html, output, robots_source};

/// A request has room for a draft and its original, of up to 4 MiB each, and for the URLs.
const MAX_BODY_BYTES: usize = 10 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  doorsign serve robots.txt")]
pub struct Arguments {
    /// A robots.txt or a site to start from
    #[arg(value_name = "FILE|URL")]
    robots: Option<String>,
    /// The port to listen on at 127.0.0.1; 0 picks a free one
    #[arg(long, default_value = "9309")]
    port: u16,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let page = html::render(html::TESTER, &first_draft(arguments)?)?;
    // The site that the user named may be loaded again from the page, even if its address is private.
    let named_site = match &arguments.robots {
        Some(source) => as_url(source)?,
        None => None,
    };
    let network = arguments.network.connect(&named_site)?;
    let gate = arguments.network.gate(&named_site);
    network.wait(serve(arguments.port, page, gate))?;
    Ok(Outcome::Fine)
}

fn first_draft(arguments: &Arguments) -> Result<Draft> {
    let Some(source) = &arguments.robots else {
        return Ok(Draft::example());
    };
    let robots_txt = robots_source::load_known(source, &arguments.network)?;
    Draft::of_file(robots_txt.file()).with_context(|| format!("cannot open {source}"))
}

async fn serve(port: u16, page: String, gate: GateBuilder) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    // If the user asked for port 0, the system has chosen one.
    let port = listener.local_addr()?.port();
    writeln!(std::io::stdout(), "http://127.0.0.1:{port}/")?;
    output::note("open that address in a browser; Ctrl-C stops the tester");
    axum::serve(listener, routes(port, page, gate)).await?;
    Ok(())
}

fn routes(port: u16, page: String, gate: GateBuilder) -> Router {
    let page_headers = [
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Router::new()
        .route("/", get((page_headers, Html(page))))
        .route("/api/judge", post(api::judge))
        .route("/api/fix", post(api::fix))
        .route("/api/open", post(api::open))
        .route("/api/load", post(api::load))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(port, refuse_other_sites))
        .with_state(Arc::new(gate))
}

async fn refuse_other_sites(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers(), port) {
        let message = "the tester answers only requests from its own page";
        return (StatusCode::FORBIDDEN, message).into_response();
    }
    next.run(request).await
}

/// Another site's page can send requests here, which its Origin header shows. It can also point its own host name at
/// 127.0.0.1, which the Host header shows.
fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let Some(Ok(host)) = headers.get(header::HOST).map(|host| host.to_str()) else {
        return false;
    };
    if host != format!("127.0.0.1:{port}") && host != format!("localhost:{port}") {
        return false;
    }
    match headers.get(header::ORIGIN) {
        Some(origin) => *origin == format!("http://{host}"),
        // Browsers send no Origin when they open the page itself.
        None => true,
    }
}
