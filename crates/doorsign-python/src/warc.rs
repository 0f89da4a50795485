//! Reads WARC files into Arrow tables.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;
use doorsign::urls::origin_of_robots_txt;
use doorsign_bulk::warc::{self, Record};
use doorsign_bulk::{Archive, Capture};
use pyo3::prelude::*;
use pyo3_arrow::PyTable;

use crate::columns;
use crate::convert::value_error;
use crate::waiting::interruptible;

/// This many of the largest bodies still fit Arrow's 32-bit offsets.
const ROWS_PER_BATCH: usize = 120;

type Body = Arc<[u8]>;

/// Many sites serve the same robots.txt, so each distinct body is kept once.
#[derive(Default)]
struct DistinctBodies(HashSet<Body>);

impl DistinctBodies {
    fn share(&mut self, bytes: &[u8]) -> Body {
        if let Some(body) = self.0.get(bytes) {
            return body.clone();
        }
        let body = Body::from(bytes);
        self.0.insert(body.clone());
        body
    }
}

/// Gives a table, and a message for each damaged record.
///
/// With `follow_redirects` the table has a row for each capture of an origin, and without it a row for each record.
#[pyfunction]
pub fn read_warc(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    as_of: Option<&str>,
    follow_redirects: bool,
) -> PyResult<(PyTable, Vec<String>)> {
    let as_of = as_of
        .map(warc::parse_as_of)
        .transpose()
        .map_err(value_error)?;
    interruptible(py, move || {
        let mut records = Vec::new();
        let mut damage = Vec::new();
        let mut bodies = DistinctBodies::default();
        for path in &paths {
            warc::read(
                path,
                as_of,
                |record| records.push(record.map(|bytes| bodies.share(bytes))),
                |skipped| damage.push(skipped.to_string()),
            )
            .map_err(std::io::Error::from)?;
        }
        let table = if follow_redirects {
            let captures: Vec<_> = Archive::new(records).captures().collect();
            table_of(&captures, capture_batch)?
        } else {
            table_of(&records, record_batch)?
        };
        Ok((table, damage))
    })?
}

fn table_of<T>(rows: &[T], batch_of: fn(&[T]) -> PyResult<RecordBatch>) -> PyResult<PyTable> {
    let mut batches = Vec::new();
    for chunk in rows.chunks(ROWS_PER_BATCH) {
        batches.push(batch_of(chunk)?);
    }
    // An empty table still needs its schema.
    if batches.is_empty() {
        batches.push(batch_of(&[])?);
    }
    columns::table(batches)
}

fn capture_batch(captures: &[Capture<Body>]) -> PyResult<RecordBatch> {
    let origins = captures.iter().map(|capture| Some(&capture.origin));
    let statuses = captures.iter().map(|capture| capture.status);
    let dates = captures.iter().map(|capture| Some(capture.date));
    let bodies = captures.iter().map(|capture| &capture.body);
    columns::batch([
        ("origin", columns::of_texts(origins)),
        ("status", columns::of_statuses(statuses)),
        ("date", columns::of_dates(dates)),
        ("body", columns::of_bytes(bodies)),
    ])
}

fn record_batch(records: &[Record<Body>]) -> PyResult<RecordBatch> {
    let origins = records
        .iter()
        .map(|record| origin_of_robots_txt(&record.url));
    let urls = records.iter().map(|record| Some(&record.url));
    let locations = records.iter().map(|record| record.location.as_ref());
    let statuses = records.iter().map(|record| record.status);
    let dates = records.iter().map(|record| Some(record.date));
    let bodies = records.iter().map(|record| &record.body);
    columns::batch([
        ("origin", columns::of_texts(origins)),
        ("url", columns::of_texts(urls)),
        ("location", columns::of_texts(locations)),
        ("status", columns::of_statuses(statuses)),
        ("date", columns::of_dates(dates)),
        ("body", columns::of_bytes(bodies)),
    ])
}
