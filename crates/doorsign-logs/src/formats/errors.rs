//! The error logs of nginx and Apache, in which a missing robots.txt gives a robot away.

use std::net::IpAddr;

use super::{Line, Request, timestamp};

pub(super) fn parse(line: &str) -> Line<'_> {
    let (date, client) = match line.strip_prefix('[') {
        Some(rest) => (
            rest.split_once(']')
                .filter(|(_, after)| after.starts_with(" [")),
            "[client ",
        ),
        None => (
            line.split_once(" [")
                .filter(|(date, _)| date.len() == "2026/12/01 10:00:00".len()),
            "client: ",
        ),
    };
    // Apache gives microseconds in mid-date.
    let whole_seconds = |date: &str| {
        date.split(' ')
            .map(|word| word.split('.').next().unwrap_or(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let Some(time) = date.and_then(|(date, _)| timestamp(&whole_seconds(date))) else {
        return Line::Bad;
    };
    let is_missing = line.contains("/robots.txt")
        && (line.contains("No such file") || line.contains("File does not exist"));
    let address = line
        .split_once(client)
        .and_then(|(_, rest)| rest.split([',', ']']).next())
        .filter(|_| is_missing);
    address.map_or(Line::Other, |address| {
        let without_port = address
            .rsplit_once(':')
            .map(|(host, _)| host)
            .filter(|host| client == "[client " && host.parse::<IpAddr>().is_ok());
        Line::Request(Request {
            time,
            address: without_port.unwrap_or(address).into(),
            target: "/robots.txt".into(),
            status: 404,
            ..Request::default()
        })
    })
}
