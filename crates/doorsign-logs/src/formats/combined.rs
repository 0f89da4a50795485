//! The common and combined formats of Apache and nginx, with or without a virtual host in front.

use std::net::IpAddr;

use super::{Request, timestamp};

/// The last day and zone that were met, with that day's first second.
#[derive(Default)]
pub(super) struct Days(String, i64);

impl Days {
    /// Reads `10/Oct/2026:13:55:36 -0700`.
    fn time(&mut self, text: &str) -> Option<i64> {
        let (day, clock, zone) = (
            text.get(..11)?,
            text.as_bytes().get(11..20)?,
            text.get(20..)?,
        );
        let zone = zone.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        if self.0.split_at_checked(11) != Some((day, zone)) {
            *self = Self(
                [day, zone].concat(),
                timestamp(&format!("{} 00:00:00{zone}", day.replace('/', " ")))?,
            );
        }
        let pair = |at: usize| {
            Some(
                char::from(clock[at]).to_digit(10)? * 10
                    + char::from(clock[at + 1]).to_digit(10)?,
            )
        };
        Some(self.1 + i64::from(pair(1)? * 3600 + pair(4)? * 60 + pair(7)?))
    }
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
    (word, *rest) = text.split_at(
        text.bytes()
            .position(|byte| byte == b' ')
            .unwrap_or(text.len()),
    );
    word
}

/// The address that a word holds: alone, before a port or a comma, or after a file's name.
fn address_in(word: &str) -> Option<&str> {
    let word = word.split(',').next()?;
    let (before_port, after_file) = (
        word.rsplit_once(':').map(|(start, _)| start),
        word.split_once(':').map(|(_, rest)| rest),
    );
    [Some(word), before_port, after_file]
        .into_iter()
        .flatten()
        .find(|part| part.parse::<IpAddr>().is_ok())
}

/// The client is the first address. A virtual host, a port, proxies or another program's prefix may stand around it.
fn host_and_address(mut front: &str) -> (&str, &str) {
    let (whole, first) = (front, word(&mut front));
    if front.starts_with(" - ") && first.bytes().all(|byte| matches!(byte, b'.' | b'0'..=b'9')) {
        return ("", first);
    }

    let words: Vec<&str> = whole.split(' ').filter(|word| !word.is_empty()).collect();
    let client = |at: usize| address_in(words.get(at)?);
    let Some(at) = (0..words.len()).find(|&at| client(at).is_some()) else {
        return ("", first);
    };
    // A virtual host may be an address too, but a client's is followed by a comma if by another.
    let at = at + usize::from(at == 0 && !words[at].contains(',') && client(at + 1).is_some());
    let is_host = at == 1 && !first.ends_with([':', 'Z']);
    (
        if is_host { first } else { "" },
        client(at).unwrap_or(first),
    )
}

/// The quoted field after the referrer, before which some formats add one of their own. `None` if the line is cut.
fn user_agent(rest: &str) -> Option<&str> {
    let Some(start) = memchr::memchr(b'"', rest.as_bytes()) else {
        return Some("");
    };
    let (skipped, mut rest) = rest.split_at(start);
    let is_referrer = |field: &str| {
        matches!(field, "" | "-")
            || field
                .split(' ')
                .next()
                .is_some_and(|word| word.contains("://"))
    };
    let (first, second) = (quoted(&mut rest)?, quoted(&mut rest));
    match second {
        None => (!skipped.trim_ascii().is_empty()).then_some(""),
        Some(second) if !is_referrer(first) && is_referrer(second) => quoted(&mut rest)
            .filter(|third| third.contains(char::is_alphabetic))
            .or(Some(second)),
        agent => agent,
    }
}

pub(super) fn parse<'a>(line: &'a str, days: &mut Days) -> Option<Request<'a>> {
    // The time is the first thing in brackets that a quote follows. A syslog prefix has brackets too.
    let close = memchr::memchr_iter(b']', line.as_bytes())
        .find(|&at| line[at + 1..].trim_ascii_start().starts_with('"'))?;
    let open = memchr::memrchr(b'[', &line.as_bytes()[..close])?;
    let ((host, address), time, mut rest) = (
        host_and_address(&line[..open]),
        &line[open + 1..close],
        &line[close + 1..],
    );
    let time = days.time(time).or_else(|| timestamp(time))?;
    let mut request = quoted(&mut rest)?;
    let (_method, target) = (word(&mut request), request.trim_ascii_start());
    let target = memchr::memrchr(b' ', target.as_bytes()).map_or(target, |end| &target[..end]);
    let (status, bytes) = (
        word(&mut rest).parse().ok()?,
        word(&mut rest).parse().unwrap_or(0),
    );
    let agent = user_agent(rest)?;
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
