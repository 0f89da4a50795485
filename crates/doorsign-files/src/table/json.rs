//! Takes one field from a JSON object without building the rest.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Field<'n>(&'n str);

impl<'de> Visitor<'de> for Field<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(Text(key)) = map.next_key()? {
            if key == self.0 {
                found = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }
}

/// A name such as `metadata.url` may also lead into an inner object.
fn raw_field<'a>(object: &'a [u8], name: &str) -> serde_json::Result<&'a str> {
    let mut json = serde_json::Deserializer::from_slice(object);
    let value = json.deserialize_map(Field(name))?;
    json.end()?;
    match (value, name.split_once('.')) {
        (None, Some((outer, inner))) => {
            Ok(raw_field(raw_field(object, outer)?.as_bytes(), inner).unwrap_or(""))
        }
        _ => Ok(value.map_or("", RawValue::get)),
    }
}

/// A string's text or another value's JSON. Empty for a field that is null or missing.
pub(super) fn field<'a>(object: &'a [u8], name: &str) -> Result<Cow<'a, str>, String> {
    let read = || {
        let value = raw_field(object, name)?;
        if value.starts_with('"') {
            serde_json::from_str(value).map(|Text(text)| text)
        } else {
            Ok(value.into())
        }
    };
    read().map_err(|error| format!("the line is not a JSON object ({error})"))
}

pub(super) fn names(object: &[u8]) -> Option<Vec<String>> {
    let object: std::collections::BTreeMap<String, &RawValue> =
        serde_json::from_slice(object).ok()?;
    Some(object.into_keys().collect())
}
