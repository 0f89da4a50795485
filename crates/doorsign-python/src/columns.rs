//! Arrow columns in and out.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, TimestampMicrosecondType};
use arrow_array::{Array, ArrayRef, Int32Array, RecordBatch, TimestampMicrosecondArray};
use arrow_cast::cast;
use arrow_schema::{DataType, TimeUnit};
use doorsign_bulk::Timestamp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3_arrow::PyTable;

use crate::convert::invalid;

/// The text of a column, in any of Arrow's encodings. A table of one column counts as that column.
pub fn text(column: &ArrayRef) -> PyResult<ArrayRef> {
    match column.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Ok(column.clone()),
        DataType::Null | DataType::Dictionary(..) => {
            cast(column, &DataType::Utf8View).map_err(invalid)
        }
        DataType::Struct(fields) if fields.len() == 1 => text(column.as_struct().column(0)),
        other => Err(PyTypeError::new_err(format!(
            "expected one column of text, not {other}"
        ))),
    }
}

/// The values of what [`text`] gave.
pub fn strings(text: &ArrayRef) -> Box<dyn Iterator<Item = Option<&str>> + '_> {
    match text.data_type() {
        DataType::Utf8 => Box::new(text.as_string::<i32>().iter()),
        DataType::LargeUtf8 => Box::new(text.as_string::<i64>().iter()),
        _ => Box::new(text.as_string_view().iter()),
    }
}

pub fn named<'a>(batch: &'a RecordBatch, name: &str) -> PyResult<&'a ArrayRef> {
    batch
        .column_by_name(name)
        .ok_or_else(|| invalid(format!("the table of captures has no column {name:?}")))
}

/// The status, date and body of each row, whatever types a round trip through another library gave them.
pub fn answers<B>(
    batch: &RecordBatch,
    mut convert: impl FnMut(&[u8]) -> B,
) -> PyResult<Vec<(Option<u16>, Timestamp, B)>> {
    let column = |name, kind| cast(named(batch, name)?, &kind).map_err(invalid);
    let (statuses, bodies) = (
        column("status", DataType::Int32)?,
        column("body", DataType::BinaryView)?,
    );
    let dates = column(
        "date",
        DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
    )?;
    let rows = statuses
        .as_primitive::<Int32Type>()
        .iter()
        .zip(dates.as_primitive::<TimestampMicrosecondType>());
    let mut answer = |status: Option<i32>, date: Option<i64>, body: Option<&[u8]>| {
        let date =
            Timestamp::from_microsecond(date.ok_or_else(|| invalid("a capture has no date"))?)
                .map_err(invalid)?;
        // A success whose body is missing must not pass for an empty file.
        let status = status.filter(|status| body.is_some() || !(200..300).contains(status));
        Ok((
            status.and_then(|status| status.try_into().ok()),
            date,
            convert(body.unwrap_or_default()),
        ))
    };
    rows.zip(bodies.as_binary_view())
        .map(|((status, date), body)| answer(status, date, body))
        .collect()
}

pub fn statuses(values: impl Iterator<Item = Option<u16>>) -> ArrayRef {
    Arc::new(
        values
            .map(|status| status.map(i32::from))
            .collect::<Int32Array>(),
    )
}

pub fn dates(values: impl Iterator<Item = Option<Timestamp>>) -> ArrayRef {
    let microseconds = values.map(|date| date.map(Timestamp::as_microsecond));
    Arc::new(
        microseconds
            .collect::<TimestampMicrosecondArray>()
            .with_timezone("UTC"),
    )
}

pub fn batch<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> PyResult<RecordBatch> {
    let nullable = columns
        .into_iter()
        .map(|(name, column)| (name, column, true));
    RecordBatch::try_from_iter_with_nullable(nullable).map_err(invalid)
}

/// There must be at least one batch, for its schema.
pub fn table(batches: Vec<RecordBatch>) -> PyResult<PyTable> {
    let schema = batches[0].schema();
    PyTable::try_new(batches, schema)
}
