//! Keeps secrets out of log events.

use doorsign::urls::origin;
use url::Url;

/// The URL's origin and path. The user name, the password and the query can all hold credentials.
pub(crate) fn redacted(url: &Url) -> String {
    origin(url) + url.path()
}
