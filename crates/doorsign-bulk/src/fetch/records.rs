//! Turns what the gate learnt about an origin into WARC records.

use doorsign::RobotsOutcome;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign_gate::{Error, Exchange, Robots};
use doorsign_warc::NewRecord;
use jiff::Timestamp;

use crate::warc::FAILURE_FIELD;

/// The record that starts a run.
pub(super) fn warcinfo(user_agent: &str) -> NewRecord {
    let fields = [
        ("software", doorsign_gate::USER_AGENT),
        ("format", "WARC File Format 1.1"),
        ("http-header-user-agent", user_agent),
    ];
    NewRecord::warcinfo(Timestamp::now(), &fields)
}

/// A `response` record for each redirect and the final response, and a `metadata` record for a failure.
///
/// There are none if the site was not asked, because they would blame it for our own failure.
pub(super) fn of_origin(robots: &Robots) -> Vec<NewRecord> {
    let mut records = Vec::new();
    if robots.has_failed_locally() || matches!(robots.outcome, RobotsOutcome::PrivateAddress) {
        return records;
    }
    for exchange in &robots.exchanges {
        match exchange.status {
            // The body never arrived whole, and a record without it would read as an empty file.
            200..300 if robots.status.is_err() => {}
            200..300 => records.push(response(exchange, robots.file().body())),
            _ => records.push(response(exchange, b"")),
        }
    }
    if let Err(error) = &robots.status {
        records.push(failure(robots, error));
    }
    records
}

fn response(exchange: &Exchange, body: &[u8]) -> NewRecord {
    let date = Timestamp::try_from(exchange.time).unwrap_or_else(|_| Timestamp::now());
    let headers = exchange
        .headers
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_bytes()));
    NewRecord::response(exchange.url.as_str(), date, exchange.status, headers, body)
        .truncated(body.len() > MAX_FILE_BYTES)
}

fn failure(robots: &Robots, error: &Error) -> NewRecord {
    // The message can quote text from the site, such as the names in its certificate.
    let message = error.to_string().replace(char::is_control, " ");
    let fields = [(FAILURE_FIELD, message.as_str())];
    NewRecord::metadata(robots.url.as_str(), Timestamp::now(), &fields)
}
