//! A request through the gate.

use std::time::Duration;

use doorsign::urls::MAX_REDIRECTS;
use reqwest::header::{DATE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use url::Url;

use crate::expiry::text;
use crate::redirects::RedirectCounter;
use crate::{Error, Gate, Permit, Response};

/// A GET request that has not been sent.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request<'a> {
    gate: &'a Gate,
    url: Url,
    headers: HeaderMap,
    timeout: Duration,
    ignore_robots: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn new(gate: &'a Gate, url: Url) -> Self {
        Self {
            gate,
            url,
            headers: HeaderMap::new(),
            timeout: gate.0.settings.timeout,
            ignore_robots: false,
        }
    }

    /// Adds a header. It is not sent on to another origin.
    pub fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.append(name, value);
        self
    }

    /// Multiplies the gate's deadline, for a body that may be large.
    pub fn timeout_factor(self, factor: u32) -> Self {
        Self {
            timeout: self.timeout.saturating_mul(factor),
            ..self
        }
    }

    /// For one's own site: lifts robots.txt on this URL's origin. The gate's delay and the site's 429s still hold.
    pub fn ignore_robots(self, ignore_robots: bool) -> Self {
        Self {
            ignore_robots,
            ..self
        }
    }

    /// Makes one request. A redirect is returned, not followed.
    pub async fn send(self) -> Result<Response, Error> {
        let permit = match self.ignore_robots {
            true => self.gate.permit_without_rules(&self.url).await?,
            false => self.gate.permit(&self.url).await?,
        };
        self.gate
            .send(&self.url, permit, self.headers, self.timeout)
            .await
    }

    /// Follows up to ten redirects. Each hop is checked and paced like a request of its own.
    pub async fn follow_redirects(self) -> Result<Response, Error> {
        self.follow_redirects_noting(|_| ()).await
    }

    /// As [`follow_redirects`](Self::follow_redirects), telling `note` where each redirect leads.
    pub async fn follow_redirects_noting(
        mut self,
        mut note: impl FnMut(&Url),
    ) -> Result<Response, Error> {
        let mut redirects = RedirectCounter::new(MAX_REDIRECTS);
        loop {
            let response = self.clone().send().await?;
            let Some(target) = redirects.next_target(&response)? else {
                return Ok(response);
            };
            if target.origin() != self.url.origin() {
                (self.headers, self.ignore_robots) = (HeaderMap::new(), false);
            }
            note(&target);
            self.url = target;
        }
    }
}

impl Gate {
    pub(crate) async fn send(
        &self,
        url: &Url,
        permit: Permit,
        headers: HeaderMap,
        timeout: Duration,
    ) -> Result<Response, Error> {
        let sent = self
            .0
            .transport
            .send(&self.0.settings, url, headers, timeout)
            .await;
        match &sent {
            Ok(response) => {
                let headers = response.headers();
                permit.report_dated(
                    response.status().as_u16(),
                    text(headers, RETRY_AFTER),
                    text(headers, DATE),
                );
            }
            Err(_) => permit.report(0, None),
        }
        Ok(Response::new(sent?, timeout, permit))
    }
}
