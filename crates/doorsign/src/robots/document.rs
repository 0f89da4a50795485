//! A whole robots.txt: every record with its position, the groups, and what belongs to the file.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use super::MAX_FILE_BYTES;
use super::dialect::Dialect;
use super::grouping::{Grouping, Place, names};
use super::key::Key;
use super::rules::Rules;
use super::scanner::{Repairs, Scanned, scan};
use super::source::{Source, mark_length};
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
    /// The text, where it is not the body itself.
    decoded: Option<Box<[u8]>>,
    records: Box<[(Scanned, Place)]>,
    dialect: Dialect,
    cut: bool,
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
        let body = &body[..body.len().min(MAX_FILE_BYTES + 1)];
        let reading = dialect.reading();
        let source = Source::new(body, reading);
        let (mut grouping, mut records) = (Grouping::default(), Vec::new());
        scan(&source.text, reading.syntax, |record| {
            records.push((record.clone(), grouping.place(record, reading)))
        });
        let decoded = (!std::ptr::eq(&*source.text, body)).then(|| source.text.into());
        Self {
            body: body.into(),
            decoded,
            records: records.into(),
            dialect,
            cut: source.cut,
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
        self.decoded.as_ref().unwrap_or(&self.body)
    }

    /// Whether the body was longer than the dialect reads.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse(vec![b'#'; 5 << 20]).is_cut());
    /// ```
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    /// Whether the body starts like a web page, as when a server answers every address with its home page.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse("\n<!DOCTYPE html><title>Shop</title>").looks_like_html());
    /// ```
    pub fn looks_like_html(&self) -> bool {
        let text = &self.text()[mark_length(self.text())..];
        matches!(text.trim_ascii_start(), [b'<', next, ..] if next.is_ascii_alphabetic() || b"!?".contains(next))
    }

    /// Whether the body has text besides comments, but not one record that robots know.
    ///
    /// ```
    /// assert!(doorsign::RobotsTxt::parse("id,url\n1,https://example.com/").is_other_text());
    /// assert!(!doorsign::RobotsTxt::parse("# no rules").is_other_text());
    /// ```
    pub fn is_other_text(&self) -> bool {
        let is_unknown = |record: Record| matches!(record.key(), Key::Unknown | Key::Malformed);
        !self.records.is_empty() && self.records().all(is_unknown)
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
        self.records_in(0..self.records.len())
    }

    fn records_in(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + ExactSizeIterator + Clone {
        self.records[range].iter().map(|(scanned, place)| Record {
            file: self,
            scanned,
            place: *place,
        })
    }

    /// The groups in order. Records before the first belong to none.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("User-agent: a\nCrawl-delay: 5\nUser-agent: b\nDisallow: /");
    /// assert_eq!(file.groups().count(), 1);
    /// ```
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        let mut starts = (0..self.records.len())
            .filter(|&at| self.records[at].1 == Place::OpensGroup)
            .peekable();
        std::iter::from_fn(move || {
            let start = starts.next()?;
            Some(Group {
                file: self,
                start,
                end: starts.peek().copied().unwrap_or(self.records.len()),
            })
        })
    }

    fn values(&self, key: Key) -> impl Iterator<Item = Cow<'_, str>> {
        let records = self.records().filter(move |record| record.key() == key);
        records
            .map(|record| record.value())
            .filter(|value| !value.is_empty())
    }

    fn distinct(&self, key: Key) -> Vec<String> {
        let mut seen = HashSet::new();
        self.values(key)
            .filter(|value| seen.insert(value.clone()))
            .map(Cow::into_owned)
            .collect()
    }

    /// The Sitemap values as written, each once. Some sites write relative ones.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("Sitemap: /a.xml\nsitemap: /a.xml").sitemaps(), ["/a.xml"]);
    /// ```
    pub fn sitemaps(&self) -> Vec<String> {
        self.distinct(Key::Sitemap)
    }

    /// The URLs that Visit lines ask robots to visit, as written.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("Visit: /new/").visits(), ["/new/"]);
    /// ```
    pub fn visits(&self) -> Vec<String> {
        self.distinct(Key::Visit)
    }

    /// The addresses of RSL licences.
    ///
    /// ```
    /// assert_eq!(doorsign::RobotsTxt::parse("License: https://example.com/l.xml").licenses().len(), 1);
    /// ```
    pub fn licenses(&self) -> Vec<String> {
        self.distinct(Key::License)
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
        let decoded = self.decoded.as_ref().map_or(0, |text| text.len());
        size_of::<Self>() + self.body.len() + decoded + size_of_val(&*self.records)
    }
}

impl fmt::Debug for RobotsTxt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.records()).finish()
    }
}

/// One record of a [`RobotsTxt`], with its position.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("# shop\nUSER-AGENT: onebot, twobot/2.0 # ours\n");
/// let record = file.records().next().unwrap();
/// assert_eq!((record.line(), &*record.name(), &*record.value()), (2, "USER-AGENT", "onebot, twobot/2.0"));
/// assert_eq!(&file.text()[record.name_span()], b"USER-AGENT");
/// assert_eq!(&file.text()[record.value_span()], record.value_bytes());
/// assert_eq!(record.span(), 7..37);
/// assert!(record.in_group() && !record.after_blank_line());
/// assert!(record.agents().eq(["onebot", "twobot/2.0"]));
/// ```
#[derive(Clone, Copy)]
pub struct Record<'a> {
    file: &'a RobotsTxt,
    scanned: &'a Scanned,
    place: Place,
}

impl<'a> Record<'a> {
    /// Whether it is a rule whose value starts with neither `/` nor `*`, and so matches nothing. An empty one is not.
    ///
    /// ```
    /// let file = doorsign::RobotsTxt::parse("Disallow: tmp\nDisallow: /tmp\nDisallow:\nHost: tmp");
    /// assert!(file.records().map(|record| record.lacks_slash()).eq([true, false, false, false]));
    /// ```
    pub fn lacks_slash(&self) -> bool {
        self.key().is_rule() && !matches!(self.value_bytes(), [] | [b'/' | b'*', ..])
    }

    /// What kind of record it is.
    pub fn key(&self) -> Key {
        self.scanned.key
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> u32 {
        self.scanned.line
    }

    /// The key as written.
    pub fn name(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(&self.file.text()[self.name_span()])
    }

    /// The value, trimmed and without its comment. For a malformed line, all its text.
    pub fn value(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.value_bytes())
    }

    /// The value's own bytes, which need not be UTF-8.
    pub fn value_bytes(&self) -> &'a [u8] {
        &self.file.text()[self.value_span()]
    }

    /// Where the key stands in [`RobotsTxt::text`].
    pub fn name_span(&self) -> Range<usize> {
        self.scanned.name.clone()
    }

    /// Where the value stands in [`RobotsTxt::text`].
    pub fn value_span(&self) -> Range<usize> {
        self.scanned.value.clone()
    }

    /// From the start of the key to the end of the value.
    pub fn span(&self) -> Range<usize> {
        self.scanned.name.start..self.scanned.value.end
    }

    /// How the record departs from the grammar.
    pub fn repairs(&self) -> Repairs {
        self.scanned.repairs
    }

    /// Whether a blank line stands between it and the record before.
    pub fn after_blank_line(&self) -> bool {
        self.scanned.after_blank_line
    }

    /// Whether it belongs to a group.
    pub fn in_group(&self) -> bool {
        self.place != Place::Outside
    }

    /// The robots that a User-agent record names, as the dialect cuts them. `*` is the default.
    pub fn agents(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let value = if self.key() == Key::UserAgent {
            self.value_bytes()
        } else {
            b""
        };
        let names = names(value, self.file.dialect.reading().syntax);
        names
            .filter(|name| !name.is_empty())
            .map(String::from_utf8_lossy)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}: {:?} {:?}",
            self.line(),
            self.key(),
            self.value()
        )
    }
}

/// A run of User-agent lines and the records that follow it.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("User-agent: a\nUser-agent: b\nCrawl-delay: 1\nDisallow: /");
/// let group = file.groups().next().unwrap();
/// assert!(group.agents().eq(["a", "b"]));
/// assert_eq!((group.records().count(), group.rules().count()), (4, 1));
/// ```
#[derive(Clone, Copy)]
pub struct Group<'a> {
    file: &'a RobotsTxt,
    start: usize,
    end: usize,
}

impl<'a> Group<'a> {
    /// All its records, User-agent lines first.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        self.file
            .records_in(self.start..self.end)
            .filter(Record::in_group)
    }

    /// The robots that it names. `*` is the default.
    pub fn agents(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.records().flat_map(|record| record.agents())
    }

    /// Its Allow and Disallow records.
    pub fn rules(&self) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        self.records().filter(|record| record.key().is_rule())
    }
}

impl fmt::Debug for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.records()).finish()
    }
}
