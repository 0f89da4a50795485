//! Picks the responses and failures out of a WARC file.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use doorsign::date::Date;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign::urls::{Url, parse_url, without_fragment};
use doorsign_warc::{Damage, HttpResponse, Record as WarcRecord, RecordType};
use jiff::Timestamp;
use tracing::debug;

use super::{FAILURE_FIELD, FileInfo, ReadError, Record, SkipReason, SkippedRecord};

/// One byte more than the parser's limit lets it see that a file was cut.
const DECODED_LIMIT: usize = MAX_FILE_BYTES + 1;
/// RFC 9309 lets a crawler stop reading here, so a body that was cut later can still be used.
const MIN_USABLE_BYTES: usize = 500 << 10;

/// Visits the responses and failures that were recorded up to `as_of`, in the file's order.
///
/// `on_skipped` is called for each record that could have mattered but cannot be used.
pub fn read(
    path: &Path,
    as_of: Option<Timestamp>,
    mut visit: impl FnMut(Record<&[u8]>),
    on_skipped: impl FnMut(SkippedRecord),
) -> Result<FileInfo, ReadError> {
    read_with_retry_after(path, as_of, |record, _| visit(record), on_skipped)
}

/// Works like [`read`], and also gives the time that each response asked the client to wait.
pub(crate) fn read_with_retry_after(
    path: &Path,
    as_of: Option<Timestamp>,
    mut visit: impl FnMut(Record<&[u8]>, Option<Duration>),
    mut on_skipped: impl FnMut(SkippedRecord),
) -> Result<FileInfo, ReadError> {
    let mut number = 0;
    doorsign_warc::read(path, |record| {
        number += 1;
        match Attempt::from_record(record) {
            Ok(Some(attempt)) => {
                if as_of.is_none_or(|last| attempt.date <= last) {
                    attempt.pass_to(&mut visit);
                }
            }
            Ok(None) => {}
            Err(reason) => {
                debug!(?path, number, ?reason, "skipped a record");
                on_skipped(SkippedRecord {
                    path: path.to_owned(),
                    number,
                    reason,
                });
            }
        }
    })
}

/// A recorded request, and what came of it.
struct Attempt<'a> {
    url: Url,
    date: Timestamp,
    /// This is `None` if the request failed.
    response: Option<HttpResponse<'a>>,
}

impl<'a> Attempt<'a> {
    /// The result is `Ok(None)` for a record of no interest, such as a copy of the request's headers.
    fn from_record(record: Result<WarcRecord<'a>, Damage>) -> Result<Option<Self>, SkipReason> {
        let record = record?;
        let has_response = match record.record_type().ok_or(SkipReason::NoType)? {
            RecordType::Response => true,
            RecordType::Metadata if describes_failure(&record) => false,
            RecordType::Revisit if is_about_robots_txt(&record) => return Err(SkipReason::Revisit),
            _ => return Ok(None),
        };
        let target_uri = record.target_uri().ok_or(SkipReason::NoTargetUri)?;
        let Ok(url) = parse_url(target_uri) else {
            // Heritrix also records `dns:` lookups as responses.
            return Ok(None);
        };
        let date = date_of(&record).ok_or(SkipReason::NoDate)?;
        let response = if has_response {
            Some(usable_response(&record)?)
        } else {
            None
        };
        Ok(Some(Self {
            url,
            date,
            response,
        }))
    }

    fn pass_to(self, visit: &mut impl FnMut(Record<&[u8]>, Option<Duration>)) {
        let location = self.redirect_target();
        let mut record = Record {
            url: without_fragment(self.url).into(),
            date: self.date,
            status: None,
            location,
            body: [].as_slice(),
        };
        let mut retry_after = None;
        if let Some(response) = &self.response {
            record.status = Some(response.status);
            record.body = &response.body;
            retry_after = response.retry_after;
        }
        visit(record, retry_after);
    }

    fn redirect_target(&self) -> Option<String> {
        let location = self.response.as_ref()?.location.as_ref()?;
        let target = self.url.join(location).ok()?;
        Some(without_fragment(target).into())
    }
}

fn describes_failure(record: &WarcRecord) -> bool {
    record.block().starts_with(FAILURE_FIELD.as_bytes())
}

fn is_about_robots_txt(record: &WarcRecord) -> bool {
    record
        .target_uri()
        .is_some_and(|uri| uri.contains("/robots.txt"))
}

fn date_of(record: &WarcRecord) -> Option<Timestamp> {
    let text = record.field("warc-date")?;
    match text.parse() {
        Ok(timestamp) => Some(timestamp),
        // WARC 1.1 also allows coarser dates, such as a day without a time.
        Err(_) => Date::parse(text).map(|date| date.timestamp()),
    }
}

/// The record's response, unless too much of its file is missing to know the site's rules.
fn usable_response<'a>(record: &WarcRecord<'a>) -> Result<HttpResponse<'a>, SkipReason> {
    let mut response = record.http_response(DECODED_LIMIT)?;
    let has_file = (200..300).contains(&response.status);
    if has_file && (record.is_partial() || response.is_body_short) {
        if response.body.len() < MIN_USABLE_BYTES {
            return Err(SkipReason::CutShort);
        }
        drop_unfinished_line(&mut response.body);
    }
    Ok(response)
}

/// Half of a rule matches more URLs than the whole rule does, so it must not be obeyed.
fn drop_unfinished_line(body: &mut Cow<[u8]>) {
    // The parser cuts a longer body at a line end itself, and reports that in its verdicts.
    if body.len() > MAX_FILE_BYTES {
        return;
    }
    let last_line_end = memchr::memrchr2(b'\n', b'\r', body).unwrap_or(0);
    body.to_mut().truncate(last_line_end);
}
