//! Counts blocks of lines on one thread, in bounded memory.

mod tally;
mod totals;
mod visitor;
mod visitor_table;

use std::net::IpAddr;

pub(crate) use tally::{Ban, Tally, Violations};
pub(crate) use totals::Totals;
pub(crate) use visitor::{PathKey, Visitor};

use crate::Settings;
use crate::formats::{Line, Parser, Request};
use crate::reader::LogBlock;
use visitor_table::VisitorTable;

/// One thread counts by address for this many addresses. Requests from later ones cannot be verified.
const MAX_ADDRESSES: usize = 50_000;

/// One thread's counts.
pub(crate) struct Counter<'a> {
    settings: &'a Settings,
    /// The [`site_name`] of the one host to count.
    wanted_site: Option<&'a str>,
    parser: Parser,
    address_count: usize,
    pub visitors: VisitorTable<'a>,
    pub totals: Totals,
}

impl<'a> Counter<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            wanted_site: settings.host.as_deref().map(site_name),
            parser: Parser::default(),
            address_count: 0,
            visitors: VisitorTable::new(settings),
            totals: Totals::default(),
        }
    }

    pub fn add_block(&mut self, block: &LogBlock) {
        self.parser.w3c_fields = block.w3c_fields;
        let text = block.text();
        let mut line_number = block.lines.first_line();
        let mut start = 0;
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        for end in line_ends.chain([text.len()]) {
            let line = text[start..end].trim_ascii();
            match self.parser.parse(line) {
                Line::Request(request) => self.add_request(&request),
                Line::Message | Line::BlankOrComment => {}
                Line::Bad => self.totals.add_bad_line(block.file, line_number, line),
            }
            // This loop meets CRLF as two line ends with an empty line between them, and only the second counts.
            if !text[end..].starts_with("\r\n") {
                line_number += 1;
            }
            start = end + 1;
        }
        self.totals.has_dropped_agents = self.visitors.has_dropped_agents;
        self.totals.has_dropped_paths = self.visitors.has_dropped_paths;
    }

    fn add_request(&mut self, request: &Request) {
        let site = site_name(&request.host);
        if self.is_other_site(site) || !self.settings.period.contains(request.time) {
            return;
        }
        self.totals.add_request(request, site);
        let Some(visitor) = self.visitors.position_of_sender(request) else {
            return;
        };
        let address = self.address_to_verify(visitor, request);
        self.visitors.add_request(visitor, address, request);
    }

    /// A line that names no site is taken to be for the wanted one.
    fn is_other_site(&self, site: &str) -> bool {
        match self.wanted_site {
            Some(wanted) => !site.is_empty() && !site.eq_ignore_ascii_case(wanted),
            None => false,
        }
    }

    /// The address under which a request is counted. It is `None` if the request will not be verified.
    fn address_to_verify(&mut self, visitor: usize, request: &Request) -> Option<IpAddr> {
        if !self.settings.is_verifying || !self.visitors.get(visitor).is_known {
            return None;
        }
        if let Ok(address) = request.address.parse() {
            if self.visitors.get(visitor).has_address(address) {
                return Some(address);
            }
            if self.address_count < MAX_ADDRESSES {
                self.address_count += 1;
                return Some(address);
            }
        }
        self.totals.unverifiable_requests += 1;
        None
    }
}

/// The host without `www.` and a port, neither of which makes it another site.
fn site_name(host: &str) -> &str {
    if host.is_empty() {
        return host;
    }
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => host,
    };
    match name.split_at_checked("www.".len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case("www.") => rest,
        _ => name,
    }
}
