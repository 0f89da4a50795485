//! The common and combined formats of Apache and nginx.
//!
//! ```text
//! 192.0.2.1 - - [01/Dec/2026:11:00:00 +0100] "GET /a HTTP/1.1" 200 500 "https://referrer.test/" "ExampleBot/1.0"
//! ```
//!
//! The common format ends after the size. Sites add fields of their own at the front and before the referrer.

use std::borrow::Cow;
use std::net::IpAddr;

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::{Request, parse_date};

/// Returns `None` if the line is in another format, or is cut short.
pub(super) fn parse<'a>(line: &'a str, times: &mut TimeParser) -> Option<Request<'a>> {
    // The time is the first thing in brackets that a quote follows. A syslog prefix has brackets too.
    let close = memchr_iter(b']', line.as_bytes())
        .find(|&bracket| line[bracket + 1..].trim_ascii_start().starts_with('"'))?;
    let open = memrchr(b'[', &line.as_bytes()[..close])?;
    let front = LineFront::parse(&line[..open]);
    let time_text = &line[open + 1..close];
    let time = times.parse(time_text).or_else(|| parse_date(time_text))?;

    let mut fields = Fields::new(&line[close + 1..]);
    let target = target_of(fields.next_quoted()?);
    let status = fields.next_word().parse().ok()?;
    // The size of an empty response is written as a dash.
    let bytes = fields.next_word().parse().unwrap_or(0);
    let agent = user_agent(fields.rest)?;
    Some(Request {
        time,
        address: front.address.into(),
        host: front.host.into(),
        target,
        agent: agent.into(),
        status,
        bytes,
    })
}

/// Takes fields from the start of a text, one at a time.
struct Fields<'a> {
    rest: &'a str,
}

impl<'a> Fields<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// The word is empty at the end of the text.
    fn next_word(&mut self) -> &'a str {
        let text = self.rest.trim_ascii_start();
        // Words are so short that a plain loop beats `memchr`.
        let length = text
            .bytes()
            .position(|byte| byte == b' ')
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(length);
        self.rest = rest;
        word
    }

    /// Returns `None` unless a whole quoted field comes next.
    fn next_quoted(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_ascii_start().strip_prefix('"')?;
        let mut position = 0;
        loop {
            position += memchr2(b'"', b'\\', text.as_bytes().get(position..)?)?;
            if text.as_bytes()[position] == b'"' {
                self.rest = &text[position + 1..];
                return Some(&text[..position]);
            }
            // Apache puts a backslash before a quote within a field, so the next byte ends nothing.
            position += 2;
        }
    }
}

/// Takes the target from a request line such as `GET /a b HTTP/1.1`. The target may hold spaces.
fn target_of(request_line: &str) -> Cow<'_, str> {
    let mut fields = Fields::new(request_line);
    let _method = fields.next_word();
    let mut target = fields.rest.trim_ascii_start();
    if let Some(before_protocol) = memrchr(b' ', target.as_bytes()) {
        target = &target[..before_protocol];
    }
    // Both servers write bytes beyond ASCII as `\xHH`.
    if memchr(b'\\', target.as_bytes()).is_some() {
        Cow::Owned(target.replace("\\x", "%"))
    } else {
        Cow::Borrowed(target)
    }
}

/// Finds the User-Agent in what follows the size. It is empty if the format has none, and `None` if the line is cut.
fn user_agent(after_size: &str) -> Option<&str> {
    let Some(first_quote) = memchr(b'"', after_size.as_bytes()) else {
        return Some("");
    };
    let (unquoted_fields, quoted_fields) = after_size.split_at(first_quote);
    let mut fields = Fields::new(quoted_fields);
    let first = fields.next_quoted()?;
    let Some(second) = fields.next_quoted() else {
        // One quoted field right after the size is a referrer whose agent was cut off. Later, it is a custom field.
        let is_custom_format = !unquoted_fields.trim_ascii().is_empty();
        return is_custom_format.then_some("");
    };
    // The agent follows the referrer, which comes second if the format has a quoted field of its own before it.
    if !is_referrer(first)
        && is_referrer(second)
        && let Some(third) = fields.next_quoted()
        && third.contains(char::is_alphabetic)
    {
        return Some(third);
    }
    Some(second)
}

fn is_referrer(field: &str) -> bool {
    if matches!(field, "" | "-") {
        return true;
    }
    // A robot's header may hold a URL too, but not as its first word.
    let first_word = field.split_once(' ').map_or(field, |(word, _)| word);
    first_word.contains("://")
}

/// What a line says before its time.
struct LineFront<'a> {
    /// The virtual host, which is empty if the format has none.
    host: &'a str,
    address: &'a str,
}

impl<'a> LineFront<'a> {
    /// The client is the first address. A virtual host, a port, proxies or another program's prefix may surround it.
    fn parse(front: &'a str) -> Self {
        let mut fields = Fields::new(front);
        let first_word = fields.next_word();
        let plain = Self {
            host: "",
            address: first_word,
        };
        // Most lines start with `192.0.2.1 - `, and this test spares parsing the address.
        let is_ipv4 = first_word
            .bytes()
            .all(|byte| matches!(byte, b'.' | b'0'..=b'9'));
        if is_ipv4 && fields.rest.starts_with(" - ") {
            return plain;
        }
        Self::search(front).unwrap_or(plain)
    }

    /// Returns `None` if no word holds an address.
    fn search(front: &'a str) -> Option<Self> {
        let mut words = front.split(' ').filter(|word| !word.is_empty());
        let first_word = words.next()?;
        let first_address = address_in(first_word);
        // A virtual host may be an address too, but a client that a proxy's address follows has a comma after it.
        let may_be_virtual_host = first_address.is_none() || !first_word.contains(',');
        if may_be_virtual_host && let Some(address) = words.next().and_then(address_in) {
            // The prefix of grep, syslog or Docker ends in a colon or in a time's `Z`.
            let is_prefix = first_word.ends_with([':', 'Z']);
            let host = if is_prefix { "" } else { first_word };
            return Some(Self { host, address });
        }
        let address = first_address.or_else(|| words.find_map(address_in))?;
        Some(Self { host: "", address })
    }
}

/// Finds an address that stands alone in a word, before a comma or a port, or after a file's name and a colon.
fn address_in(word: &str) -> Option<&str> {
    let word = word.split_once(',').map_or(word, |(first, _proxies)| first);
    if is_address(word) {
        return Some(word);
    }
    let (before_port, _) = word.rsplit_once(':')?;
    if is_address(before_port) {
        return Some(before_port);
    }
    let (_, after_file_name) = word.split_once(':')?;
    is_address(after_file_name).then_some(after_file_name)
}

fn is_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

/// Parses times such as `10/Oct/2026:13:55:36 -0700`.
///
/// Parsing a date is slow, and nearly every line has the day and zone of the one before, so those are remembered.
#[derive(Default)]
pub(super) struct TimeParser {
    day: [u8; DAY_LENGTH],
    zone: String,
    /// The first second of that day in that zone, once a day has been parsed.
    midnight: Option<i64>,
}

const DAY_LENGTH: usize = "10/Oct/2026".len();
const CLOCK_LENGTH: usize = ":13:55:36".len();

impl TimeParser {
    fn parse(&mut self, text: &str) -> Option<i64> {
        let (day, rest) = text.split_at_checked(DAY_LENGTH)?;
        let (clock, rest) = rest.split_at_checked(CLOCK_LENGTH)?;
        // A fraction of a second may stand before the zone.
        let zone = rest.trim_start_matches(|character| matches!(character, '.' | '0'..='9'));
        if day.as_bytes() != self.day || zone != self.zone {
            self.remember(day, zone);
        }
        let clock = clock.as_bytes();
        let hours = two_digits(clock[1], clock[2])?;
        let minutes = two_digits(clock[4], clock[5])?;
        let seconds = two_digits(clock[7], clock[8])?;
        Some(self.midnight? + 3600 * hours + 60 * minutes + seconds)
    }

    #[cold]
    fn remember(&mut self, day: &str, zone: &str) {
        self.day.copy_from_slice(day.as_bytes());
        zone.clone_into(&mut self.zone);
        self.midnight = parse_date(&format!("{} 00:00:00{zone}", day.replace('/', " ")));
    }
}

fn two_digits(tens: u8, ones: u8) -> Option<i64> {
    let tens = char::from(tens).to_digit(10)?;
    let ones = char::from(ones).to_digit(10)?;
    Some(i64::from(10 * tens + ones))
}
