//! Builds entries from the elements of a URL set, an index or a feed.

use quick_xml::events::BytesStart;

use super::extensions::Extension;
use super::fault::quoted;
use super::fields::Output;
use super::namespaces::{Namespaces, attribute};
use super::{Entry, FaultKind, Format, Position};

/// Elements nested deeper are passed over.
const DEEPEST: usize = 32;

/// In the order that the protocol's schema fixes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Field {
    Loc,
    Lastmod,
    Changefreq,
    Priority,
    Guid,
    Published,
}

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Root,
    Entry,
    Field(Field),
    Extension,
    ExtensionField,
    Other,
}

struct Open {
    node: Node,
    name_start: usize,
    position: Position,
}

#[derive(Default)]
pub(super) struct Structure {
    stack: Vec<Open>,
    /// The names of the open elements, one after another.
    names: String,
    too_deep: usize,
    namespaces: Namespaces,
    root_prefix: String,
    text: String,
    draft: Draft,
    extension: Option<Extension>,
    news_count: usize,
}

#[derive(Default)]
struct Draft {
    entry: Entry,
    is_sitemap: bool,
    /// A bit for each [`Field`] met.
    seen: u8,
    /// Text directly in the entry, or an RSS guid: the URL, if there is no other.
    spare_url: String,
}

impl Structure {
    fn top(&self) -> Option<Node> {
        self.stack.last().map(|open| open.node)
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        match self.top() {
            Some(Node::Field(_) | Node::ExtensionField) => self.text.push_str(text),
            Some(Node::Entry) if self.draft.seen & 1 == 0 => {
                self.draft.spare_url.push_str(text.trim_ascii())
            }
            _ => {}
        }
    }

    pub fn open(&mut self, tag: &BytesStart, at: Position, output: &mut Output) {
        let name = tag.name().into_inner();
        let (prefix, local) = name
            .bytes()
            .position(|byte| byte == b':')
            .map_or(("", name), |colon| (&name[..colon], &name[colon + 1..]));
        if tag.len() > name.len() && tag.contains("xmlns:") {
            self.namespaces.declare(tag);
        }
        let is_own = prefix.is_empty() || prefix == self.root_prefix;
        let starts_entry = match (output.format, local) {
            (Some(Format::UrlSet | Format::Index), "url" | "sitemap") => {
                is_own && self.extension.is_none() && self.top() != Some(Node::Other)
                    || name == self.entry_name()
            }
            (Some(Format::Rss), "item") | (Some(Format::Atom), "entry") => is_own,
            _ => false,
        };
        let unclosed = match self.top() {
            _ if starts_entry => self.stack.iter().position(|open| open.node == Node::Entry),
            Some(Node::Field(_)) => Some(self.stack.len() - 1),
            _ => None,
        };
        unclosed
            .into_iter()
            .for_each(|depth| self.close_unclosed(depth, at, output));
        let node = match self.top() {
            _ if starts_entry => {
                (self.draft.entry.position, self.draft.is_sitemap) = (at, local == "sitemap");
                if self.draft.is_sitemap != (output.format == Some(Format::Index)) {
                    output.fault(
                        FaultKind::BadElement,
                        at,
                        format!("<{local}> does not belong in this kind of sitemap"),
                    );
                }
                Node::Entry
            }
            _ if output.format.is_none() => self.root(tag, prefix, local, at, output),
            Some(Node::Entry) => self.child_of_entry(tag, (prefix, local, is_own), at, output),
            Some(Node::Extension | Node::ExtensionField) => {
                self.extension
                    .iter_mut()
                    .for_each(|extension| extension.relationship = attribute(tag, "relationship"));
                Node::ExtensionField
            }
            _ => Node::Other,
        };
        if self.stack.len() >= DEEPEST && node == Node::Other
            || self.stack.len() >= 2 * DEEPEST && node == Node::ExtensionField
        {
            return self.too_deep += 1;
        }
        self.text.clear();
        self.stack.push(Open {
            node,
            name_start: self.names.len(),
            position: at,
        });
        self.names.push_str(name);
    }

    /// The name of the open entry, or nothing.
    fn entry_name(&self) -> &str {
        self.stack
            .iter()
            .position(|open| open.node == Node::Entry)
            .map_or("", |depth| self.name(depth))
    }

    fn name(&self, depth: usize) -> &str {
        &self.names[self.stack[depth].name_start
            ..self
                .stack
                .get(depth + 1)
                .map_or(self.names.len(), |next| next.name_start)]
    }

    fn root(
        &mut self,
        tag: &BytesStart,
        prefix: &str,
        local: &str,
        at: Position,
        output: &mut Output,
    ) -> Node {
        output.format = match local {
            "urlset" => Some(Format::UrlSet),
            "sitemapindex" => Some(Format::Index),
            "rss" | "RDF" => Some(Format::Rss),
            "feed" => Some(Format::Atom),
            _ if local.eq_ignore_ascii_case("html") => {
                output.fault(
                    FaultKind::NotASitemap,
                    at,
                    "this is an HTML page, not a sitemap",
                );
                return Node::Other;
            }
            _ => return Node::Other,
        };
        if matches!(output.format, Some(Format::UrlSet | Format::Index)) {
            self.namespaces.check_root(tag, prefix, at, output);
        }
        if let Some(base) = attribute(tag, "xml:base") {
            output.base = url::Url::options()
                .base_url(output.base.as_ref())
                .parse(&base)
                .ok();
        }
        self.root_prefix = prefix.to_owned();
        Node::Root
    }

    fn child_of_entry(
        &mut self,
        tag: &BytesStart,
        (prefix, local, is_own): (&str, &str, bool),
        at: Position,
        output: &mut Output,
    ) -> Node {
        let is_feed = matches!(output.format, Some(Format::Rss | Format::Atom));
        Node::Field(match (output.format, local) {
            (Some(Format::Rss), "link") if is_own => Field::Loc,
            (Some(Format::Rss), "guid")
                if attribute(tag, "isPermaLink").is_none_or(|flag| flag != "false") =>
            {
                Field::Guid
            }
            (Some(Format::Rss), "pubDate" | "date")
            | (Some(Format::Atom), "updated" | "modified") => Field::Lastmod,
            (Some(Format::Atom), "published" | "issued") => Field::Published,
            (Some(Format::Atom), "link")
                if self.draft.seen & 1 == 0
                    && attribute(tag, "rel").is_none_or(|rel| rel == "alternate") =>
            {
                self.field(
                    Field::Loc,
                    &attribute(tag, "href").unwrap_or_default(),
                    at,
                    output,
                );
                return Node::Other;
            }
            _ if is_feed => return Node::Other,
            (_, "loc") if is_own => Field::Loc,
            (_, "lastmod") if is_own => Field::Lastmod,
            (_, "changefreq") if is_own => Field::Changefreq,
            (_, "priority") if is_own => Field::Priority,
            (_, "link")
                if self
                    .namespaces
                    .is_extension(tag, prefix, "xhtml", at, output) =>
            {
                self.draft
                    .entry
                    .alternates
                    .extend(super::extensions::alternate(tag, at, output));
                return Node::Other;
            }
            (_, "image" | "video" | "news")
                if self.namespaces.is_extension(tag, prefix, local, at, output) =>
            {
                self.extension = Some(Extension::new(local));
                return Node::Extension;
            }
            _ => {
                if is_own && attribute(tag, "xmlns").is_none() {
                    output.fault(
                        FaultKind::BadElement,
                        at,
                        format!("{} is not an element of the protocol", quoted(local)),
                    );
                }
                return Node::Other;
            }
        })
    }

    #[inline]
    pub fn close(&mut self, name: &str, position: impl FnOnce() -> Position, output: &mut Output) {
        match (0..self.stack.len())
            .rev()
            .find(|&depth| self.name(depth) == name)
        {
            Some(depth) if depth + 1 == self.stack.len() => self.pop(output),
            Some(depth) => {
                self.close_unclosed(depth + 1, position(), output);
                self.pop(output);
            }
            None if self.too_deep > 0 => self.too_deep -= 1,
            None => output.fault(
                FaultKind::IllFormed,
                position(),
                format!("the end tag {} closes nothing", quoted(name)),
            ),
        }
    }

    fn close_unclosed(&mut self, depth: usize, at: Position, output: &mut Output) {
        output.fault(
            FaultKind::IllFormed,
            at,
            format!("the element {} is not closed", quoted(self.name(depth))),
        );
        while self.stack.len() > depth {
            self.pop(output);
        }
    }

    fn pop(&mut self, output: &mut Output) {
        let Some(Open {
            node,
            name_start,
            position,
        }) = self.stack.pop()
        else {
            return;
        };
        let mut text = std::mem::take(&mut self.text);
        match (node, &mut self.extension) {
            (Node::Field(field), _) => self.field(field, &text, position, output),
            (Node::ExtensionField, Some(extension)) => {
                extension.field(
                    self.names[name_start..].rsplit(':').next().unwrap_or(""),
                    &text,
                    position,
                    output,
                );
            }
            (Node::Extension, extension) => {
                extension.take().into_iter().for_each(|extension| {
                    extension.finish(&mut self.draft.entry, position, output)
                });
            }
            (Node::Entry, _) => self.finish_entry(output),
            _ => {}
        }
        text.clear();
        self.text = text;
        self.names.truncate(name_start);
    }

    fn field(&mut self, field: Field, text: &str, at: Position, output: &mut Output) {
        let (draft, bit) = (&mut self.draft, 1 << field as u8);
        if draft.seen >= bit && matches!(output.format, Some(Format::UrlSet | Format::Index)) {
            let name = ["loc", "lastmod", "changefreq", "priority"][field as usize];
            let what = if draft.seen & bit != 0 {
                "is repeated; the first counts"
            } else {
                "is out of order: loc, lastmod, changefreq, priority"
            };
            output.fault(FaultKind::BadElement, at, format!("<{name}> {what}"));
        }
        match field {
            _ if draft.seen & bit != 0 => {}
            Field::Loc => draft.entry.loc = output.url(text, at).unwrap_or_default(),
            Field::Lastmod => draft.entry.lastmod = output.date(text, at),
            Field::Published if draft.entry.lastmod.is_some() => {}
            Field::Published => draft.entry.lastmod = output.date(text, at),
            Field::Changefreq => draft.entry.changefreq = output.changefreq(text, at),
            Field::Priority => draft.entry.priority = output.priority(text, at),
            Field::Guid => draft.spare_url = text.trim().to_owned(),
        }
        draft.seen |= bit;
    }

    fn finish_entry(&mut self, output: &mut Output) {
        let Draft {
            mut entry,
            is_sitemap,
            seen,
            spare_url,
        } = std::mem::take(&mut self.draft);
        if seen & 1 == 0 {
            let has_spare = spare_url.starts_with("http");
            let outcome = if has_spare {
                "the URL that stands in it is used"
            } else {
                "it is dropped"
            };
            let name = if matches!(output.format, Some(Format::Rss | Format::Atom)) {
                "link"
            } else {
                "loc"
            };
            output.fault(
                FaultKind::MissingLoc,
                entry.position,
                format!("the entry has no <{name}>; {outcome}"),
            );
            entry.loc = has_spare
                .then(|| output.url(&spare_url, entry.position))
                .flatten()
                .unwrap_or_default();
        }
        self.news_count += usize::from(entry.news.is_some());
        if entry.news.is_some() && self.news_count == 1001 {
            output.fault(
                FaultKind::BadExtension,
                entry.position,
                "more than 1,000 news articles in one file",
            );
        }
        if !entry.loc.is_empty() {
            super::extensions::check_entry(&entry, output);
            output.entry(entry, is_sitemap);
        }
    }

    /// An entry that the end cuts into counts if its address was whole.
    pub fn finish(&mut self, end: Position, report: bool, output: &mut Output) {
        if self.stack.iter().any(|open| open.node != Node::Other) && report {
            output.fault(
                FaultKind::IllFormed,
                end,
                "the file ends before its elements are closed",
            );
        }
        if !self.draft.entry.loc.is_empty() {
            self.finish_entry(output);
        }
    }
}
