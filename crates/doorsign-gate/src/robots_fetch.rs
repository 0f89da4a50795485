//! Asks an origin for its robots.txt.

use std::time::SystemTime;

use doorsign::RobotsOutcome;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign::urls::{MAX_ROBOTS_REDIRECTS, robots_txt_url, without_credentials, without_fragment};
use doorsign_http::{Coding, decode_bytes};
use reqwest::header::{HeaderMap, HeaderValue};
use url::Url;

use crate::body::decoding_error;
use crate::failure::possible_proxy_refusal;
use crate::redirects::RedirectCounter;
use crate::robots::{Exchange, Robots};
use crate::{Error, Gate};

impl Gate {
    pub(crate) async fn fetch_robots(&self, of: &Url) -> Robots {
        self.robots_at(&robots_txt_url(of)).await
    }

    /// Fetches the file at any address as if it were a robots.txt, such as a draft. It is not cached.
    pub async fn robots_at(&self, of: &Url) -> Robots {
        // Robots come without credentials, so that is the file that counts.
        let url = without_credentials(without_fragment(of.clone()));
        let mut exchanges = Vec::new();
        let mut robots = match self.follow_robots(url.clone(), &mut exchanges).await {
            Ok((status, body)) => Robots::answered(url, status, &body, self.agent()),
            Err(error) => {
                let outcome = match error {
                    Error::PrivateAddress(_) if exchanges.is_empty() => {
                        RobotsOutcome::PrivateAddress
                    }
                    Error::TooManyRedirects(_) => RobotsOutcome::TooManyRedirects,
                    _ => RobotsOutcome::NoAnswer,
                };
                Robots::new(url, outcome, Err(error), self.agent())
            }
        };
        robots.exchanges = exchanges;
        self.0
            .pacer
            .host(of)
            .remember_pace(robots.rules.robots_txt().records());
        robots
    }

    async fn follow_robots(
        &self,
        mut url: Url,
        exchanges: &mut Vec<Exchange>,
    ) -> Result<(u16, Vec<u8>), Error> {
        let settings = &self.0.settings;
        let mut redirects = RedirectCounter::new(MAX_ROBOTS_REDIRECTS);
        loop {
            let permit = self.0.pacer.host(&url).permit(&url, settings, None).await?;
            let _places = match &self.0.crowd {
                Some(crowd) => crowd.enter(&url, settings.timeout).await,
                None => Vec::new(),
            };
            let response = self
                .send(&url, permit, HeaderMap::new(), settings.timeout)
                .await?;
            let (status, headers) = (response.status(), owned(response.headers()));
            // Taken for the site's answer, a proxy's 403 would mean that there are no rules.
            if let Some(doubt) = possible_proxy_refusal(status, &headers)
                && self.0.transport.can_proxy_answer(&url)
            {
                return Err(doubt);
            }
            exchanges.push(Exchange {
                url,
                time: SystemTime::now(),
                status,
                headers,
            });
            match redirects.next_target(&response)? {
                Some(target) => url = target,
                // One byte more than the limit lets the parser see that the file was cut.
                None if (200..300).contains(&status) => {
                    let body = response.body(MAX_FILE_BYTES + 1).await?;
                    return Ok((status, uncompressed(body.bytes)?));
                }
                None => return Ok((status, Vec::new())),
            }
        }
    }
}

/// Undoes a compression that no header named. Left as it is, the body would read as having no rules.
fn uncompressed(body: Vec<u8>) -> Result<Vec<u8>, Error> {
    match Coding::of_body(&body) {
        Some(coding) => decode_bytes(&[coding], &body, MAX_FILE_BYTES + 1).map_err(decoding_error),
        None => Ok(body),
    }
}

/// Header values are slices of the connection's read buffer, which a cached copy must not keep alive.
fn owned(headers: &HeaderMap) -> HeaderMap {
    let copy = |value: &HeaderValue| HeaderValue::from_bytes(value.as_bytes()).ok();
    headers
        .iter()
        .filter_map(|(name, value)| Some((name.clone(), copy(value)?)))
        .collect()
}
