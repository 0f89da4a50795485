//! Goes through the named fields of a `Serialize` struct.
//!
//! This is how JSON, CSV and Python's classes all follow from one type, with no map or dict built on the way.

use serde::ser::{Error, Impossible, Serialize, SerializeMap, SerializeStruct, Serializer};

/// Takes the fields of a struct one by one, in their order.
pub trait FieldSink {
    /// Why a value cannot be taken.
    type Error: Error;

    /// Takes one field.
    fn take_field(
        &mut self,
        name: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<(), Self::Error>;
}

/// Gives each field of `row` to `sink`. It fails if `row` is not a struct.
pub fn for_each_field<S: FieldSink>(row: &impl Serialize, sink: &mut S) -> Result<(), S::Error> {
    row.serialize(FieldVisitor(sink))
}

struct FieldVisitor<'a, S>(&'a mut S);

impl<S: FieldSink> SerializeStruct for FieldVisitor<'_, S> {
    type Ok = ();
    type Error = S::Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), S::Error> {
        self.0.take_field(name, value)
    }

    fn end(self) -> Result<(), S::Error> {
        Ok(())
    }
}

/// A struct with a flattened field is serialized as a map, one whole entry at a time.
impl<S: FieldSink> SerializeMap for FieldVisitor<'_, S> {
    type Ok = ();
    type Error = S::Error;

    fn serialize_entry<K, V>(&mut self, key: &K, value: &V) -> Result<(), S::Error>
    where
        K: Serialize + ?Sized,
        V: Serialize + ?Sized,
    {
        match serde_json::to_value(key) {
            Ok(serde_json::Value::String(name)) => self.0.take_field(&name, value),
            _ => Err(not_a_struct()),
        }
    }

    fn serialize_key<T: Serialize + ?Sized>(&mut self, _: &T) -> Result<(), S::Error> {
        Err(not_a_struct())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, _: &T) -> Result<(), S::Error> {
        Err(not_a_struct())
    }

    fn end(self) -> Result<(), S::Error> {
        Ok(())
    }
}

fn not_a_struct<E: Error>() -> E {
    E::custom("a row must be a struct")
}

/// Writes the methods of `Serializer` for values that have no named fields.
macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<$output, S::Error> {
            Err(not_a_struct())
        }
    )*};
}

impl<S: FieldSink> Serializer for FieldVisitor<'_, S> {
    type Ok = ();
    type Error = S::Error;
    type SerializeStruct = Self;
    type SerializeMap = Self;
    type SerializeSeq = Impossible<(), S::Error>;
    type SerializeTuple = Impossible<(), S::Error>;
    type SerializeTupleStruct = Impossible<(), S::Error>;
    type SerializeTupleVariant = Impossible<(), S::Error>;
    type SerializeStructVariant = Impossible<(), S::Error>;

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, S::Error> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, S::Error> {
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
        serialize_seq(Option<usize>) -> Impossible<(), S::Error>;
        serialize_tuple(usize) -> Impossible<(), S::Error>;
        serialize_tuple_struct(&'static str, usize) -> Impossible<(), S::Error>;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Impossible<(), S::Error>;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Impossible<(), S::Error>;
    }
}
