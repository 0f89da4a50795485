//! Arrow columns in and out.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BinaryArray, Int32Array, RecordBatch, StringArray, TimestampMicrosecondArray,
};
use arrow_cast::cast;
use arrow_schema::DataType;
use doorsign_bulk::Timestamp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3_arrow::PyTable;

use crate::convert::value_error;

/// The text of a column, in any of Arrow's encodings. A table of one column counts as that column.
pub fn as_text(column: &ArrayRef) -> PyResult<ArrayRef> {
    match column.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Ok(column.clone()),
        DataType::Null | DataType::Dictionary(..) => {
            cast(column, &DataType::Utf8View).map_err(value_error)
        }
        DataType::Struct(fields) if fields.len() == 1 => as_text(column.as_struct().column(0)),
        other => Err(PyTypeError::new_err(format!(
            "expected one column of text, not {other}"
        ))),
    }
}

/// The values of a column that [`as_text`] gave.
pub fn strings(text: &ArrayRef) -> Box<dyn Iterator<Item = Option<&str>> + '_> {
    match text.data_type() {
        DataType::Utf8 => Box::new(text.as_string::<i32>().iter()),
        DataType::LargeUtf8 => Box::new(text.as_string::<i64>().iter()),
        _ => Box::new(text.as_string_view().iter()),
    }
}

pub fn of_texts(values: impl Iterator<Item = Option<impl AsRef<str>>>) -> ArrayRef {
    Arc::new(StringArray::from_iter(values))
}

pub fn of_bytes(values: impl Iterator<Item = impl AsRef<[u8]>>) -> ArrayRef {
    Arc::new(BinaryArray::from_iter_values(values))
}

/// Statuses are signed, because Spark has no unsigned types.
pub fn of_statuses(values: impl Iterator<Item = Option<u16>>) -> ArrayRef {
    let numbers = values.map(|status| status.map(i32::from));
    Arc::new(Int32Array::from_iter(numbers))
}

pub fn of_dates(values: impl Iterator<Item = Option<Timestamp>>) -> ArrayRef {
    let microseconds = values.map(|date| date.map(Timestamp::as_microsecond));
    Arc::new(TimestampMicrosecondArray::from_iter(microseconds).with_timezone("UTC"))
}

/// Puts named columns together. All are nullable, so that every batch of a table has the same schema.
pub fn batch<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> PyResult<RecordBatch> {
    let nullable = columns
        .into_iter()
        .map(|(name, column)| (name, column, true));
    RecordBatch::try_from_iter_with_nullable(nullable).map_err(value_error)
}

/// There must be at least one batch, for its schema.
pub fn table(batches: Vec<RecordBatch>) -> PyResult<PyTable> {
    let schema = batches[0].schema();
    PyTable::try_new(batches, schema)
}
