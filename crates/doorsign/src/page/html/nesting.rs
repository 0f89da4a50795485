//! Where in the document the reader is. A few counters stand in for a browser's stack of open elements.

use super::tokenizer::Tag;

/// The open elements that change what other elements mean.
#[derive(Default)]
pub(super) struct Nesting {
    is_in_body: bool,
    open_templates: u32,
    open_noscripts: u32,
    /// The number of open `svg` and `math` elements, which the HTML standard calls foreign content.
    open_foreign: u32,
}

impl Nesting {
    pub fn open(&mut self, tag: &Tag) {
        match tag.name() {
            // These elements can be in the head, so they do not start the body.
            b"html" | b"head" | b"title" | b"meta" | b"link" | b"script" | b"style" | b"base" => {}
            b"noscript" => self.open_noscripts += 1,
            b"template" => self.open_templates += 1,
            b"svg" | b"math" if !tag.is_self_closing => {
                self.open_foreign += 1;
                self.note_body_content();
            }
            // Browsers close an unclosed `svg` at these elements.
            b"div" | b"p" => {
                self.open_foreign = 0;
                self.note_body_content();
            }
            b"body" => {
                self.open_foreign = 0;
                self.is_in_body = true;
            }
            _ => self.note_body_content(),
        }
    }

    /// An element that cannot be in the head starts the body, even without a `body` tag.
    fn note_body_content(&mut self) {
        // Many heads hold a tracking pixel in `noscript`, which must not end them.
        if !self.is_in_body && !self.is_in_noscript() && !self.is_in_template() {
            self.is_in_body = true;
        }
    }

    /// Visible text starts the body too.
    pub fn note_text(&mut self, text: &str) {
        if !self.is_in_body && !text.trim_ascii().is_empty() {
            self.note_body_content();
        }
    }

    pub fn close(&mut self, name: &[u8]) {
        match name {
            b"noscript" => self.open_noscripts = self.open_noscripts.saturating_sub(1),
            b"template" => self.open_templates = self.open_templates.saturating_sub(1),
            b"svg" | b"math" => self.open_foreign = self.open_foreign.saturating_sub(1),
            _ => {}
        }
    }

    pub fn is_in_body(&self) -> bool {
        self.is_in_body
    }

    pub fn is_in_template(&self) -> bool {
        self.open_templates > 0
    }

    pub fn is_in_noscript(&self) -> bool {
        self.open_noscripts > 0
    }

    pub fn is_in_foreign_content(&self) -> bool {
        self.open_foreign > 0
    }
}

/// Finds the end of an element with the `data-nosnippet` attribute, by counting tags of the same name.
#[derive(Default)]
pub(super) struct NoSnippetTracker {
    name: Vec<u8>,
    /// How many elements of that name are open, from the one with the attribute inwards.
    depth: u32,
}

impl NoSnippetTracker {
    pub fn open(&mut self, tag: &Tag) {
        if self.is_inside() {
            if tag.name() == self.name {
                self.depth += 1;
            }
            return;
        }
        // Google honours the attribute on these elements only.
        let can_have_attribute = matches!(tag.name(), b"span" | b"div" | b"section");
        if can_have_attribute && tag.attribute("data-nosnippet").is_some() {
            self.name = tag.name().to_vec();
            self.depth = 1;
        }
    }

    pub fn close(&mut self, name: &[u8]) {
        if self.is_inside() && name == self.name {
            self.depth -= 1;
        }
    }

    pub fn is_inside(&self) -> bool {
        self.depth > 0
    }
}

/// Whether an element continues the current line of text.
pub(super) fn is_inline(name: &[u8]) -> bool {
    matches!(
        name,
        b"a" | b"b"
            | b"i"
            | b"u"
            | b"s"
            | b"q"
            | b"em"
            | b"strong"
            | b"span"
            | b"code"
            | b"small"
            | b"sub"
            | b"sup"
            | b"abbr"
            | b"mark"
            | b"time"
            | b"font"
            | b"cite"
            | b"wbr"
            | b"kbd"
            | b"var"
            | b"ins"
            | b"del"
            | b"bdi"
    )
}
