//! The four dialects of robots.txt. Their differences are data that the scanner and the matcher consult.

use std::fmt;
use std::str::FromStr;

use super::{GOOGLE_FILE_BYTES, MAX_FILE_BYTES, Reason};

/// A way of reading robots.txt.
///
/// ```
/// use doorsign::{Agent, Dialect, Rules};
/// let body = "User-agent: *\nDisallow: /docs\nAllow: /docs/public\n";
/// let allows = |dialect| Rules::parse(body, &Agent::new("a").with_dialect(dialect)).allows("/docs/public");
/// assert!(allows(Dialect::Standard)); // the longest match wins
/// assert!(!allows("1996".parse().unwrap())); // the first match wins
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(into = "&str"))]
pub enum Dialect {
    /// RFC 9309, with repairs for lines that break its grammar.
    #[default]
    Standard,
    /// Google's open-source matcher, quirk for quirk.
    Google,
    /// Koster's 1996 draft: first record, first matching line, no wildcards.
    Draft1996,
    /// The 1994 original: Disallow only, literal prefixes.
    Original1994,
}

/// What an HTTP status for /robots.txt means for the site.
///
/// ```
/// use doorsign::{Dialect, robots::Access};
/// assert_eq!(Dialect::Standard.access(403), Access::Open);
/// assert_eq!(Dialect::Draft1996.access(403), Access::Closed);
/// assert_eq!(Dialect::Standard.access(429), Access::Unreachable);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The body holds the rules.
    Obey,
    /// There are no rules.
    Open,
    /// The site is closed to robots.
    Closed,
    /// Nothing is known, so nothing may be fetched for now.
    Unreachable,
}

impl Access {
    /// What decides every URL of the site, unless the body does.
    ///
    /// ```
    /// assert_eq!(doorsign::robots::Access::Open.reason(), Some(doorsign::Reason::NoRobotsTxt));
    /// ```
    pub fn reason(self) -> Option<Reason> {
        match self {
            Self::Obey => None,
            Self::Open => Some(Reason::NoRobotsTxt),
            Self::Closed => Some(Reason::SiteClosed),
            Self::Unreachable => Some(Reason::Unreachable),
        }
    }
}

/// How a dialect reads a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    /// It accepts misspelt keys, missing colons, run-together lines, lists of names and paths, and UTF-16.
    Repairing,
    /// It matches keys by prefix, accepts missing colons, and cuts long lines short.
    Google,
    /// It accepts `key: value` and nothing else.
    Strict,
}

/// How a dialect rewrites patterns and URLs before it compares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escapes {
    /// It decodes unreserved characters, escapes those that a URL may not hold, and resolves dot segments.
    Normalise,
    /// It escapes what is not ASCII, and decodes nothing.
    EncodeOnly,
    /// It decodes every escape but `%2F`.
    DecodeAll,
}

/// Everything in which the dialects read a file differently.
#[derive(Debug)]
pub(super) struct DialectSpec {
    pub syntax: Syntax,
    pub escapes: Escapes,
    pub max_file_bytes: usize,
    /// `*` and a final `$` are special in a pattern.
    pub has_wildcards: bool,
    /// The longest matching rule decides. Otherwise the first one does.
    pub longest_match_wins: bool,
    /// A robot obeys all the groups that have its name. Otherwise it obeys only the first.
    pub merges_groups: bool,
    pub blank_line_ends_group: bool,
    /// Allow is a rule. Otherwise such a line is skipped.
    pub knows_allow: bool,
    /// Any record closes a group's list of names. Otherwise only a rule does.
    pub any_record_closes_names: bool,
    /// `/robots.txt` is allowed whatever the rules say.
    pub exempts_robots_txt: bool,
    /// `Allow: /docs/index.html` also allows `/docs/`.
    pub index_page_opens_folder: bool,
}

const STANDARD: DialectSpec = DialectSpec {
    syntax: Syntax::Repairing,
    escapes: Escapes::Normalise,
    max_file_bytes: MAX_FILE_BYTES,
    has_wildcards: true,
    longest_match_wins: true,
    merges_groups: true,
    blank_line_ends_group: false,
    knows_allow: true,
    any_record_closes_names: false,
    exempts_robots_txt: true,
    index_page_opens_folder: false,
};

const GOOGLE: DialectSpec = DialectSpec {
    syntax: Syntax::Google,
    escapes: Escapes::EncodeOnly,
    max_file_bytes: GOOGLE_FILE_BYTES,
    exempts_robots_txt: false,
    index_page_opens_folder: true,
    ..STANDARD
};

const DRAFT_1996: DialectSpec = DialectSpec {
    syntax: Syntax::Strict,
    escapes: Escapes::DecodeAll,
    has_wildcards: false,
    longest_match_wins: false,
    merges_groups: false,
    blank_line_ends_group: true,
    any_record_closes_names: true,
    ..STANDARD
};

const ORIGINAL_1994: DialectSpec = DialectSpec {
    knows_allow: false,
    any_record_closes_names: false,
    ..DRAFT_1996
};

impl Dialect {
    /// Every dialect, newest first.
    pub const ALL: [Self; 4] = [
        Self::Standard,
        Self::Google,
        Self::Draft1996,
        Self::Original1994,
    ];

    /// The name that `--dialect` takes.
    ///
    /// ```
    /// assert_eq!(doorsign::Dialect::Draft1996.name(), "1996");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Google => "google",
            Self::Draft1996 => "1996",
            Self::Original1994 => "1994",
        }
    }

    /// What the last status of a robots.txt request means, once redirects have been followed.
    ///
    /// ```
    /// assert_eq!(doorsign::Dialect::Standard.access(404), doorsign::robots::Access::Open);
    /// ```
    pub fn access(self, status: u16) -> Access {
        match status {
            200..=299 => Access::Obey,
            401 | 403 if self == Self::Draft1996 => Access::Closed,
            // A proxy's demand for credentials, a time-out and a rate limit do not say whether
            // the site has a file.
            407 | 408 | 429 => Access::Unreachable,
            400..=499 => Access::Open,
            _ => Access::Unreachable,
        }
    }

    /// Whether the first matching rule decides, rather than the longest.
    ///
    /// ```
    /// assert!(doorsign::Dialect::Draft1996.first_match_wins());
    /// ```
    pub fn first_match_wins(self) -> bool {
        !self.spec().longest_match_wins
    }

    /// Whether `/robots.txt` is allowed whatever the rules say.
    ///
    /// ```
    /// assert!(!doorsign::Dialect::Google.exempts_robots_txt());
    /// ```
    pub fn exempts_robots_txt(self) -> bool {
        self.spec().exempts_robots_txt
    }

    #[inline]
    pub(super) fn spec(self) -> &'static DialectSpec {
        // The order is that of the variants.
        static SPECS: [DialectSpec; 4] = [STANDARD, GOOGLE, DRAFT_1996, ORIGINAL_1994];
        &SPECS[self as usize]
    }
}

impl From<Dialect> for &'static str {
    fn from(dialect: Dialect) -> Self {
        dialect.name()
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text names no [`Dialect`].
///
/// ```
/// assert!("bing".parse::<doorsign::Dialect>().unwrap_err().to_string().contains("standard, google"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a dialect; use standard, google, 1996 or 1994")]
pub struct UnknownDialect(String);

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let found = Self::ALL
            .into_iter()
            .find(|dialect| dialect.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownDialect(name.to_owned()))
    }
}
