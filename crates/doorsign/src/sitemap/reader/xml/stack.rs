//! The stack of open elements.

use super::draft::Field;
use super::tag::StartTag;
use crate::sitemap::Position;

/// Unknown elements that are nested deeper are only counted, which bounds memory and searches.
const MAX_DEPTH: usize = 32;

/// What an element means in a sitemap.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// `urlset`, `sitemapindex`, or the root of a feed.
    Root,
    /// `url`, `sitemap`, or an item of a feed.
    Entry,
    /// A child of an entry, such as `loc`.
    Field(Field),
    /// An image, a video or a news article.
    Extension,
    /// Any element within one of those.
    ExtensionField,
    /// An element whose content is not read.
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct OpenElement {
    pub role: Role,
    pub position: Position,
    /// The offset of its name in [`ElementStack::names`].
    name_start: usize,
}

/// The open elements. An element's depth is its index, so the outermost has depth 0.
#[derive(Default)]
pub(super) struct ElementStack {
    elements: Vec<OpenElement>,
    /// The names of all the elements in one string, so that opening an element allocates nothing.
    names: String,
    /// The number of open elements that were too deep to store.
    unstored: usize,
}

impl ElementStack {
    /// Returns false if the element is too deep to store.
    #[inline]
    pub fn push(&mut self, tag: &StartTag, role: Role) -> bool {
        let is_too_deep = match role {
            Role::Other => self.len() >= MAX_DEPTH,
            // An extension still has room for its fields when unknown elements surround it.
            Role::ExtensionField => self.len() >= 2 * MAX_DEPTH,
            // The other roles cannot nest within themselves.
            _ => false,
        };
        if is_too_deep {
            self.unstored += 1;
            return false;
        }
        self.elements.push(OpenElement {
            role,
            position: tag.position,
            name_start: self.names.len(),
        });
        self.names.push_str(tag.name);
        true
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some(element) = self.elements.pop() {
            self.names.truncate(element.name_start);
        }
    }

    /// Closes one of the elements that were too deep to store. Returns false if there is none.
    pub fn pop_unstored(&mut self) -> bool {
        if self.unstored == 0 {
            return false;
        }
        self.unstored -= 1;
        true
    }

    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn innermost(&self) -> Option<OpenElement> {
        self.elements.last().copied()
    }

    pub fn innermost_role(&self) -> Option<Role> {
        self.elements.last().map(|element| element.role)
    }

    /// The name of the innermost element, without its prefix.
    pub fn innermost_local_name(&self) -> &str {
        let name = self.name_at(self.len() - 1);
        name.rsplit(':').next().unwrap_or(name)
    }

    #[inline]
    pub fn name_at(&self, depth: usize) -> &str {
        let start = self.elements[depth].name_start;
        match self.elements.get(depth + 1) {
            Some(child) => &self.names[start..child.name_start],
            None => &self.names[start..],
        }
    }

    /// The depth of the innermost element with this name.
    #[inline]
    pub fn depth_of_name(&self, name: &str) -> Option<usize> {
        (0..self.len()).rfind(|&depth| self.name_at(depth) == name)
    }

    pub fn depth_of_entry(&self) -> Option<usize> {
        self.elements
            .iter()
            .position(|element| element.role == Role::Entry)
    }

    /// Whether any open element is part of the sitemap, and not just of some text around it.
    pub fn has_sitemap_element(&self) -> bool {
        self.elements
            .iter()
            .any(|element| element.role != Role::Other)
    }
}
