//! Takes one field from a JSON object without building the rest.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A JSON string that is borrowed unless it has escapes. A bare `Cow` would always be copied.
#[derive(serde::Deserialize)]
struct BorrowedString<'a>(#[serde(borrow)] Cow<'a, str>);

/// Visits an object, and keeps only the value of the field with this name.
struct FieldFinder<'a> {
    name: &'a str,
}

impl<'de> Visitor<'de> for FieldFinder<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(BorrowedString(name)) = map.next_key()? {
            if name == self.name {
                found = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }
}

/// Returns a field's text if it is a string, and its JSON otherwise. A field that is null or missing is empty.
///
/// A name such as `metadata.url` may also lead into an inner object.
pub(super) fn field<'a>(object: &'a [u8], name: &str) -> serde_json::Result<Cow<'a, str>> {
    let json = field_json(object, name)?;
    if !json.starts_with('"') {
        return Ok(Cow::Borrowed(json));
    }
    let BorrowedString(text) = serde_json::from_str(json)?;
    Ok(text)
}

fn field_json<'a>(object: &'a [u8], name: &str) -> serde_json::Result<&'a str> {
    let mut deserializer = serde_json::Deserializer::from_slice(object);
    let value = deserializer.deserialize_map(FieldFinder { name })?;
    deserializer.end()?;
    if let Some(value) = value {
        return Ok(value.get());
    }
    let Some((outer_name, inner_name)) = name.split_once('.') else {
        return Ok("");
    };
    // If the outer field is not an object, the inner one is merely missing.
    let inner_object = field_json(object, outer_name)?;
    Ok(field_json(inner_object.as_bytes(), inner_name).unwrap_or(""))
}

/// The names of an object's fields in alphabetical order, or `None` if the text is not an object.
pub(super) fn field_names(object: &[u8]) -> Option<Vec<String>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_slice(object).ok()?;
    Some(fields.into_keys().collect())
}
