//! Counts the redirects of one request.

use url::Url;

use crate::{Error, Response};

pub(crate) struct RedirectCounter {
    limit: usize,
    followed: usize,
}

impl RedirectCounter {
    pub fn new(limit: usize) -> Self {
        Self { limit, followed: 0 }
    }

    /// The URL to ask for next, or `None` if the response is the last.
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
