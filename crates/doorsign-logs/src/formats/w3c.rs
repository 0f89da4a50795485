//! The W3C extended format, as IIS and CloudFront write it. A `#Fields:` line declares the columns of the lines below.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{Request, parse_date};

const DECLARATION: &str = "#Fields:";

/// The column of each field that is needed, if the log has that field.
#[derive(Clone, Copy)]
pub(crate) struct W3cFields {
    date: Option<usize>,
    time: Option<usize>,
    address: Option<usize>,
    host: Option<usize>,
    path: Option<usize>,
    query: Option<usize>,
    agent: Option<usize>,
    status: Option<usize>,
    bytes: Option<usize>,
}

impl W3cFields {
    /// Returns `None` unless the line is a declaration.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let names = line.strip_prefix(DECLARATION)?;
        Some(Self {
            date: column_of(names, "date"),
            time: column_of(names, "time"),
            address: column_of(names, "c-ip"),
            host: column_of(names, "x-host-header").or(column_of(names, "cs-host")),
            path: column_of(names, "cs-uri-stem").or(column_of(names, "cs-uri")),
            query: column_of(names, "cs-uri-query"),
            agent: column_of(names, "cs(User-Agent)"),
            status: column_of(names, "sc-status"),
            bytes: column_of(names, "sc-bytes"),
        })
    }

    /// Finds the last declaration in a block without parsing its other lines.
    pub fn last_declared_in(block: &[u8]) -> Option<Self> {
        let start = memchr::memmem::find_iter(block, DECLARATION)
            .filter(|&position| position == 0 || block[position - 1] <= b'\r')
            .last()?;
        let line = block[start..]
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .next()?;
        Self::parse(&String::from_utf8_lossy(line))
    }

    /// Returns `None` if the line does not fit the declaration.
    pub(super) fn parse_request<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        let server = Server::of(line);
        let values: Vec<&str> = line.split(server.separator()).collect();

        let date = value_in(&values, self.date);
        let clock = value_in(&values, self.time);
        let time = parse_date(&[date, "T", clock, "Z"].concat())?;
        let status = match self.status {
            Some(_) => value_in(&values, self.status).parse().ok()?,
            None => 0,
        };
        let path = value_in(&values, self.path);
        let target = match value_in(&values, self.query) {
            "" => Cow::Borrowed(path),
            query => Cow::Owned([path, "?", query].concat()),
        };
        Some(Request {
            time,
            address: value_in(&values, self.address).into(),
            host: value_in(&values, self.host).into(),
            target,
            agent: server.unescape_agent(value_in(&values, self.agent)).into(),
            status,
            bytes: value_in(&values, self.bytes).parse().unwrap_or(0),
        })
    }
}

fn column_of(declared_names: &str, name: &str) -> Option<usize> {
    declared_names
        .split_whitespace()
        .position(|declared| declared.eq_ignore_ascii_case(name))
}

/// A value is empty if its column is missing or holds a dash.
fn value_in<'a>(values: &[&'a str], column: Option<usize>) -> &'a str {
    match column.and_then(|column| values.get(column)) {
        None | Some(&"-") => "",
        Some(value) => value,
    }
}

#[derive(Clone, Copy)]
enum Server {
    CloudFront,
    Iis,
}

impl Server {
    fn of(line: &str) -> Self {
        if line.contains('\t') {
            Self::CloudFront
        } else {
            Self::Iis
        }
    }

    fn separator(self) -> char {
        match self {
            Self::CloudFront => '\t',
            Self::Iis => ' ',
        }
    }

    fn unescape_agent(self, agent: &str) -> String {
        match self {
            Self::CloudFront => {
                // CloudFront sometimes escapes a space twice.
                let escaped_once = agent.replace("%2520", " ");
                percent_decode_str(&escaped_once)
                    .decode_utf8_lossy()
                    .into_owned()
            }
            Self::Iis => agent.replace('+', " "),
        }
    }
}
