//! Yandex's Clean-param record.

use std::borrow::Cow;

use crate::Dialect;
use crate::robots::Pattern;

/// Query parameters that do not change the content under a path.
///
/// ```
/// let record = doorsign::records::CleanParam::parse("ref&sid /forum/*.php").unwrap();
/// assert_eq!(record.parameters, ["ref", "sid"]);
/// assert!(record.path.matches("/forum/topic.php"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CleanParam {
    /// The parameters' names, which are case-sensitive.
    pub parameters: Vec<String>,
    /// The paths that the record applies to.
    pub path: Pattern,
}

impl CleanParam {
    /// Reads `name[&name...] [path]`. With no path, the record applies to the whole site.
    pub fn parse(value: &str) -> Option<Self> {
        let mut words = value.split_whitespace();
        let names = words.next()?;
        let path = words.next().unwrap_or("/");
        if words.next().is_some() {
            return None;
        }
        let parameters = names
            .split('&')
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        Some(Self {
            parameters,
            path: Pattern::new(path, Dialect::Standard)?,
        })
    }

    fn removes(&self, parameter: &str, url: &str) -> bool {
        self.parameters.iter().any(|listed| listed == parameter) && self.path.matches(url)
    }
}

/// All the Clean-param records of a file.
///
/// ```
/// let clean = doorsign::RobotsTxt::parse("Clean-param: utm_source&ref").clean_params();
/// assert_eq!(clean.records().len(), 1);
/// assert_eq!(clean.apply("https://example.com/a?ref=x#top"), "https://example.com/a#top");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CleanParams(Vec<CleanParam>);

impl CleanParams {
    /// The records in the file's order.
    pub fn records(&self) -> &[CleanParam] {
        &self.0
    }

    /// The URL without the parameters that the records name for its path.
    pub fn apply<'a>(&self, url: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() {
            return Cow::Borrowed(url);
        }
        // The text is cut rather than parsed, because it may be a bare path and because all that
        // is not removed must keep its spelling.
        let fragment_start = url.find('#').unwrap_or(url.len());
        let (before_fragment, fragment) = url.split_at(fragment_start);
        let Some((before_query, query)) = before_fragment.split_once('?') else {
            return Cow::Borrowed(url);
        };

        let kept_pairs: Vec<&str> = query
            .split('&')
            .filter(|pair| !self.removes(pair, before_query))
            .collect();
        let kept_query = kept_pairs.join("&");
        if kept_query.len() == query.len() {
            return Cow::Borrowed(url);
        }
        let separator = if kept_query.is_empty() { "" } else { "?" };
        Cow::Owned([before_query, separator, &kept_query, fragment].concat())
    }

    /// Whether any record removes a `name=value` pair from the query of a URL.
    fn removes(&self, pair: &str, url: &str) -> bool {
        let name = pair.split_once('=').map_or(pair, |(name, _value)| name);
        self.0.iter().any(|record| record.removes(name, url))
    }
}

impl FromIterator<CleanParam> for CleanParams {
    fn from_iter<I: IntoIterator<Item = CleanParam>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}
