//! The error logs of nginx and Apache, in which a request for a missing robots.txt gives a robot away.

use std::net::IpAddr;

use super::{Line, Request, parse_date};

#[derive(Clone, Copy)]
enum Server {
    /// It writes `[Tue Dec 01 10:00:00.123456 2026] [core:info] [client 192.0.2.9:5011] MESSAGE`.
    Apache,
    /// It writes `2026/12/01 10:00:00 [error] MESSAGE, client: 192.0.2.8, server: NAME`.
    Nginx,
}

pub(super) fn parse(line: &str) -> Line<'_> {
    let server = if line.starts_with('[') {
        Server::Apache
    } else {
        Server::Nginx
    };
    let Some(time) = server.time(line) else {
        return Line::Bad;
    };
    if !is_about_missing_robots_txt(line) {
        return Line::Message;
    }
    let Some(address) = server.client_address(line) else {
        return Line::Message;
    };
    Line::Request(Request {
        time,
        address: address.into(),
        target: "/robots.txt".into(),
        status: 404,
        ..Request::default()
    })
}

fn is_about_missing_robots_txt(line: &str) -> bool {
    line.contains("/robots.txt")
        && (line.contains("No such file") || line.contains("File does not exist"))
}

impl Server {
    fn time(self, line: &str) -> Option<i64> {
        match self {
            Self::Apache => {
                let (date, rest) = line.strip_prefix('[')?.split_once(']')?;
                if !rest.starts_with(" [") {
                    return None;
                }
                parse_date(&without_fraction(date))
            }
            Self::Nginx => {
                let (date, _) = line.split_once(" [")?;
                if date.len() != "2026/12/01 10:00:00".len() {
                    return None;
                }
                parse_date(&without_fraction(date))
            }
        }
    }

    fn client_address(self, line: &str) -> Option<&str> {
        let label = match self {
            Self::Apache => "[client ",
            Self::Nginx => "client: ",
        };
        let (_, after_label) = line.split_once(label)?;
        let client = after_label.split([',', ']']).next()?;
        match self {
            Self::Apache => Some(without_port(client)),
            Self::Nginx => Some(client),
        }
    }
}

/// Drops the fraction of a second, which Apache puts in the middle of its date.
fn without_fraction(date: &str) -> String {
    let words: Vec<&str> = date
        .split(' ')
        .map(|word| word.split_once('.').map_or(word, |(whole, _)| whole))
        .collect();
    words.join(" ")
}

fn without_port(client: &str) -> &str {
    match client.rsplit_once(':') {
        Some((address, _port)) if address.parse::<IpAddr>().is_ok() => address,
        _ => client,
    }
}
