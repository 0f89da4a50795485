//! The keys of robots.txt records and their spellings.

use super::dialect::Syntax;

/// What kind of record a line holds.
///
/// ```
/// use doorsign::{RobotsTxt, robots::Key};
/// let file = RobotsTxt::parse("dissallow: /a\nColour: blue\nhello");
/// let keys: Vec<Key> = file.records().map(|record| record.key()).collect();
/// assert_eq!(keys, [Key::Disallow, Key::Unknown, Key::Malformed]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// Names the robots that a group is for.
    UserAgent,
    /// Opens paths.
    Allow,
    /// Closes paths.
    Disallow,
    /// The address of a sitemap.
    Sitemap,
    /// Seconds between requests.
    CrawlDelay,
    /// Requests per period, perhaps within a time window.
    RequestRate,
    /// The hours in which to visit.
    VisitTime,
    /// How long to wait before fetching a page again.
    RevisitAfter,
    /// Paths to fetch but not index. Also spelled `DontIndex`.
    Noindex,
    /// IETF AI preferences.
    ContentUsage,
    /// Cloudflare's content signals.
    ContentSignal,
    /// The preferred mirror.
    Host,
    /// Query parameters that do not change the content.
    CleanParam,
    /// The address of an RSL licence.
    License,
    /// A URL that the site asks robots to visit.
    Visit,
    /// A key and a value that mean nothing to doorsign.
    Unknown,
    /// Text that is not a key and a value.
    Malformed,
}

const NAMES: [(&str, Key); 16] = [
    ("User-agent", Key::UserAgent),
    ("Disallow", Key::Disallow),
    ("Allow", Key::Allow),
    ("Sitemap", Key::Sitemap),
    ("Crawl-delay", Key::CrawlDelay),
    ("Noindex", Key::Noindex),
    ("Host", Key::Host),
    ("Clean-param", Key::CleanParam),
    ("Request-rate", Key::RequestRate),
    ("Visit-time", Key::VisitTime),
    ("Revisit-after", Key::RevisitAfter),
    ("DontIndex", Key::Noindex),
    ("Content-Usage", Key::ContentUsage),
    ("Content-Signal", Key::ContentSignal),
    ("License", Key::License),
    ("Visit", Key::Visit),
];
/// The first of `NAMES` are the ones that Google matches by prefix.
const READ_BY_GOOGLE: usize = 4;

/// Google accepts all but the first.
const MISSPELLINGS: [(&str, Key); 9] = [
    ("user_agent", Key::UserAgent),
    ("useragent", Key::UserAgent),
    ("user agent", Key::UserAgent),
    ("dissallow", Key::Disallow),
    ("dissalow", Key::Disallow),
    ("disalow", Key::Disallow),
    ("diasllow", Key::Disallow),
    ("disallaw", Key::Disallow),
    ("site-map", Key::Sitemap),
];

impl Key {
    /// The usual spelling. Empty for `Unknown` and `Malformed`.
    ///
    /// ```
    /// assert_eq!(doorsign::robots::Key::CrawlDelay.name(), "Crawl-delay");
    /// ```
    pub fn name(self) -> &'static str {
        NAMES
            .iter()
            .find(|(_, key)| *key == self)
            .map_or("", |(name, _)| name)
    }

    /// Every key that has a meaning, with its spelling.
    ///
    /// ```
    /// assert!(doorsign::robots::Key::known().any(|(name, _)| name == "DontIndex"));
    /// ```
    pub fn known() -> impl Iterator<Item = (&'static str, Key)> {
        NAMES.into_iter()
    }

    /// Whether this is Allow or Disallow.
    ///
    /// ```
    /// assert!(!doorsign::robots::Key::Noindex.is_rule());
    /// ```
    pub fn is_rule(self) -> bool {
        matches!(self, Self::Allow | Self::Disallow)
    }

    /// Whether the record binds the nearest User-agent lines above it, as Crawl-delay does.
    ///
    /// ```
    /// use doorsign::robots::Key;
    /// assert!(Key::CrawlDelay.binds_names_above() && !Key::Sitemap.binds_names_above());
    /// ```
    pub fn binds_names_above(self) -> bool {
        use Key::*;
        matches!(
            self,
            CrawlDelay
                | RequestRate
                | VisitTime
                | RevisitAfter
                | Noindex
                | ContentUsage
                | ContentSignal
        )
    }

    /// The key that `text` stands for, and whether it is misspelt.
    pub(super) fn recognise(text: &[u8], syntax: Syntax) -> (Key, bool) {
        let whole = |(name, _): &&(&str, Key)| text.eq_ignore_ascii_case(name.as_bytes());
        let prefix = |(name, _): &&(&str, Key)| {
            text.get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        };
        if let Some((_, key)) = NAMES.iter().find(whole) {
            return (*key, false);
        }
        let repaired = match syntax {
            Syntax::Repairing => MISSPELLINGS.iter().find(whole),
            Syntax::Google => NAMES[..READ_BY_GOOGLE]
                .iter()
                .chain(&MISSPELLINGS[1..])
                .find(prefix),
            Syntax::Strict => None,
        };
        repaired.map_or((Key::Unknown, false), |(_, key)| (*key, true))
    }

    /// Whether `text`, found after a blank in mid-line, starts another record.
    #[inline]
    pub(super) fn starts_record(text: &[u8]) -> bool {
        let name: &[u8] = match text
            .first_chunk()
            .map(|&[first, second]| [first | 0x20, second | 0x20])
            .as_ref()
        {
            Some(b"us") => b"user-agent",
            Some(b"al") => b"allow",
            Some(b"di") => b"disallow",
            Some(b"si") => b"sitemap",
            Some(b"cr") => b"crawl-delay",
            _ => return false,
        };
        text.split_at_checked(name.len())
            .is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(name)
                    && rest.iter().find(|byte| !matches!(byte, b' ' | b'\t')) == Some(&b':')
            })
    }
}
