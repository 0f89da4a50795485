//! WARC files as Arrow tables.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, RecordBatch, StringArray};
use doorsign::urls::{origin_of, origin_of_robots_txt};
use doorsign_bulk::warc::{self, Record};
use doorsign_bulk::{Archive, Capture};
use pyo3::prelude::*;
use pyo3_arrow::PyTable;

use crate::columns::{self, strings};
use crate::convert::{interruptible, invalid};

/// So many of the largest bodies still fit Arrow's 32-bit offsets.
const BATCH_ROWS: usize = 120;

type Body = Arc<[u8]>;

/// The files' captures or, unless `resolve`, their records; and a message for each damaged record.
#[pyfunction]
pub fn read_warc(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    as_of: Option<&str>,
    resolve: bool,
) -> PyResult<(PyTable, Vec<String>)> {
    let as_of = as_of.map(warc::parse_as_of).transpose().map_err(invalid)?;
    interruptible(py, usize::MAX, move || {
        let (mut records, mut damage, mut bodies) =
            (Vec::new(), Vec::new(), HashSet::<Body>::new());
        let mut shared = |body: &[u8]| {
            let body = bodies.get(body).cloned().unwrap_or_else(|| body.into());
            bodies.insert(body.clone());
            body
        };
        for path in &paths {
            warc::read(
                path,
                as_of,
                |record| records.push(record.map(&mut shared)),
                |message| damage.push(message),
            )?;
        }
        let table = match resolve {
            true => in_batches(
                &Archive::new(records).captures().collect::<Vec<_>>(),
                capture_batch,
            ),
            false => in_batches(&records, record_batch),
        };
        Ok((table?, damage))
    })?
}

fn in_batches<T>(rows: &[T], batch: fn(&[T]) -> PyResult<RecordBatch>) -> PyResult<PyTable> {
    let chunks = rows
        .chunks(BATCH_ROWS)
        .chain(rows.is_empty().then_some(rows));
    columns::table(chunks.map(batch).collect::<PyResult<_>>()?)
}

fn capture_batch(captures: &[Capture<Body>]) -> PyResult<RecordBatch> {
    let all = || captures.iter();
    columns::batch([
        (
            "origin",
            Arc::new(StringArray::from_iter_values(
                all().map(|capture| &capture.origin),
            )) as ArrayRef,
        ),
        (
            "status",
            columns::statuses(all().map(|capture| capture.status)),
        ),
        (
            "date",
            columns::dates(all().map(|capture| Some(capture.date))),
        ),
        (
            "body",
            Arc::new(BinaryArray::from_iter_values(
                all().map(|capture| &capture.body),
            )),
        ),
    ])
}

fn record_batch(records: &[Record<Body>]) -> PyResult<RecordBatch> {
    let all = || records.iter();
    columns::batch([
        (
            "origin",
            Arc::new(StringArray::from_iter(
                all().map(|record| origin_of_robots_txt(&record.url)),
            )) as ArrayRef,
        ),
        (
            "url",
            Arc::new(StringArray::from_iter_values(
                all().map(|record| &record.url),
            )),
        ),
        (
            "location",
            Arc::new(StringArray::from_iter(
                all().map(|record| record.location.as_ref()),
            )),
        ),
        (
            "status",
            columns::statuses(all().map(|record| record.status)),
        ),
        (
            "date",
            columns::dates(all().map(|record| Some(record.date))),
        ),
        (
            "body",
            Arc::new(BinaryArray::from_iter_values(
                all().map(|record| &record.body),
            )),
        ),
    ])
}

pub fn captures_of<B>(
    batch: &RecordBatch,
    convert: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<Capture<B>>> {
    let origins = columns::text(columns::named(batch, "origin")?)?;
    let capture = |(origin, (status, date, body)): (Option<&str>, _)| {
        let origin = origin.and_then(origin_of);
        let advice = || invalid("a capture's origin is not of the form https://host");
        Ok(Capture {
            origin: origin.ok_or_else(advice)?,
            status,
            date,
            body,
        })
    };
    strings(&origins)
        .zip(columns::answers(batch, convert)?)
        .map(capture)
        .collect()
}

pub fn records_of<B>(
    batch: &RecordBatch,
    convert: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<Record<B>>> {
    let (urls, locations) = (
        columns::text(columns::named(batch, "url")?)?,
        columns::text(columns::named(batch, "location")?)?,
    );
    let rows = strings(&urls)
        .zip(strings(&locations))
        .zip(columns::answers(batch, convert)?);
    let record =
        |((url, location), (status, date, body)): ((Option<&str>, Option<&str>), _)| Record {
            url: url.unwrap_or_default().to_owned(),
            location: location.map(str::to_owned),
            status,
            date,
            body,
        };
    Ok(rows.map(record).collect())
}
