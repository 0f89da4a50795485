//! Checks the values that all formats share, and queues entries and faults.

use std::collections::VecDeque;

use url::Url;

use super::fault::quoted;
use super::{
    ChangeFrequency, Entry, Fault, FaultKind, Format, Item, MAX_ENTRIES, MAX_URL_CHARACTERS,
    Position,
};
use crate::date::Date;
use crate::robots::MAX_URL_BYTES;

/// One window's faults beyond this are dropped, so that a hostile file cannot fill memory with them.
const MOST_QUEUED: usize = 20_000;

#[derive(Default)]
pub(super) struct Output {
    pub items: VecDeque<Item>,
    pub format: Option<Format>,
    pub base: Option<Url>,
    pub stopped: bool,
    pub entries: usize,
    /// The start of the last URL that parsed, up to its path. Nearly every URL shares it.
    good_start: String,
}

impl Output {
    pub fn new(base: Option<Url>) -> Self {
        Self {
            base,
            ..Self::default()
        }
    }

    #[cold]
    pub fn fault(&mut self, kind: FaultKind, position: Position, message: impl Into<String>) {
        self.stopped |= kind.is_fatal();
        if self.items.len() < MOST_QUEUED || kind.is_fatal() {
            self.items.push_back(Item::Fault(Fault {
                kind,
                message: message.into(),
                position,
            }));
        }
    }

    pub fn entry(&mut self, entry: Entry, is_sitemap: bool) {
        self.entries += 1;
        if self.entries == MAX_ENTRIES + 1 {
            self.fault(
                FaultKind::TooManyEntries,
                entry.position,
                "more than 50,000 entries; search engines may refuse the rest",
            );
        }
        self.items.push_back(if is_sitemap {
            Item::Sitemap(entry)
        } else {
            Item::Url(entry)
        });
    }

    pub fn finish(&mut self, failure: Option<(FaultKind, String)>, end: Position) {
        let start = Position { line: 1, column: 1 };
        match failure {
            _ if self.stopped => {}
            Some((kind, message)) => self.fault(kind, end, message),
            None if self.format.is_none() => self.fault(
                FaultKind::NotASitemap,
                start,
                "this is not a sitemap: no URL set, index, feed or list of URLs",
            ),
            None if self.entries == 0 => {
                self.fault(FaultKind::Empty, start, "the sitemap has no entries")
            }
            None => {}
        }
    }

    /// The URL as written, if it is absolute; `None` if it is unusable.
    pub fn url(&mut self, written: &str, at: Position) -> Option<String> {
        let is_plain = written
            .bytes()
            .fold(true, |plain, byte| plain & byte.is_ascii_graphic());
        if is_plain
            && written.len() <= MAX_URL_CHARACTERS
            && !self.good_start.is_empty()
            && written.starts_with(&self.good_start)
        {
            return Some(written.to_owned());
        }
        let text = written
            .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}'));
        let mut complain =
            |kind, what: &str| self.fault(kind, at, format!("{} {what}", quoted(text)));
        if text.is_empty()
            || text.len() > MAX_URL_BYTES
            || text.contains(|c: char| c.is_control() || c == '\u{FFFD}')
        {
            let what = match text.len() {
                0 => "is empty",
                1..=MAX_URL_BYTES => {
                    "holds a line end, a control character or bytes that are not UTF-8"
                }
                _ => "is longer than the limit of 16 KiB",
            };
            complain(FaultKind::BadUrl, &format!("{what}, and is dropped"));
            return None;
        }
        if text.len() < written.len() {
            complain(FaultKind::PaddedUrl, "has white space around it");
        }
        match Url::parse(text) {
            Ok(url)
                if matches!(url.scheme(), "http" | "https")
                    && text[url.scheme().len()..].starts_with("://") =>
            {
                // Parsers skip extra slashes, and take the first folder of `https:///a/b` for the host.
                let start = text
                    .match_indices('/')
                    .nth(2)
                    .map(|(slash, _)| &text[..=slash]);
                if start.is_some_and(|start| Url::parse(start).is_err()) {
                    complain(
                        FaultKind::BadUrl,
                        "has no host after its two slashes, and is dropped",
                    );
                    return None;
                }
                if text.contains(' ') {
                    complain(FaultKind::BadUrl, "holds a space, which should be %20");
                } else if text.chars().count() > MAX_URL_CHARACTERS {
                    complain(
                        FaultKind::BadUrl,
                        "is longer than the protocol's 2,048 characters",
                    );
                }
                self.good_start = start.unwrap_or_default().to_owned();
                Some(text.to_owned())
            }
            Err(url::ParseError::RelativeUrlWithoutBase)
                if !text.contains(' ') && !text.starts_with("www.") =>
            {
                let resolved = self.base.as_ref().and_then(|base| base.join(text).ok());
                if !matches!(self.format, Some(Format::Aliweb | Format::Atom)) || resolved.is_none()
                {
                    let outcome = if resolved.is_some() {
                        "was resolved against"
                    } else {
                        "cannot be resolved without"
                    };
                    self.fault(
                        FaultKind::RelativeUrl,
                        at,
                        format!(
                            "{} is relative, and {outcome} the sitemap's address",
                            quoted(text)
                        ),
                    );
                }
                resolved.map(String::from)
            }
            _ => {
                complain(
                    FaultKind::BadUrl,
                    "is not an http or https URL, and is dropped",
                );
                None
            }
        }
    }

    pub fn date(&mut self, written: &str, at: Position) -> Option<Date> {
        let date = Date::parse(written);
        match &date {
            None => self.fault(
                FaultKind::BadDate,
                at,
                format!("{} is not a date, and is dropped", quoted(written.trim())),
            ),
            Some(date)
                if date.as_str() != written.trim()
                    && !matches!(self.format, Some(Format::Rss | Format::Aliweb)) =>
            {
                let written = written.trim();
                let lacks_zone = date
                    .as_str()
                    .strip_suffix('Z')
                    .is_some_and(|rest| rest.starts_with(written));
                let problem = if lacks_zone {
                    "has a time but no zone"
                } else {
                    "is not a W3C date"
                };
                self.fault(
                    FaultKind::BadDate,
                    at,
                    format!("{} {problem}; read as {}", quoted(written), date.as_str()),
                );
            }
            Some(_) => {}
        }
        date
    }

    pub fn changefreq(&mut self, written: &str, at: Position) -> Option<ChangeFrequency> {
        let (text, frequency) = (
            written.trim_ascii(),
            ChangeFrequency::parse(written.trim_ascii()),
        );
        if frequency.is_none_or(|frequency| frequency.name() != text) {
            let choices = "always, hourly, daily, weekly, monthly, yearly or never";
            self.fault(
                FaultKind::BadValue,
                at,
                format!(
                    "changefreq {} is not {choices}, in lower case",
                    quoted(text)
                ),
            );
        }
        frequency
    }

    pub fn priority(&mut self, written: &str, at: Position) -> Option<f64> {
        let priority = written
            .trim_ascii()
            .parse()
            .ok()
            .filter(|priority| (0.0..=1.0).contains(priority));
        if priority.is_none() {
            self.fault(
                FaultKind::BadValue,
                at,
                format!(
                    "priority {} is not from 0.0 to 1.0; the default of 0.5 holds",
                    quoted(written.trim())
                ),
            );
        }
        priority
    }
}
