//! The one door to the network. A [`Gate`] fetches, caches and obeys robots.txt, paces requests per host, and keeps
//! redirects, links and lists away from private addresses.
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), doorsign_gate::Error> {
//! # let server = doorsign_testkit::Server::files(&[("/robots.txt", "User-agent: *\nDisallow: /private/"), ("/", "Hello")]);
//! # let site = doorsign_gate::parse_url(&server.url("/"))?;
//! use doorsign_gate::Gate;
//!
//! let gate = Gate::builder("ExampleBot/1.0 (+https://example.com/bot)").trust(&site).build()?;
//! assert!(!gate.check(site.join("/private/a").unwrap().as_str()).await.allowed);
//!
//! let page = gate.get(&site).follow_redirects().await?.body(1 << 20).await?;
//! assert_eq!(page.bytes, b"Hello");
//! # Ok(()) }
//! ```

mod body;
mod builder;
mod cache;
mod crowd;
mod error;
mod expiry;
mod failure;
mod gate;
mod guard;
mod pacer;
mod redirects;
mod request;
mod response;
mod robots;
mod robots_fetch;
mod settings;
mod transport;
mod wait;

pub use builder::GateBuilder;
pub use doorsign::urls::parse_url;
pub use error::Error;
pub use expiry::retry_after;
pub use gate::Gate;
pub use pacer::Permit;
pub use request::Request;
pub use reqwest::header;
pub use response::{Body, Response};
pub use robots::{Exchange, Robots};
pub use url::Url;
pub use wait::{Wait, WaitCause};

/// The User-Agent of doorsign's own requests.
pub const USER_AGENT: &str = concat!("doorsign/", env!("CARGO_PKG_VERSION"));

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gate.md")]
struct Manual;
