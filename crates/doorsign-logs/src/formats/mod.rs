//! Parses one line of a log, in any of the known formats.

mod combined;
mod error_log;
mod json;
mod w3c;

use std::borrow::Cow;

use doorsign::date::Date;

pub(crate) use w3c::W3cFields;

const MAX_LINE_BYTES: usize = 64 << 10;
const EXCERPT_CHARACTERS: usize = 200;

/// What a line says about a request. What it does not say is empty or zero.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Request<'a> {
    /// The time in seconds since 1970.
    pub time: i64,
    /// The client's address.
    pub address: Cow<'a, str>,
    /// The site that was asked, perhaps with a port.
    pub host: Cow<'a, str>,
    /// What was asked for, which is usually a path with its query.
    pub target: Cow<'a, str>,
    /// The User-Agent header.
    pub agent: Cow<'a, str>,
    pub status: u16,
    /// The size of the response.
    pub bytes: u64,
}

impl Request<'_> {
    /// Servers log a missing header as a dash.
    pub fn has_agent(&self) -> bool {
        !matches!(&*self.agent, "" | "-")
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Line<'a> {
    Request(Request<'a>),
    /// The line is in a known format, but is about something other than a request.
    Message,
    BlankOrComment,
    /// The line is in no known format.
    Bad,
}

/// Parses lines in their order in the file. Each line may be in a different format.
#[derive(Default)]
pub(crate) struct Parser {
    /// The latest `#Fields:` declaration, without which W3C lines cannot be parsed.
    pub w3c_fields: Option<W3cFields>,
    times: combined::TimeParser,
}

impl Parser {
    /// `line` must be trimmed.
    pub fn parse<'a>(&mut self, line: &'a str) -> Line<'a> {
        if line.len() > MAX_LINE_BYTES {
            return Line::Bad;
        }
        match line.as_bytes().first() {
            None => return Line::BlankOrComment,
            Some(b'#') => {
                if let Some(fields) = W3cFields::parse(line) {
                    self.w3c_fields = Some(fields);
                }
                return Line::BlankOrComment;
            }
            Some(b'{') => return json::parse(line),
            Some(_) => {}
        }
        if let Some(fields) = &self.w3c_fields
            && let Some(request) = fields.parse_request(line)
        {
            return Line::Request(request);
        }
        match combined::parse(line, &mut self.times) {
            Some(request) => Line::Request(request),
            None => error_log::parse(line),
        }
    }
}

/// What a message shows of a bad line.
pub(crate) fn excerpt(line: &str) -> String {
    if line.len() > MAX_LINE_BYTES {
        "(longer than the limit of 64 KiB)".to_owned()
    } else {
        line.chars().take(EXCERPT_CHARACTERS).collect()
    }
}

/// Parses a date in any usual form, to seconds since 1970.
fn parse_date(text: &str) -> Option<i64> {
    Some(Date::parse(text)?.timestamp().as_second())
}

#[cfg(test)]
mod tests;
