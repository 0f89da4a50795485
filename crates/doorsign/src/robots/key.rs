//! The keys of robots.txt records and their spellings.

use super::dialect::Syntax;
use super::scanner::is_blank;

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

/// The usual spelling of a key comes before any other, and the commonest keys come first.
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

/// The misspellings that `standard` accepts.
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

/// Google accepts any key that starts with one of these, such as `Disallowed`.
const GOOGLE_PREFIXES: [(&str, Key); 12] = [
    ("user-agent", Key::UserAgent),
    ("useragent", Key::UserAgent),
    ("user agent", Key::UserAgent),
    ("allow", Key::Allow),
    ("disallow", Key::Disallow),
    ("dissallow", Key::Disallow),
    ("dissalow", Key::Disallow),
    ("disalow", Key::Disallow),
    ("diasllow", Key::Disallow),
    ("disallaw", Key::Disallow),
    ("sitemap", Key::Sitemap),
    ("site-map", Key::Sitemap),
];

impl Key {
    /// The usual spelling. It is empty for `Unknown` and `Malformed`.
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
        matches!(
            self,
            Self::CrawlDelay
                | Self::RequestRate
                | Self::VisitTime
                | Self::RevisitAfter
                | Self::Noindex
                | Self::ContentUsage
                | Self::ContentSignal
        )
    }

    /// The key that is spelled this way, in any case.
    pub(super) fn from_name(text: &[u8]) -> Option<Self> {
        look_up(&NAMES, |name| text.eq_ignore_ascii_case(name))
    }

    /// The key that a dialect takes a wrong spelling for.
    pub(super) fn from_misspelling(text: &[u8], syntax: Syntax) -> Option<Self> {
        match syntax {
            Syntax::Repairing => look_up(&MISSPELLINGS, |name| text.eq_ignore_ascii_case(name)),
            Syntax::Google => look_up(&GOOGLE_PREFIXES, |name| {
                strip_prefix_in_any_case(text, name).is_some()
            }),
            Syntax::Strict => None,
        }
    }

    /// Whether a text that follows a blank in mid-line starts another record.
    #[inline]
    pub(super) fn starts_record(text: &[u8]) -> bool {
        let [first, second, ..] = *text else {
            return false;
        };
        // Two letters are enough to pick the only key that could follow. Setting this bit puts
        // them in lower case.
        let name: &[u8] = match &[first | 0x20, second | 0x20] {
            b"us" => b"user-agent",
            b"al" => b"allow",
            b"di" => b"disallow",
            b"si" => b"sitemap",
            b"cr" => b"crawl-delay",
            _ => return false,
        };
        let Some(after_name) = strip_prefix_in_any_case(text, name) else {
            return false;
        };
        let after_blanks = after_name.iter().find(|&&byte| !is_blank(byte));
        after_blanks == Some(&b':')
    }
}

#[inline(always)]
fn look_up(spellings: &[(&str, Key)], is_match: impl Fn(&[u8]) -> bool) -> Option<Key> {
    let (_, key) = spellings
        .iter()
        .find(|(name, _)| is_match(name.as_bytes()))?;
    Some(*key)
}

#[inline]
fn strip_prefix_in_any_case<'a>(text: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
