//! Reads back the tables that `read_warc` made, whatever types a round trip through another library gave them.

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, TimestampMicrosecondType};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_schema::{DataType, TimeUnit};
use doorsign::urls::origin_of;
use doorsign_bulk::warc::Record;
use doorsign_bulk::{Capture, Timestamp};
use pyo3::prelude::*;

use crate::columns::{self, strings};
use crate::convert::value_error;

/// The rows of a table whose redirects have been followed. `parse` turns each body into what is kept of it.
pub fn read_captures<B>(
    batch: &RecordBatch,
    parse: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<Capture<B>>> {
    let origins = columns::as_text(column(batch, "origin")?)?;
    let mut captures = Vec::new();
    for (origin, response) in strings(&origins).zip(read_responses(batch, parse)?) {
        let Some(origin) = origin.and_then(origin_of) else {
            return Err(value_error(
                "a capture's origin is not of the form https://host",
            ));
        };
        captures.push(Capture {
            origin,
            status: response.status,
            date: response.date,
            body: response.body,
        });
    }
    Ok(captures)
}

/// The rows of a table whose redirects are still to be followed.
pub fn read_records<B>(
    batch: &RecordBatch,
    parse: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<Record<B>>> {
    let urls = columns::as_text(column(batch, "url")?)?;
    let locations = columns::as_text(column(batch, "location")?)?;
    let addresses = strings(&urls).zip(strings(&locations));
    let mut records = Vec::new();
    for ((url, location), response) in addresses.zip(read_responses(batch, parse)?) {
        records.push(Record {
            url: url.unwrap_or_default().to_owned(),
            location: location.map(str::to_owned),
            status: response.status,
            date: response.date,
            body: response.body,
        });
    }
    Ok(records)
}

/// The columns that both kinds of table have.
struct StoredResponse<B> {
    /// `None` if no whole answer came.
    status: Option<u16>,
    date: Timestamp,
    body: B,
}

fn read_responses<B>(
    batch: &RecordBatch,
    mut parse: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<StoredResponse<B>>> {
    let date_type = DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()));
    let statuses = column_as(batch, "status", &DataType::Int32)?;
    let dates = column_as(batch, "date", &date_type)?;
    let bodies = column_as(batch, "body", &DataType::BinaryView)?;
    let statuses = statuses.as_primitive::<Int32Type>();
    let dates = dates.as_primitive::<TimestampMicrosecondType>();

    let mut responses = Vec::new();
    for ((status, date), body) in statuses.iter().zip(dates).zip(bodies.as_binary_view()) {
        let microseconds = date.ok_or_else(|| value_error("a capture has no date"))?;
        let mut status = status.and_then(|number| u16::try_from(number).ok());
        // A success whose body is missing must not pass for an empty file.
        if body.is_none() && matches!(status, Some(200..300)) {
            status = None;
        }
        responses.push(StoredResponse {
            status,
            date: Timestamp::from_microsecond(microseconds).map_err(value_error)?,
            body: parse(body.unwrap_or_default()),
        });
    }
    Ok(responses)
}

fn column<'a>(batch: &'a RecordBatch, name: &str) -> PyResult<&'a ArrayRef> {
    let column = batch.column_by_name(name);
    column.ok_or_else(|| value_error(format!("the table of captures has no column {name:?}")))
}

fn column_as(batch: &RecordBatch, name: &str, data_type: &DataType) -> PyResult<ArrayRef> {
    cast(column(batch, name)?, data_type).map_err(value_error)
}
