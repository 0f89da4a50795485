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
    /// The parameters' names, in which case matters.
    pub parameters: Vec<String>,
    /// Where the record holds.
    pub path: Pattern,
}

impl CleanParam {
    /// Reads `p0[&p1...] [path]`.
    pub fn parse(value: &str) -> Option<Self> {
        let mut words = value.split_whitespace();
        let parameters = words
            .next()?
            .split('&')
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        let path = Pattern::new(words.next().unwrap_or("/"), Dialect::Standard)?;
        words.next().is_none().then_some(Self { parameters, path })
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
        let (target, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        let Some((path, query)) = target.split_once('?').filter(|_| !self.0.is_empty()) else {
            return url.into();
        };
        let matters = |pair: &&str| {
            let name = pair.split_once('=').map_or(*pair, |(name, _)| name);
            !self.0.iter().any(|record| {
                record.parameters.iter().any(|listed| listed == name) && record.path.matches(path)
            })
        };
        let kept = query
            .split('&')
            .filter(matters)
            .collect::<Vec<_>>()
            .join("&");
        if kept.len() == query.len() {
            return url.into();
        }
        [
            path,
            if kept.is_empty() { "" } else { "?" },
            &kept,
            fragment,
        ]
        .concat()
        .into()
    }
}

impl FromIterator<CleanParam> for CleanParams {
    fn from_iter<I: IntoIterator<Item = CleanParam>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}
