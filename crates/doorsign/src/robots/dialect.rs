//! The four readings of robots.txt, as tables that the scanner and the matcher consult.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Misspelt keys, missing colons, run-together lines, lists of names and paths, UTF-16.
    Repairing,
    /// Keys by prefix, missing colons, a line buffer of fixed size.
    Google,
    /// `key: value` and nothing else.
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escapes {
    /// Decode the unreserved, encode the unsafe, drop dot segments.
    Normalise,
    /// Encode what is not ASCII; decode nothing.
    EncodeOnly,
    /// Decode everything but `%2F`.
    DecodeAll,
}

#[derive(Debug)]
pub(crate) struct Reading {
    pub syntax: Syntax,
    pub escapes: Escapes,
    pub file_bytes: usize,
    /// `*` and a final `$` are special, and the longest match wins. Otherwise the first prefix does.
    pub wildcards: bool,
    /// A blank line ends a group, and a robot obeys one group only.
    pub blank_line_ends_group: bool,
    pub knows_allow: bool,
    pub any_record_ends_names: bool,
    pub exempts_robots_txt: bool,
    pub index_page_opens_folder: bool,
}

const STANDARD: Reading = Reading {
    syntax: Syntax::Repairing,
    escapes: Escapes::Normalise,
    file_bytes: MAX_FILE_BYTES,
    wildcards: true,
    blank_line_ends_group: false,
    knows_allow: true,
    any_record_ends_names: false,
    exempts_robots_txt: true,
    index_page_opens_folder: false,
};
const GOOGLE: Reading = Reading {
    syntax: Syntax::Google,
    escapes: Escapes::EncodeOnly,
    file_bytes: GOOGLE_FILE_BYTES,
    exempts_robots_txt: false,
    index_page_opens_folder: true,
    ..STANDARD
};
const DRAFT_1996: Reading = Reading {
    syntax: Syntax::Strict,
    escapes: Escapes::DecodeAll,
    wildcards: false,
    blank_line_ends_group: true,
    any_record_ends_names: true,
    ..STANDARD
};
const ORIGINAL_1994: Reading = Reading {
    knows_allow: false,
    any_record_ends_names: false,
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
            // A proxy's demand for credentials, a time-out and a rate limit say nothing of whether there is a file.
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
        !self.reading().wildcards
    }

    /// Whether `/robots.txt` is allowed whatever the rules say.
    ///
    /// ```
    /// assert!(!doorsign::Dialect::Google.exempts_robots_txt());
    /// ```
    pub fn exempts_robots_txt(self) -> bool {
        self.reading().exempts_robots_txt
    }

    #[inline]
    pub(crate) fn reading(self) -> &'static Reading {
        static READINGS: [Reading; 4] = [STANDARD, GOOGLE, DRAFT_1996, ORIGINAL_1994];
        &READINGS[self as usize]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownDialect(String);

impl fmt::Display for UnknownDialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?} is not a dialect; use standard, google, 1996 or 1994",
            self.0
        )
    }
}

impl std::error::Error for UnknownDialect {}

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let found = Self::ALL
            .into_iter()
            .find(|dialect| dialect.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownDialect(name.to_owned()))
    }
}
