//! A whole robots.txt: every record with its position, the groups, and what belongs to the file.

mod group;
mod record;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

pub use self::group::Group;
pub use self::record::Record;
use super::MAX_FILE_BYTES;
use super::dialect::Dialect;
use super::file_text::{FileText, byte_order_mark_length};
use super::grouping::{Grouping, Place};
use super::key::Key;
use super::rules::Rules;
use super::scanner::{ScannedRecord, scan};
use crate::Agent;
use crate::records::{CleanParam, CleanParams, is_host};

/// A whole robots.txt, for tools and for questions about many robots.
///
/// ```
/// use doorsign::{Agent, RobotsTxt};
/// let file = RobotsTxt::parse("User-agent: a\nDisallow: /\n\nSitemap: https://example.com/map.xml\n");
/// assert_eq!(file.sitemaps(), ["https://example.com/map.xml"]);
/// assert!(!file.rules(&Agent::new("a")).allows("/"));
/// assert!(file.rules(&Agent::new("b")).allows("/"));
/// ```
#[derive(Clone)]
pub struct RobotsTxt {
    body: Box<[u8]>,
    /// The text that was read, if it differs from the body because it was cut short or was UTF-16.
    altered_text: Option<Box<[u8]>>,
    records: Box<[PlacedRecord]>,
    dialect: Dialect,
    is_cut: bool,
}

/// A record with its place among the groups.
#[derive(Clone)]
struct PlacedRecord {
    scanned: ScannedRecord,
    place: Place,
}

impl PlacedRecord {
    fn opens_group(&self) -> bool {
        self.place == Place::OpensGroup
    }
}

impl RobotsTxt {
    /// Reads any bytes in the `standard` dialect.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse(b"# nothing\n").records().count(), 0);
    /// ```
    pub fn parse(body: impl AsRef<[u8]>) -> Self {
        Self::parse_as(body, Dialect::Standard)
    }

    /// Reads any bytes, dividing them into records and groups as `dialect` does.
    ///
    /// ```
    /// use doorsign::{Dialect, RobotsTxt};
    /// let line = "User-agent: * Disallow: /a";
    /// assert_eq!(RobotsTxt::parse(line).records().count(), 2);
    /// assert_eq!(RobotsTxt::parse_as(line, Dialect::Google).records().count(), 1);
    /// ```
    pub fn parse_as(body: impl AsRef<[u8]>, dialect: Dialect) -> Self {
        let body = body.as_ref();
        // One byte past the limit is kept, so that `rules` can still tell that the file was cut.
        let body = &body[..body.len().min(MAX_FILE_BYTES + 1)];
        let spec = dialect.spec();
        let file = FileText::new(body, spec);

        let mut grouping = Grouping::default();
        let mut records = Vec::new();
        scan(&file.text, spec.syntax, |record| {
            records.push(PlacedRecord {
                scanned: record.clone(),
                place: grouping.place(record, spec),
            });
        });

        let text_is_whole_body = std::ptr::eq(&*file.text, body);
        let altered_text = if text_is_whole_body {
            None
        } else {
            Some(file.text.into())
        };
        Self {
            body: body.into(),
            altered_text,
            records: records.into(),
            dialect,
            is_cut: file.is_cut,
        }
    }

    /// What binds one robot, read in that robot's own dialect.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("User-agent: *\nDisallow: /");
    /// assert!(file.rules(&doorsign::Agent::new("AdsBot-Google")).allows("/"));
    /// ```
    pub fn rules(&self, agent: &Agent) -> Rules {
        Rules::parse(&self.body, agent)
    }

    /// The bytes that were parsed, up to one past [`MAX_FILE_BYTES`].
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("a: b").body(), b"a: b");
    /// ```
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// The text that positions refer to: the body within the size limit, and in UTF-8 if it was UTF-16.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse(b"\xff\xfea\0").text(), b"a");
    /// ```
    pub fn text(&self) -> &[u8] {
        self.altered_text.as_ref().unwrap_or(&self.body)
    }

    /// Whether the body was longer than the dialect reads.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse(vec![b'#'; 5 << 20]).is_cut());
    /// ```
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Whether the body starts like a web page, as when a server answers every address with its home page.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse("\n<!DOCTYPE html><title>Shop</title>").looks_like_html());
    /// ```
    pub fn looks_like_html(&self) -> bool {
        let text = self.text();
        let content = text[byte_order_mark_length(text)..].trim_ascii_start();
        match content {
            [b'<', b'!' | b'?', ..] => true,
            [b'<', next, ..] => next.is_ascii_alphabetic(),
            _ => false,
        }
    }

    /// Whether the body has text besides comments, but not one record that robots know.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse("id,url\n1,https://example.com/").is_other_text());
    /// assert!(!doorsign::RobotsTxt::parse("# no rules").is_other_text());
    /// ```
    pub fn is_other_text(&self) -> bool {
        let mut keys = self.records().map(|record| record.key());
        !self.records.is_empty() && keys.all(|key| matches!(key, Key::Unknown | Key::Malformed))
    }

    /// Every record in order, unknown and malformed ones too.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("Colour: blue");
    /// assert_eq!(file.records().next().unwrap().value(), "blue");
    /// ```
    pub fn records(
        &self,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + ExactSizeIterator + Clone {
        self.records.iter().map(|placed| Record::new(self, placed))
    }

    /// The groups in order. Records before the first belong to none.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("User-agent: a\nCrawl-delay: 5\nUser-agent: b\nDisallow: /");
    /// assert_eq!(file.groups().count(), 1);
    /// ```
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        self.records
            .chunk_by(|_, next| !next.opens_group())
            .filter(|records| records[0].opens_group())
            .map(|records| Group::new(self, records))
    }

    /// The values of all records with this key, except empty ones.
    fn values(&self, key: Key) -> impl Iterator<Item = Cow<'_, str>> {
        self.records()
            .filter(move |record| record.key() == key)
            .map(|record| record.value())
            .filter(|value| !value.is_empty())
    }

    fn distinct_values(&self, key: Key) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut distinct = Vec::new();
        for value in self.values(key) {
            if seen.insert(value.clone()) {
                distinct.push(value.into_owned());
            }
        }
        distinct
    }

    /// The Sitemap values as written, each once. Some sites write relative ones.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("Sitemap: /a.xml\nsitemap: /a.xml").sitemaps(), ["/a.xml"]);
    /// ```
    pub fn sitemaps(&self) -> Vec<String> {
        self.distinct_values(Key::Sitemap)
    }

    /// The URLs that Visit lines ask robots to visit, as written.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("Visit: /new/").visits(), ["/new/"]);
    /// ```
    pub fn visits(&self) -> Vec<String> {
        self.distinct_values(Key::Visit)
    }

    /// The addresses of RSL licences.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("License: https://example.com/l.xml").licenses().len(), 1);
    /// ```
    pub fn licenses(&self) -> Vec<String> {
        self.distinct_values(Key::License)
    }

    /// The preferred mirror: the first well-formed Host value.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("Host: 192.0.2.1\nHost: www.example.com");
    /// assert_eq!(file.host().as_deref(), Some("www.example.com"));
    /// ```
    pub fn host(&self) -> Option<String> {
        self.values(Key::Host)
            .find(|value| is_host(value))
            .map(Cow::into_owned)
    }

    /// The well-formed Clean-param records.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("Clean-param: ref /books/");
    /// assert_eq!(file.clean_params().apply("/books/?ref=mail&id=7"), "/books/?id=7");
    /// ```
    pub fn clean_params(&self) -> CleanParams {
        self.values(Key::CleanParam)
            .filter_map(|value| CleanParam::parse(&value))
            .collect()
    }

    /// About how much memory the value takes.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse([b'#'; 1000]).memory_bytes() > 1000);
    /// ```
    pub fn memory_bytes(&self) -> usize {
        let text_bytes = self.altered_text.as_ref().map_or(0, |text| text.len());
        size_of::<Self>() + self.body.len() + text_bytes + size_of_val(&*self.records)
    }
}

impl fmt::Debug for RobotsTxt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.records()).finish()
    }
}
