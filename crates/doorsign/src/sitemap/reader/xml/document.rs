//! Builds entries from the tags and text of a URL set, an index or a feed.
//!
//! Each element is given a [`Role`] when it opens, and its text is used when it closes. A missing end
//! tag is supplied at the next field or entry, so one broken entry never costs the rest of the file.

use quick_xml::events::BytesStart;
use url::Url;

use super::draft::{DraftEntry, Field};
use super::extensions::{self, DraftExtension};
use super::namespaces::Namespaces;
use super::stack::{ElementStack, Role};
use super::tag::StartTag;
use crate::sitemap::fault::quoted;
use crate::sitemap::reader::output::Output;
use crate::sitemap::vocabulary::Extension;
use crate::sitemap::{FaultKind, Format, Position};

/// Google's limit for one news sitemap.
const MAX_NEWS_ARTICLES: usize = 1000;

#[derive(Default)]
pub(super) struct Document {
    stack: ElementStack,
    namespaces: Namespaces,
    root_prefix: String,
    /// The text of the open field.
    field_text: String,
    draft: DraftEntry,
    extension: Option<DraftExtension>,
    news_count: usize,
}

impl Document {
    #[inline]
    pub fn add_text(&mut self, text: &str) {
        match self.stack.innermost_role() {
            Some(Role::Field(_) | Role::ExtensionField) => self.field_text.push_str(text),
            Some(Role::Entry) => self.draft.add_loose_text(text),
            _ => {}
        }
    }

    /// Handles a start tag.
    pub fn open(&mut self, tag: &BytesStart, position: Position, output: &mut Output) {
        let tag = StartTag::new(tag, position);
        if tag.may_declare_prefixes() {
            self.namespaces.declare(&tag);
        }
        let role = if self.starts_entry(&tag, output.format) {
            self.open_entry(&tag, output)
        } else {
            self.open_other(&tag, output)
        };
        if self.stack.push(&tag, role) {
            self.field_text.clear();
        }
    }

    /// Whether a tag is in the same vocabulary as the root, rather than in an extension's.
    fn is_in_root_vocabulary(&self, tag: &StartTag) -> bool {
        tag.prefix.is_empty() || tag.prefix == self.root_prefix
    }

    fn starts_entry(&self, tag: &StartTag, format: Option<Format>) -> bool {
        match (format, tag.local_name) {
            (Some(Format::UrlSet | Format::Index), "url" | "sitemap") => {
                // An extension can have a `url` element of its own.
                let is_in_extension =
                    self.extension.is_some() || self.stack.innermost_role() == Some(Role::Other);
                if self.is_in_root_vocabulary(tag) && !is_in_extension {
                    return true;
                }
                // The same name as the open entry's most likely means that its end tags are missing.
                let open_entry = self.stack.depth_of_entry();
                open_entry.is_some_and(|depth| self.stack.name_at(depth) == tag.name)
            }
            (Some(Format::Rss), "item") | (Some(Format::Atom), "entry") => {
                self.is_in_root_vocabulary(tag)
            }
            _ => false,
        }
    }

    fn open_entry(&mut self, tag: &StartTag, output: &mut Output) -> Role {
        if let Some(depth) = self.stack.depth_of_entry() {
            self.close_unclosed(depth, tag.position, output);
        }
        self.draft.entry.position = tag.position;
        self.draft.is_sitemap = tag.local_name == "sitemap";
        let is_index = output.format == Some(Format::Index);
        if self.draft.is_sitemap != is_index {
            let message = format!(
                "<{}> does not belong in this kind of sitemap",
                tag.local_name
            );
            output.add_fault(FaultKind::BadElement, tag.position, message);
        }
        Role::Entry
    }

    /// Opens any element that does not start an entry.
    fn open_other(&mut self, tag: &StartTag, output: &mut Output) -> Role {
        if output.format.is_none() {
            return self.open_possible_root(tag, output);
        }
        // A field has no children, so its end tag must be missing.
        if let Some(Role::Field(_)) = self.stack.innermost_role() {
            self.close_unclosed(self.stack.len() - 1, tag.position, output);
        }
        match self.stack.innermost_role() {
            Some(Role::Entry) => match output.format {
                Some(Format::Rss) => self.open_child_of_rss_item(tag),
                Some(Format::Atom) => self.open_child_of_atom_entry(tag, output),
                _ => self.open_child_of_sitemap_entry(tag, output),
            },
            Some(Role::Extension | Role::ExtensionField) => {
                if let Some(extension) = &mut self.extension {
                    extension.open_field(tag);
                }
                Role::ExtensionField
            }
            _ => Role::Other,
        }
    }

    /// Unknown elements before the root are skipped, because servers print warnings in markup there.
    fn open_possible_root(&mut self, tag: &StartTag, output: &mut Output) -> Role {
        output.format = match tag.local_name {
            "urlset" => Some(Format::UrlSet),
            "sitemapindex" => Some(Format::Index),
            "rss" | "RDF" => Some(Format::Rss),
            "feed" => Some(Format::Atom),
            name if name.eq_ignore_ascii_case("html") => {
                let message = "this is an HTML page, not a sitemap";
                output.add_fault(FaultKind::NotASitemap, tag.position, message);
                return Role::Other;
            }
            _ => return Role::Other,
        };
        if output.is_sitemap_xml() {
            self.namespaces.check_root(tag, output);
        }
        if let Some(base) = tag.attribute("xml:base") {
            output.base = Url::options()
                .base_url(output.base.as_ref())
                .parse(&base)
                .ok();
        }
        self.root_prefix = tag.prefix.to_owned();
        Role::Root
    }

    fn open_child_of_rss_item(&self, tag: &StartTag) -> Role {
        match tag.local_name {
            "link" if self.is_in_root_vocabulary(tag) => Role::Field(Field::Loc),
            "guid" if tag.attribute("isPermaLink").as_deref() != Some("false") => {
                Role::Field(Field::Guid)
            }
            "pubDate" | "date" => Role::Field(Field::Lastmod),
            _ => Role::Other,
        }
    }

    fn open_child_of_atom_entry(&mut self, tag: &StartTag, output: &mut Output) -> Role {
        match tag.local_name {
            "updated" | "modified" => Role::Field(Field::Lastmod),
            "published" | "issued" => Role::Field(Field::Published),
            "link" if !self.draft.has_loc_element() => {
                // In Atom, the alternate link is the page itself, and it is the default relation.
                if tag.attribute("rel").is_none_or(|rel| rel == "alternate") {
                    let href = tag.attribute("href").unwrap_or_default();
                    self.draft
                        .set_field(Field::Loc, &href, tag.position, output);
                }
                Role::Other
            }
            _ => Role::Other,
        }
    }

    fn open_child_of_sitemap_entry(&mut self, tag: &StartTag, output: &mut Output) -> Role {
        let is_protocol_element = self.is_in_root_vocabulary(tag);
        let namespaces = &mut self.namespaces;
        match tag.local_name {
            "loc" if is_protocol_element => Role::Field(Field::Loc),
            "lastmod" if is_protocol_element => Role::Field(Field::Lastmod),
            "changefreq" if is_protocol_element => Role::Field(Field::Changefreq),
            "priority" if is_protocol_element => Role::Field(Field::Priority),
            "image" if namespaces.belongs_to(tag, Extension::Image, output) => {
                self.open_extension(DraftExtension::image())
            }
            "video" if namespaces.belongs_to(tag, Extension::Video, output) => {
                self.open_extension(DraftExtension::video())
            }
            "news" if namespaces.belongs_to(tag, Extension::News, output) => {
                self.open_extension(DraftExtension::news())
            }
            "link" if namespaces.belongs_to(tag, Extension::Xhtml, output) => {
                if let Some(alternate) = extensions::read_alternate(tag, output) {
                    self.draft.entry.alternates.push(alternate);
                }
                Role::Other
            }
            name => {
                // The protocol allows any element that has a namespace of its own.
                if is_protocol_element && tag.attribute("xmlns").is_none() {
                    let message = format!("{} is not an element of the protocol", quoted(name));
                    output.add_fault(FaultKind::BadElement, tag.position, message);
                }
                Role::Other
            }
        }
    }

    fn open_extension(&mut self, extension: DraftExtension) -> Role {
        self.extension = Some(extension);
        Role::Extension
    }

    /// Handles an end tag. Its position takes time to count, so it is asked for only after a fault.
    #[inline]
    pub fn close(&mut self, name: &str, position: impl FnOnce() -> Position, output: &mut Output) {
        let Some(depth) = self.stack.depth_of_name(name) else {
            if !self.stack.pop_unstored() {
                let message = format!("the end tag {} closes nothing", quoted(name));
                output.add_fault(FaultKind::IllFormed, position(), message);
            }
            return;
        };
        let child_depth = depth + 1;
        if child_depth < self.stack.len() {
            self.close_unclosed(child_depth, position(), output);
        }
        self.close_innermost(output);
    }

    /// Reports that the element at `depth` has no end tag, and closes it and all within it.
    #[cold]
    fn close_unclosed(&mut self, depth: usize, position: Position, output: &mut Output) {
        let message = format!(
            "the element {} is not closed",
            quoted(self.stack.name_at(depth))
        );
        output.add_fault(FaultKind::IllFormed, position, message);
        while self.stack.len() > depth {
            self.close_innermost(output);
        }
    }

    fn close_innermost(&mut self, output: &mut Output) {
        let Some(element) = self.stack.innermost() else {
            return;
        };
        match element.role {
            Role::Field(field) => {
                self.draft
                    .set_field(field, &self.field_text, element.position, output);
            }
            Role::ExtensionField => {
                if let Some(extension) = &mut self.extension {
                    let name = self.stack.innermost_local_name();
                    extension.close_field(name, &self.field_text, element.position, output);
                }
            }
            Role::Extension => {
                if let Some(extension) = self.extension.take() {
                    extension.add_to(&mut self.draft.entry, element.position, output);
                }
            }
            Role::Entry => self.finish_entry(output),
            Role::Root | Role::Other => {}
        }
        self.field_text.clear();
        self.stack.pop();
    }

    fn finish_entry(&mut self, output: &mut Output) {
        if !self.draft.has_loc_element() {
            self.draft.recover_from_missing_loc(output);
        }
        let draft = std::mem::take(&mut self.draft);
        if draft.entry.news.is_some() {
            self.count_news_article(draft.entry.position, output);
        }
        if draft.entry.loc.is_empty() {
            return;
        }
        extensions::check_entry(&draft.entry, output);
        if draft.is_sitemap {
            output.add_sitemap(draft.entry);
        } else {
            output.add_page(draft.entry);
        }
    }

    fn count_news_article(&mut self, position: Position, output: &mut Output) {
        self.news_count += 1;
        if self.news_count == MAX_NEWS_ARTICLES + 1 {
            let message = "the file has more than 1,000 news articles";
            output.add_fault(FaultKind::BadExtension, position, message);
        }
    }

    /// At the end of the file, reports any element that is still open.
    pub fn check_all_closed(&self, end: Position, output: &mut Output) {
        if self.stack.has_sitemap_element() {
            let message = "the file ends before its elements are closed";
            output.add_fault(FaultKind::IllFormed, end, message);
        }
    }

    /// At the end of the file, keeps an entry that was cut off if its URL is complete.
    pub fn keep_unfinished_entry(&mut self, output: &mut Output) {
        if !self.draft.entry.loc.is_empty() {
            self.finish_entry(output);
        }
    }
}
