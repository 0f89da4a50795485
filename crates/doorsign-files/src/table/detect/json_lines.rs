//! Recognises JSON lines, and collects the names of their fields as columns.

use std::collections::HashSet;

use super::sample::SampleRow;
use crate::table::error::TableError;
use crate::table::json;
use crate::table::layout::{Form, Layout, find_column};

/// Objects leave out what they have no value for, so this many lines are searched for names.
const MAX_SAMPLE_OBJECTS: usize = 1000;

/// Returns `None` unless the first row that is not a comment is a JSON object.
pub(super) fn detect(
    rows: &[SampleRow],
    bytes: &[u8],
    key_names: &[&str],
) -> Result<Option<Layout>, TableError> {
    let Some(first) = rows.iter().find(|row| !row.starts_with_hash()) else {
        return Ok(None);
    };
    let Some(mut columns) = json::field_names(first.text) else {
        return Ok(None);
    };
    let key_in_first_object = find_column(&columns, key_names);

    let mut more_names = sampled_field_names(bytes);
    for name in key_names {
        if leads_to_inner_value(first.text, name) {
            more_names.push((*name).to_owned());
        }
    }
    let mut seen: HashSet<String> = columns.iter().cloned().collect();
    for name in more_names {
        if seen.insert(name.clone()) {
            columns.push(name);
        }
    }

    let Some(key) = key_in_first_object.or_else(|| find_column(&columns, key_names)) else {
        return Err(TableError::missing_column(
            key_names[0],
            &columns.join(", "),
        ));
    };
    Ok(Some(Layout {
        form: Form::Json,
        columns,
        key,
        ..Layout::plain_list()
    }))
}

/// Whether a line starts as an array, an indented document or a malformed object does.
pub(super) fn looks_like_json(line: &[u8]) -> bool {
    matches!(
        line.trim_ascii(),
        [b'{' | b'['] | [b'{', b'"' | b' ', ..] | [b'[', b'{' | b'"', ..]
    )
}

fn sampled_field_names(bytes: &[u8]) -> Vec<String> {
    bytes
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .take(MAX_SAMPLE_OBJECTS)
        .filter_map(json::field_names)
        .flatten()
        .collect()
}

/// Whether a dotted name such as `metadata.url` finds a value in the object.
fn leads_to_inner_value(object: &[u8], name: &str) -> bool {
    name.contains('.') && json::field(object, name).is_ok_and(|value| !value.is_empty())
}
