//! Reads a WARC file, plain or gzip, past any damage.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use doorsign::date::Date;
use doorsign_files::naming;
use doorsign_gate::{Url, parse_url};
use flate2::bufread::GzDecoder;
use jiff::Timestamp;

use super::framing::{Frame, Framer};
use super::head::Head;
use super::{FAILURE_FIELD, Record, http};

const GZIP_START: &[u8] = &[0x1F, 0x8B];

/// What [`read`] found out about the file itself.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Whether it is compressed with gzip.
    pub is_gzip: bool,
    /// If so, where its last whole member ends.
    pub whole_bytes: u64,
}

/// The last moment that a date covers: a day without a time counts whole, in UTC.
pub fn parse_as_of(text: &str) -> Result<Timestamp, String> {
    let advice =
        || format!("{text:?} is not a date; give one such as 2026-03-01 or 2026-03-01T12:00:00Z");
    Date::parse(text)
        .and_then(|date| date.last_moment())
        .ok_or_else(advice)
}

/// Visits the answers and failures recorded up to `as_of`, and tells `damaged` of each record that it skips.
pub fn read(
    path: &Path,
    as_of: Option<Timestamp>,
    mut visit: impl FnMut(Record<&[u8]>),
    damaged: impl FnMut(String),
) -> io::Result<Extent> {
    read_with_pauses(path, as_of, |record, _| visit(record), damaged)
}

/// As [`read`], with the pause that each answer asked for.
pub(crate) fn read_with_pauses(
    path: &Path,
    as_of: Option<Timestamp>,
    mut visit: impl FnMut(Record<&[u8]>, Option<Duration>),
    mut damaged: impl FnMut(String),
) -> io::Result<Extent> {
    let (mut number, mut any_whole) = (0_u64, false);
    let mut take = |frame: Frame| {
        number += 1;
        let record = match frame {
            Frame::Whole { head, block } => {
                any_whole = true;
                record(&head, block)
            }
            Frame::Damaged(cause) => Err(cause),
        };
        match record {
            Ok(Some(mut record)) if as_of.is_none_or(|last| record.date <= last) => {
                let (body, pause) = std::mem::take(&mut record.body);
                visit(record.map(|_| &*body), pause);
            }
            Ok(_) => {}
            Err(cause) => damaged(format!(
                "{}: record {number} is skipped: {cause}",
                path.display()
            )),
        }
    };
    if path == Path::new("-") || path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(naming(path, "read")(io::Error::other(
            "a WARC must be an ordinary file, not a folder or a pipe",
        )));
    }
    let mut file =
        BufReader::with_capacity(1 << 16, File::open(path).map_err(naming(path, "read"))?);
    let start = file.fill_buf().map_err(naming(path, "read"))?;
    let (is_gzip, is_empty) = (start.starts_with(GZIP_START), start.is_empty());
    let whole_bytes = match is_gzip {
        true => File::open(path).and_then(|stand_in| each_member(file, stand_in, &mut take)),
        false => Framer::default()
            .each(&mut doorsign_files::open(path)?, &mut take)
            .map(|()| 0),
    };
    let whole_bytes = whole_bytes.map_err(naming(path, "read"))?;
    if !any_whole && !is_empty {
        return Err(naming(path, "read")(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not a WARC file, or ends within its first record",
        )));
    }
    Ok(Extent {
        is_gzip,
        whole_bytes,
    })
}

/// Each record is a gzip member of its own as a rule, so damage to one costs no other.
fn each_member(
    mut file: BufReader<File>,
    stand_in: File,
    take: &mut impl FnMut(Frame),
) -> io::Result<u64> {
    let (mut framer, mut whole_bytes, mut start) = (Framer::default(), 0, 0);
    // A new decoder for each member fragments the heap, to ten times what is kept. It holds a stand-in between members,
    // and reads from it at once, so that must not share the file's position.
    let mut decoder = GzDecoder::new(BufReader::with_capacity(0, stand_in));
    while !file.fill_buf()?.is_empty() {
        let mut any_taken = false;
        let mut watched = |frame: Frame| {
            any_taken |= matches!(frame, Frame::Whole { .. });
            take(frame)
        };
        let stand_in = decoder.reset(file);
        let outcome = framer.each(&mut decoder, &mut watched);
        file = decoder.reset(stand_in);
        match outcome {
            Ok(()) => whole_bytes = file.stream_position()?,
            Err(error) if error.raw_os_error().is_some() => return Err(error),
            Err(error) if any_taken && error.kind() != io::ErrorKind::UnexpectedEof => {
                return Err(io::Error::other(
                    "it is compressed as a whole and corrupt, so none of its records can be trusted",
                ));
            }
            Err(_) => {
                // Later failures before a whole member are false starts within the same damage.
                if start == whole_bytes {
                    take(Frame::Damaged("it does not decompress"));
                }
                file.seek(SeekFrom::Start(start + 1))?;
                if file.skip_until(GZIP_START[0])? > 0 && !file.fill_buf()?.is_empty() {
                    file.seek_relative(-1)?;
                }
            }
        }
        start = file.stream_position()?;
    }
    Ok(whole_bytes)
}

type BodyAndPause<'a> = (Cow<'a, [u8]>, Option<Duration>);

fn record<'a>(
    head: &Head,
    block: &'a [u8],
) -> Result<Option<Record<BodyAndPause<'a>>>, &'static str> {
    let kind = head.field("warc-type").ok_or("it has no WARC-Type")?;
    let is_failure = kind == "metadata" && block.starts_with(FAILURE_FIELD.as_bytes());
    if kind == "revisit"
        && head
            .field("warc-target-uri")
            .is_some_and(|target| target.contains("/robots.txt"))
    {
        return Err("it is a revisit record, which holds no body, so an older capture may decide");
    }
    if kind != "response" && !is_failure {
        return Ok(None);
    }
    // wget puts the address in angle brackets. Heritrix also records dns: lookups as responses.
    let target = head
        .field("warc-target-uri")
        .ok_or("it has no WARC-Target-URI")?
        .trim_matches(['<', '>']);
    let Ok(url) = parse_url(target) else {
        return Ok(None);
    };
    let date = head.field("warc-date").and_then(|date| {
        date.parse()
            .ok()
            .or_else(|| Some(Date::parse(date)?.timestamp()))
    });
    let date = date.ok_or("it has no WARC-Date")?;
    let mut record = Record {
        url: normalised(url.clone()),
        date,
        status: None,
        location: None,
        body: BodyAndPause::default(),
    };
    if !is_failure {
        let is_part = head
            .field("warc-truncated")
            .or(head.field("warc-segment-number"))
            .is_some();
        let answer = http::parse(block, is_part)?;
        record.location = answer
            .location
            .and_then(|location| url.join(&location).ok())
            .map(normalised);
        (record.status, record.body) = (Some(answer.status), (answer.body, answer.pause));
    }
    Ok(Some(record))
}

fn normalised(mut url: Url) -> String {
    url.set_fragment(None);
    url.into()
}
