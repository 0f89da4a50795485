//! Makes WARC 1.1 records, each a gzip member of its own.

use std::io::{self, Write};

use doorsign::RobotsOutcome;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign_gate::{Exchange, Robots, header};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::FAILURE_FIELD;

const FIELDS_TYPE: &str = "Content-Type: application/warc-fields\r\n";

/// The `warcinfo` record that starts a run.
pub(crate) fn description(user_agent: &str) -> io::Result<Vec<u8>> {
    let software = doorsign_gate::USER_AGENT;
    let block = format!(
        "software: {software}\r\nformat: WARC File Format 1.1\r\nhttp-header-user-agent: {user_agent}\r\n"
    );
    member("warcinfo", Timestamp::now(), FIELDS_TYPE, block.as_bytes())
}

/// A `response` record for each redirect and the last answer, and a `metadata` record for a failure.
pub(crate) fn records_of(robots: &Robots) -> io::Result<Vec<u8>> {
    let (mut records, has_failed) = (Vec::new(), robots.status.is_err());
    for exchange in &robots.exchanges {
        match exchange.status {
            // Its body never came whole.
            200..300 if has_failed => {}
            200..300 => records.extend(response(exchange, robots.file().body())?),
            _ => records.extend(response(exchange, b"")?),
        }
    }
    if let Err(error) = &robots.status
        && !matches!(robots.outcome, RobotsOutcome::PrivateAddress)
    {
        let block = format!(
            "{FAILURE_FIELD}: {}\r\n",
            error.to_string().replace(char::is_control, " ")
        );
        let fields = format!("WARC-Target-URI: {}\r\n{FIELDS_TYPE}", robots.url);
        records.extend(member(
            "metadata",
            Timestamp::now(),
            &fields,
            block.as_bytes(),
        )?);
    }
    Ok(records)
}

fn response(exchange: &Exchange, body: &[u8]) -> io::Result<Vec<u8>> {
    let mut block = format!("HTTP/1.1 {} \r\n", exchange.status).into_bytes();
    for (name, value) in &exchange.headers {
        // The body is stored decoded. Common Crawl renames these in the same way.
        let is_framing = [
            header::CONTENT_LENGTH,
            header::CONTENT_ENCODING,
            header::TRANSFER_ENCODING,
        ]
        .contains(name);
        write!(
            block,
            "{}{name}: ",
            if is_framing { "x-crawler-" } else { "" }
        )?;
        block.extend([value.as_bytes(), b"\r\n"].concat());
    }
    write!(block, "content-length: {}\r\n\r\n", body.len())?;
    block.extend(body);
    let fields = format!(
        "WARC-Target-URI: {}\r\nWARC-Payload-Digest: {}\r\n{}Content-Type: application/http; msgtype=response\r\n",
        exchange.url,
        digest(body),
        if body.len() > MAX_FILE_BYTES {
            "WARC-Truncated: length\r\n"
        } else {
            ""
        },
    );
    member(
        "response",
        exchange.time.try_into().map_err(io::Error::other)?,
        &fields,
        &block,
    )
}

fn member(kind: &str, date: Timestamp, fields: &str, block: &[u8]) -> io::Result<Vec<u8>> {
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <{}>\r\nWARC-Date: {date:.6}\r\n\
        WARC-Block-Digest: {}\r\n{fields}Content-Length: {}\r\n\r\n",
        Uuid::new_v4().urn(),
        digest(block),
        block.len()
    );
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&[head.as_bytes(), block, b"\r\n\r\n"].concat())?;
    encoder.finish()
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
