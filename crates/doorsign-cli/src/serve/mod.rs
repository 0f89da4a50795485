//! `doorsign serve`: the tester's page and its API, for this machine only.

mod api;

use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};

use crate::options::{NetworkOptions, as_url};
use crate::{Outcome, html, output, robots_source};

/// A draft and its original at the limit of 4 MiB each, and the URLs.
const MAX_BODY_BYTES: usize = 10 << 20;
const FIRST_DRAFT: &str = "User-agent: *\nAllow: /admin/help\nDisallow: /admin/\n";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  doorsign serve robots.txt")]
pub struct Arguments {
    /// A robots.txt or a site to start from
    #[arg(value_name = "FILE|URL")]
    robots: Option<String>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value = "9309")]
    port: u16,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let first = arguments
        .robots
        .as_deref()
        .map(|source| robots_source::load_known(source, &arguments.network))
        .transpose()?;
    let draft = first.map_or(FIRST_DRAFT.into(), |robots| api::text_of(robots.file()));
    let page = Html(html::render(
        html::TESTER,
        &serde_json::json!({ "robots": draft }),
    )?);
    let named = arguments
        .robots
        .as_deref()
        .map(as_url)
        .transpose()?
        .flatten();
    let network = arguments.network.connect(&named)?;
    network.wait(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port)).await;
        let listener = listener.with_context(|| {
            format!(
                "cannot listen on port {}; choose another with --port",
                arguments.port
            )
        })?;
        let port = listener.local_addr()?.port();
        let routes = Router::new()
            .route(
                "/",
                get(async move || {
                    (
                        [
                            (header::X_FRAME_OPTIONS, "DENY"),
                            (header::CACHE_CONTROL, "no-store"),
                        ],
                        page,
                    )
                }),
            )
            .route("/api/judge", post(api::judge))
            .route("/api/fix", post(api::fix))
            .route("/api/open", post(api::open))
            .route("/api/load", post(api::load))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(port, only_our_own_page))
            .with_state(Arc::new(arguments.network.gate(&named)));
        writeln!(std::io::stdout(), "http://127.0.0.1:{port}/")?;
        output::note("open that address in a browser; Ctrl-C stops the tester");
        axum::serve(listener, routes).await?;
        Ok(Outcome::Fine)
    })
}

/// Another site's page could otherwise reach the API, directly or by pointing its own name at loopback.
async fn only_our_own_page(State(port): State<u16>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let value = |name| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let host = value(header::HOST).filter(|host| {
        [format!("127.0.0.1:{port}"), format!("localhost:{port}")]
            .iter()
            .any(|own| own == host)
    });
    if host.is_none()
        || value(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != host)
    {
        return (
            StatusCode::FORBIDDEN,
            "the tester answers its own page only",
        )
            .into_response();
    }
    next.run(request).await
}
