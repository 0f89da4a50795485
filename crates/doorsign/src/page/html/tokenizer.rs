//! Assembles html5gum's small events into whole tags and runs of text.
//!
//! html5gum's own emitter allocates for every tag and attribute. This one reuses its buffers.

use html5gum::{Emitter, State, Tokenizer};

use super::input::Input;

/// A start or end tag. Its name and the names of its attributes are in lower case.
#[derive(Default)]
pub(super) struct Tag {
    pub is_self_closing: bool,
    name: Vec<u8>,
    /// The names and values of all the attributes, with nothing between them.
    attribute_text: Vec<u8>,
    attributes: Vec<AttributeOffsets>,
}

/// The place of one attribute in [`Tag::attribute_text`]. Its name ends where its value starts.
struct AttributeOffsets {
    name_start: usize,
    value_start: usize,
    value_end: usize,
}

impl Tag {
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The value of an attribute. If it is repeated, the first counts.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let text = &self.attribute_text;
        for offsets in &self.attributes {
            if text[offsets.name_start..offsets.value_start] == *name.as_bytes() {
                return str::from_utf8(&text[offsets.value_start..offsets.value_end]).ok();
            }
        }
        None
    }

    fn clear(&mut self) {
        self.is_self_closing = false;
        self.name.clear();
        self.attribute_text.clear();
        self.attributes.clear();
    }
}

/// Receives the tags and text of a document.
pub(super) trait Visitor {
    /// Returns the state in which to read the element's content, if that is not markup.
    fn start_tag(&mut self, tag: &Tag) -> Option<State>;

    fn end_tag(&mut self, name: &[u8]);

    /// Whether the text at the current position should be collected and passed to [`Self::text`].
    fn wants_text(&self) -> bool;

    /// Receives all the text between two tags, with its entities decoded.
    fn text(&mut self, text: &str);

    /// Whether `<![CDATA[` starts text here, as in XML. In plain HTML it starts a comment.
    fn allows_cdata(&self) -> bool;

    /// Whether the rest of the document can be skipped.
    fn is_done(&self) -> bool;
}

pub(super) fn tokenize(html: &str, visitor: &mut impl Visitor) {
    let collector = Collector {
        visitor,
        tag: Tag::default(),
        is_end_tag: false,
        raw_text_element: Vec::new(),
        text: Vec::new(),
    };
    // The collector yields a token only to stop early, so one call reads all that is needed.
    Tokenizer::new_with_emitter(Input::new(html), collector).next();
}

struct Collector<'a, V> {
    visitor: &'a mut V,
    /// The tag that is being read.
    tag: Tag,
    is_end_tag: bool,
    /// The name of the last element, such as `script`, whose content only its own end tag can end.
    raw_text_element: Vec<u8>,
    /// The text since the last tag.
    text: Vec<u8>,
}

impl<V: Visitor> Collector<'_, V> {
    fn flush_text(&mut self) {
        if !self.text.is_empty() {
            let text = str::from_utf8(&self.text).unwrap_or_default();
            self.visitor.text(text);
            self.text.clear();
        }
    }
}

impl<V: Visitor> Emitter for Collector<'_, V> {
    type Token = ();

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
        self.tag.clear();
        self.is_end_tag = false;
    }

    fn init_end_tag(&mut self) {
        self.tag.clear();
        self.is_end_tag = true;
    }

    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.name.extend_from_slice(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        let end = self.tag.attribute_text.len();
        self.tag.attributes.push(AttributeOffsets {
            name_start: end,
            value_start: end,
            value_end: end,
        });
    }

    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.tag.attribute_text.extend_from_slice(piece);
        let end = self.tag.attribute_text.len();
        if let Some(offsets) = self.tag.attributes.last_mut() {
            offsets.value_start = end;
            offsets.value_end = end;
        }
    }

    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.tag.attribute_text.extend_from_slice(piece);
        let end = self.tag.attribute_text.len();
        if let Some(offsets) = self.tag.attributes.last_mut() {
            offsets.value_end = end;
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.flush_text();
        if self.is_end_tag {
            self.visitor.end_tag(&self.tag.name);
            return None;
        }
        let raw_text_state = self.visitor.start_tag(&self.tag)?;
        self.raw_text_element.clone_from(&self.tag.name);
        Some(raw_text_state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.tag.name == self.raw_text_element
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.visitor.allows_cdata()
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    // Errors, comments, doctypes and processing instructions say nothing to robots.
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_force_quirks(&mut self) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn init_processing_instruction(&mut self) {}
    fn emit_current_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
}
