//! Takes html5gum's small events and gives whole tags and runs of text, reusing its buffers.

use std::convert::Infallible;

use html5gum::{Emitter, Reader, State, Tokenizer};

use crate::window::{self, Window, equal};

#[derive(Default)]
pub(super) struct Tag {
    pub name: Vec<u8>,
    pub self_closing: bool,
    /// Names and values, one after another.
    attribute_text: Vec<u8>,
    /// For each attribute, where its name starts, where its value starts, and where that ends.
    attributes: Vec<[usize; 3]>,
}

impl Tag {
    /// Of repeated attributes, the first counts.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let text = &self.attribute_text;
        let [_, value, end] = *self
            .attributes
            .iter()
            .find(|[start, value, _]| text[*start..*value] == *name.as_bytes())?;
        str::from_utf8(&text[value..end]).ok()
    }
}

pub(super) trait Visitor {
    /// Gives the state in which to read the element's content, if that is not markup.
    fn start(&mut self, tag: &Tag) -> Option<State>;
    fn end(&mut self, name: &[u8]);
    fn wants_text(&self) -> bool;
    fn text(&mut self, text: &str);
    fn in_foreign_content(&self) -> bool;
    fn is_done(&self) -> bool;
}

pub(super) fn tokenize(html: &str, visitor: &mut impl Visitor) {
    let collector = Collector {
        visitor,
        tag: Tag::default(),
        is_end: false,
        raw_element: Vec::new(),
        text: Vec::new(),
    };
    Tokenizer::new_with_emitter(Input(html.as_bytes()), collector).next();
}

/// html5gum's own reader looks for the end of a run one byte at a time.
struct Input<'a>(&'a [u8]);

impl Reader for Input<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.0.split_off_first().copied())
    }

    #[inline(always)]
    fn try_read_string(&mut self, text: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let is_text =
            |start: &[u8]| start.eq_ignore_ascii_case(text) && (!case_sensitive || start == text);
        let rest = self
            .0
            .split_at_checked(text.len())
            .filter(|(start, _)| is_text(start));
        Ok(rest.map(|(_, rest)| self.0 = rest).is_some())
    }

    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        stops: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let is_stop = |bytes| {
            stops
                .iter()
                .fold(Window::splat(0), |any, &stop| any | equal(bytes, stop))
        };
        let length = window::find(self.0, 0, is_stop).max(1);
        Ok(self.0.split_off(..length))
    }
}

struct Collector<'a, V> {
    visitor: &'a mut V,
    tag: Tag,
    is_end: bool,
    raw_element: Vec<u8>,
    text: Vec<u8>,
}

impl<V: Visitor> Collector<'_, V> {
    fn flush_text(&mut self) {
        if !self.text.is_empty() {
            self.visitor
                .text(str::from_utf8(&self.text).unwrap_or_default());
            self.text.clear();
        }
    }

    fn begin_tag(&mut self, is_end: bool) {
        self.tag.name.clear();
        self.tag.attribute_text.clear();
        self.tag.attributes.clear();
        (self.is_end, self.tag.self_closing) = (is_end, false);
    }

    fn extend_attribute(&mut self, piece: &[u8], from_field: usize) {
        self.tag.attribute_text.extend_from_slice(piece);
        if let Some(attribute) = self.tag.attributes.last_mut() {
            attribute[from_field..].fill(self.tag.attribute_text.len());
        }
    }
}

macro_rules! ignored_events {
    ($($name:ident($($argument:ty)?))*) => { $(fn $name(&mut self $(, _: $argument)?) {})* };
}

impl<V: Visitor> Emitter for Collector<'_, V> {
    /// The one token ends the pass early.
    type Token = ();

    ignored_events! {
        set_last_start_tag(Option<&[u8]>) emit_error(html5gum::Error) set_force_quirks()
        init_comment() push_comment(&[u8]) emit_current_comment()
        init_doctype() push_doctype_name(&[u8]) emit_current_doctype()
        set_doctype_public_identifier(&[u8]) set_doctype_system_identifier(&[u8])
        push_doctype_public_identifier(&[u8]) push_doctype_system_identifier(&[u8])
        init_processing_instruction() emit_current_processing_instruction()
        push_processing_instruction_target(&[u8]) push_processing_instruction_data(&[u8])
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<()> {
        self.visitor.is_done().then_some(())
    }

    fn emit_eof(&mut self) {
        self.flush_text();
    }

    fn emit_string(&mut self, text: &[u8]) {
        if self.visitor.wants_text() {
            self.text.extend_from_slice(text);
        }
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(true);
    }

    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.name.extend_from_slice(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.tag.attributes.push([self.tag.attribute_text.len(); 3]);
    }

    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.extend_attribute(piece, 1);
    }

    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.extend_attribute(piece, 2);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.flush_text();
        if self.is_end {
            self.visitor.end(&self.tag.name);
            return None;
        }
        self.visitor
            .start(&self.tag)
            .inspect(|_| self.raw_element.clone_from(&self.tag.name))
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end && self.tag.name == self.raw_element
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.visitor.in_foreign_content()
    }
}
