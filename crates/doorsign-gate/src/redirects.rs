//! Decides whether a request goes on to another URL. Pages and robots.txt differ only in the limit.

use url::Url;

use crate::{Error, Response};

/// Counts the redirects of one request.
pub(crate) struct RedirectCounter {
    limit: usize,
    followed: usize,
}

impl RedirectCounter {
    pub fn new(limit: usize) -> Self {
        Self { limit, followed: 0 }
    }

    /// The URL to ask for next, or `None` if the response is not a redirect.
    pub fn next_target(&mut self, response: &Response) -> Result<Option<Url>, Error> {
        let Some(target) = response.redirect().transpose()? else {
            return Ok(None);
        };
        if self.followed == self.limit {
            return Err(Error::TooManyRedirects(self.limit));
        }
        self.followed += 1;
        Ok(Some(target))
    }
}
