//! Sends one HTTP request, behind the address guard. It follows no redirect and knows nothing of robots.txt.

use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, HeaderValue};
use reqwest::{Client, ClientBuilder, Method};
use url::{Host, Url};

use crate::Error;
use crate::failure::{explain, local_failure, proxy_failure, proxy_refusal};
use crate::guard::{PublicOnly, addresses_of, is_public};
use crate::settings::Settings;

/// Each client loads the system's certificates, so it is built only when needed.
#[derive(Default)]
pub(crate) struct Transport {
    open: OnceLock<Client>,
    guarded: OnceLock<Client>,
    /// For a machine with no certificates, which can still speak plain HTTP.
    open_without_tls: OnceLock<Client>,
    guarded_without_tls: OnceLock<Client>,
    proxies: OnceLock<Matcher>,
}

impl Transport {
    pub async fn send(
        &self,
        settings: &Settings,
        url: &Url,
        headers: HeaderMap,
        timeout: Duration,
    ) -> Result<reqwest::Response, Error> {
        let guarded = self.needs_guarded_client(settings, url).await?;
        let mut request = self
            .client(settings, guarded, url)?
            .request(Method::GET, url.clone());
        if !headers.is_empty() {
            request = request.headers(headers);
        }
        let response = request.timeout(timeout).send().await;
        let response = response.map_err(|error| self.explain(url, &error, timeout))?;
        let refusal = proxy_refusal(response.status().as_u16(), response.headers());
        match refusal.filter(|_| self.can_proxy_answer(url)) {
            Some(refusal) => Err(refusal),
            None => Ok(response),
        }
    }

    fn explain(&self, url: &Url, error: &reqwest::Error, timeout: Duration) -> Error {
        match explain(error, timeout) {
            failure @ (Error::Network(_) | Error::Timeout(_)) if self.is_proxied(url) => {
                proxy_failure(error).unwrap_or(failure)
            }
            // A name lookup that finds no free handle reports only that the name is unknown.
            failure @ Error::Network(_) if error.is_connect() => {
                shortage_of_handles().unwrap_or(failure)
            }
            failure => failure,
        }
    }

    /// A client that could not be built is not remembered, because the cause may be a passing shortage of handles.
    fn client(&self, settings: &Settings, guarded: bool, url: &Url) -> Result<&Client, Error> {
        let with_tls = if guarded { &self.guarded } else { &self.open };
        let without_tls = if guarded {
            &self.guarded_without_tls
        } else {
            &self.open_without_tls
        };
        let needs_tls = url.scheme() == "https";
        if let Some(client) = with_tls.get().or(without_tls.get().filter(|_| !needs_tls)) {
            return Ok(client);
        }
        let built = match client_builder(settings, guarded).build() {
            Ok(client) => Ok(with_tls.get_or_init(|| client)),
            Err(error) if needs_tls => Err(error),
            Err(_) => {
                let client = client_builder(settings, guarded).tls_certs_only([]).build();
                client.map(|client| without_tls.get_or_init(|| client))
            }
        };
        built.map_err(|error| {
            let advice = "install the system's CA certificates, or name them in SSL_CERT_FILE";
            shortage_of_handles()
                .unwrap_or_else(|| Error::Local(format!("cannot set up HTTPS ({error}); {advice}")))
        })
    }

    /// A literal address never reaches a resolver, and a proxy resolves names itself, so those are checked here.
    async fn needs_guarded_client(&self, settings: &Settings, url: &Url) -> Result<bool, Error> {
        if settings.allow_private || settings.trusted.contains(&url.origin()) {
            return Ok(false);
        }
        let addresses: Vec<IpAddr> = match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.into()],
            // Where only the proxy can resolve names, it has to be the judge.
            Some(Host::Domain(name)) if self.is_proxied(url) => {
                let found = tokio::time::timeout(settings.timeout, addresses_of(name)).await;
                let found = found
                    .map_err(|_| Error::Timeout(settings.timeout))?
                    .unwrap_or_default();
                found.iter().map(|address| address.ip()).collect()
            }
            _ => return Ok(true),
        };
        match addresses.into_iter().all(is_public) {
            true => Ok(false),
            false => Err(Error::PrivateAddress(
                url.host_str().unwrap_or_default().to_owned(),
            )),
        }
    }

    /// Whether a proxy can answer in the site's place. For https it only carries encrypted bytes.
    pub fn can_proxy_answer(&self, url: &Url) -> bool {
        let is_http_proxy =
            |proxy: Intercept| matches!(proxy.uri().scheme_str(), Some("http" | "https"));
        url.scheme() == "http" && self.proxy_for(url).is_some_and(is_http_proxy)
    }

    fn is_proxied(&self, url: &Url) -> bool {
        self.proxy_for(url).is_some()
    }

    fn proxy_for(&self, url: &Url) -> Option<Intercept> {
        let origin = url.origin().ascii_serialization().parse().ok()?;
        self.proxies
            .get_or_init(Matcher::from_env)
            .intercept(&origin)
    }
}

/// The failure, if the process cannot open another handle just now.
fn shortage_of_handles() -> Option<Error> {
    local_failure(&std::io::pipe().err()?)
}

fn client_builder(settings: &Settings, guarded: bool) -> ClientBuilder {
    // Fails only if the program has chosen a provider of its own, which is as good.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds in seconds and crawls hold no secrets"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let accepted =
        HeaderMap::from_iter([(ACCEPT_ENCODING, HeaderValue::from_static("gzip, deflate"))]);
    let builder = Client::builder()
        .user_agent(&settings.user_agent)
        .default_headers(accepted)
        .redirect(reqwest::redirect::Policy::none())
        .http1_title_case_headers()
        // Browsers read such heads, so sites send them, and one unreadable robots.txt closes a whole site.
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_max_headers(doorsign_http::MAX_HEADERS)
        .pool_max_idle_per_host(if settings.crowd.is_some() {
            0
        } else {
            settings.per_host
        })
        .pool_idle_timeout(Duration::from_secs(4));
    if guarded {
        return builder.no_proxy().dns_resolver(PublicOnly);
    }
    // Ending just before the request's own deadline shows that a silent proxy was the cause, and not the site.
    builder.connect_timeout(settings.timeout - settings.timeout / 20)
}
