//! The fields of a struct, each as JSON, so that CSV follows from the same `Serialize` as JSON does.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::Formatter;

/// One struct as JSON, with the place of each of its own fields. The buffers are reused from row to row.
#[derive(Default)]
pub struct JsonFields {
    json: Vec<u8>,
    fields: Vec<Field>,
}

struct Field {
    /// Where its quoted name starts. A colon stands between the name and the value.
    start: usize,
    value: Range<usize>,
}

impl JsonFields {
    pub fn read(&mut self, row: &impl Serialize) -> io::Result<()> {
        self.json.clear();
        self.fields.clear();
        let written = Cell::new(0);
        let writer = CountingWriter {
            json: &mut self.json,
            written: &written,
        };
        let formatter = FieldFinder {
            fields: &mut self.fields,
            written: &written,
            depth: 0,
        };
        Ok(row.serialize(&mut serde_json::Serializer::with_formatter(
            writer, formatter,
        ))?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| {
            let quoted =
                str::from_utf8(&self.json[field.start..field.value.start]).unwrap_or_default();
            quoted.trim_matches(['"', ':'])
        })
    }

    pub fn values(&self) -> impl Iterator<Item = &[u8]> {
        self.fields
            .iter()
            .map(|field| &self.json[field.value.clone()])
    }
}

struct CountingWriter<'a> {
    json: &'a mut Vec<u8>,
    written: &'a Cell<usize>,
}

impl Write for CountingWriter<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.json.extend_from_slice(bytes);
        self.written.set(self.json.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes compact JSON, and notes where the fields of the outermost object lie.
struct FieldFinder<'a> {
    fields: &'a mut Vec<Field>,
    written: &'a Cell<usize>,
    depth: usize,
}

impl FieldFinder<'_> {
    fn open_field(&mut self) -> Option<&mut Field> {
        self.fields.last_mut().filter(|_| self.depth == 1)
    }
}

impl Formatter for FieldFinder<'_> {
    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        if !first {
            writer.write_all(b",")?;
        }
        if self.depth == 1 {
            self.fields.push(Field {
                start: self.written.get(),
                value: 0..0,
            });
        }
        Ok(())
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b":")?;
        let position = self.written.get();
        if let Some(field) = self.open_field() {
            field.value.start = position;
        }
        Ok(())
    }

    fn end_object_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        let position = self.written.get();
        if let Some(field) = self.open_field() {
            field.value.end = position;
        }
        Ok(())
    }
}
