//! The options of every command that can make a request, and the gate that they set up.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use doorsign_gate::{Error, Gate, GateBuilder, Url, parse_url};

use crate::output;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Network")]
pub struct NetworkOptions {
    /// The User-Agent to send, whose rules our own requests obey [default: doorsign/VERSION]
    #[arg(long, value_name = "HEADER")]
    pub user_agent: Option<String>,
    /// The deadline of one request
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = super::seconds)]
    timeout: Duration,
    /// Also contact private addresses that lists, links and redirects lead to
    #[arg(long)]
    allow_private: bool,
}

impl NetworkOptions {
    /// `named` are the URLs that the user gave as arguments. Only their origins may be private.
    pub fn gate<'a>(&self, named: impl IntoIterator<Item = &'a Url>) -> GateBuilder {
        let gate = Gate::builder(
            self.user_agent
                .as_deref()
                .unwrap_or(doorsign_gate::USER_AGENT),
        )
        .timeout(self.timeout)
        .allow_private(self.allow_private)
        .on_wait(|url, wait| {
            output::note(format_args!(
                "{}: {wait}",
                url.origin().ascii_serialization()
            ))
        });
        named.into_iter().fold(gate, GateBuilder::trust)
    }

    pub fn connect<'a>(&self, named: impl IntoIterator<Item = &'a Url>) -> Result<Network> {
        Network::new(self.gate(named))
    }
}

pub struct Network {
    pub gate: Gate,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Network {
    pub fn new(gate: GateBuilder) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        Ok(Self {
            gate: gate.build()?,
            runtime: Some(runtime),
        })
    }

    pub fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime
            .as_ref()
            .expect("taken only on drop")
            .block_on(work)
    }

    /// The first `limit` bytes of a file that must exist, and one more if there is one.
    pub fn download(&self, url: &Url, limit: usize) -> Result<Vec<u8>> {
        let response = self
            .wait(self.gate.get(url).follow_redirects())
            .map_err(Self::failure(url))?;
        ensure!(
            (200..300).contains(&response.status()),
            "cannot fetch {url}: HTTP {}",
            response.status()
        );
        Ok(self
            .wait(response.body(limit + 1))
            .map_err(Self::failure(url))?
            .bytes)
    }

    pub fn failure(url: &Url) -> impl Fn(Error) -> anyhow::Error {
        move |error| anyhow!("cannot fetch {url}: {}", Self::advice(&error))
    }

    /// The error's text, with the option that mends it.
    pub fn advice(error: &Error) -> String {
        match error {
            Error::PrivateAddress(_) => format!("{error}; pass --allow-private to contact it"),
            Error::Timeout(_) => format!("{error}; --timeout allows longer"),
            _ => error.to_string(),
        }
    }
}

impl Drop for Network {
    /// A name lookup that hangs must not outlast its deadline by holding up the exit.
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(tokio::runtime::Runtime::shutdown_background);
    }
}

/// For an argument that is a file or a URL: the URL, if it is one.
pub fn as_url(argument: &str) -> Result<Option<Url>> {
    let is_url = argument
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()));
    is_url
        .then(|| parse_url(argument).with_context(|| argument.to_owned()))
        .transpose()
}
