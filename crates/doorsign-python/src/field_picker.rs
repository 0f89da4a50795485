//! Converts only those fields of a `Serialize` struct that a Python class has.
//!
//! Turning the whole struct into a dict first would add half again to the time of reading a small page.

use pyo3::prelude::*;
use pythonize::{PythonizeError, pythonize};
use serde::ser::{Error, Impossible, Serialize, SerializeMap, SerializeStruct, Serializer};

use crate::convert::Object;

/// A serializer that puts each named field of a struct into its slot, unless the slot is filled already.
pub struct FieldPicker<'a, 'py> {
    pub py: Python<'py>,
    pub names: &'a [String],
    /// There is one slot for each name.
    pub slots: &'a mut [Option<Object<'py>>],
}

impl FieldPicker<'_, '_> {
    fn pick(
        &mut self,
        name: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<(), PythonizeError> {
        if let Some(position) = self.names.iter().position(|wanted| wanted == name)
            && self.slots[position].is_none()
        {
            self.slots[position] = Some(pythonize(self.py, value)?);
        }
        Ok(())
    }
}

impl SerializeStruct for FieldPicker<'_, '_> {
    type Ok = ();
    type Error = PythonizeError;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Self::Error> {
        self.pick(name, value)
    }

    fn end(self) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// A struct with a flattened field is serialized as a map, one whole entry at a time.
impl SerializeMap for FieldPicker<'_, '_> {
    type Ok = ();
    type Error = PythonizeError;

    fn serialize_entry<K, V>(&mut self, key: &K, value: &V) -> Result<(), Self::Error>
    where
        K: Serialize + ?Sized,
        V: Serialize + ?Sized,
    {
        let name: String = pythonize(self.py, key)?.extract()?;
        self.pick(&name, value)
    }

    fn serialize_key<T: Serialize + ?Sized>(&mut self, _: &T) -> Result<(), Self::Error> {
        Err(not_a_struct())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, _: &T) -> Result<(), Self::Error> {
        Err(not_a_struct())
    }

    fn end(self) -> Result<(), Self::Error> {
        Ok(())
    }
}

fn not_a_struct() -> PythonizeError {
    PythonizeError::custom("a result must be a struct")
}

/// Writes the methods of `Serializer` for values that have no named fields.
macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<$output, PythonizeError> {
            Err(not_a_struct())
        }
    )*};
}

type Refused = Impossible<(), PythonizeError>;

impl Serializer for FieldPicker<'_, '_> {
    type Ok = ();
    type Error = PythonizeError;
    type SerializeStruct = Self;
    type SerializeMap = Self;
    type SerializeSeq = Refused;
    type SerializeTuple = Refused;
    type SerializeTupleStruct = Refused;
    type SerializeTupleVariant = Refused;
    type SerializeStructVariant = Refused;

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, PythonizeError> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, PythonizeError> {
        Ok(self)
    }

    refuse! {
        serialize_bool(bool) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_u32(u32) -> ();
        serialize_u64(u64) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_none() -> ();
        serialize_some<T>(&T) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_unit_variant(&'static str, u32, &'static str) -> ();
        serialize_newtype_struct<T>(&'static str, &T) -> ();
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> ();
        serialize_seq(Option<usize>) -> Refused;
        serialize_tuple(usize) -> Refused;
        serialize_tuple_struct(&'static str, usize) -> Refused;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Refused;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Refused;
    }
}
