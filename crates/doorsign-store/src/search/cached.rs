//! Shows a page's stored text, unless the page forbids that.

use doorsign::date::Timestamp;
use doorsign::urls::{parse_url, without_fragment};
use serde::Serialize;

use super::{SearchError, SearchIndex};

/// A page's stored text. JSON and CSV are made from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CachedPage {
    /// The URL as it was asked for.
    pub url: String,
    /// The text.
    pub text: String,
}

impl SearchIndex {
    /// A page's stored text. The error says why it cannot be shown.
    pub fn cached(&self, url: &str) -> Result<CachedPage, SearchError> {
        let stored_url = match parse_url(url) {
            Ok(parsed) => without_fragment(parsed).into(),
            Err(_) => url.to_owned(),
        };
        let mut statement = self.database.connection.prepare(
            "SELECT may_archive, max_snippet, unavailable_after, content
             FROM urls JOIN pages USING (id) LEFT JOIN texts ON page = id
             WHERE url = ?",
        )?;
        let mut rows = statement.query([stored_url])?;
        let row = rows.next()?.ok_or(SearchError::NotStored)?;
        let may_archive: bool = row.get("may_archive")?;
        let max_snippet: Option<u32> = row.get("max_snippet")?;
        let unavailable_after: Option<i64> = row.get("unavailable_after")?;
        let content: Option<String> = row.get("content")?;

        if !may_archive {
            return Err(SearchError::Noarchive);
        }
        if max_snippet == Some(0) {
            return Err(SearchError::Nosnippet);
        }
        if unavailable_after.is_some_and(|moment| moment < Timestamp::now().as_second()) {
            return Err(SearchError::Expired);
        }
        Ok(CachedPage {
            url: url.to_owned(),
            text: content.ok_or(SearchError::NoText)?,
        })
    }
}
