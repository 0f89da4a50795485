//! The common and combined formats of Apache and nginx, with or without a virtual host in front.

use std::net::IpAddr;

use super::{Request, timestamp};

/// The last day and zone that were met, with that day's first second.
#[derive(Default)]
pub(super) struct Days(String, i64);

impl Days {
    /// Reads `10/Oct/2026:13:55:36 -0700`.
    fn time(&mut self, text: &str) -> Option<i64> {
        let (day, clock, zone) = (text.get(..11)?, text.as_bytes().get(11..20)?, text.get(20..)?);
        if self.0.split_at_checked(11) != Some((day, zone)) {
            *self =
                Self([day, zone].concat(), timestamp(&format!("{} 00:00:00{zone}", day.replace('/', " ")))?);
        }
        let pair = |at: usize| {
            Some(char::from(clock[at]).to_digit(10)? * 10 + char::from(clock[at + 1]).to_digit(10)?)
        };
        Some(self.1 + i64::from(pair(1)? * 3600 + pair(4)? * 60 + pair(7)?))
    }
}

fn split(text: &str, byte: u8) -> Option<(&str, &str)> {
    let at = memchr::memchr(byte, text.as_bytes())?;
    Some((&text[..at], &text[at + 1..]))
}

/// Apache puts a backslash before a quote within a field.
fn quoted<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (text, mut at) = (rest.trim_ascii_start().strip_prefix('"')?, 0);
    loop {
        at += memchr::memchr2(b'"', b'\\', text.as_bytes().get(at..)?)?;
        if text.as_bytes()[at] == b'"' {
            *rest = &text[at + 1..];
            return Some(&text[..at]);
        }
        at += 2;
    }
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_ascii_start();
    let word;
    (word, *rest) = text.split_at(text.bytes().position(|byte| byte == b' ').unwrap_or(text.len()));
    word
}

pub(super) fn parse<'a>(line: &'a str, days: &mut Days) -> Option<Request<'a>> {
    let (mut front, rest) = split(line, b'[')?;
    let (time, mut rest) = split(rest, b']')?;
    let [first, second] = [word(&mut front), word(&mut front)];
    let has_host = second != "-" && second.parse::<IpAddr>().is_ok() && !first.ends_with(',');
    let (host, address) = if has_host { (first, second) } else { ("", first.trim_end_matches(',')) };
    let time = days.time(time).or_else(|| timestamp(time))?;
    let mut request = quoted(&mut rest)?;
    let (_method, target) = (word(&mut request), request.trim_ascii_start());
    let target = memchr::memrchr(b' ', target.as_bytes()).map_or(target, |end| &target[..end]);
    let (status, bytes) = (word(&mut rest).parse().ok()?, word(&mut rest).parse().unwrap_or(0));
    // A line that was cut within its last fields is not in the common format.
    let agent = if rest.trim_ascii_start().starts_with('"') {
        quoted(&mut rest).and_then(|_referrer| quoted(&mut rest))?
    } else {
        ""
    };
    // Both servers write bytes beyond ASCII as `\xHH`.
    let target = if memchr::memchr(b'\\', target.as_bytes()).is_some() {
        target.replace("\\x", "%").into()
    } else {
        target.into()
    };
    Some(Request {
        time,
        address: address.into(),
        host: host.into(),
        target,
        agent: agent.into(),
        status,
        bytes,
    })
}
