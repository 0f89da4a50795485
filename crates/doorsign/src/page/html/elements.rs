//! What each element adds to the page. Meta tags have a module of their own.

use super::tokenizer::Tag;
use super::{HtmlReader, UnresolvedRelation};
use crate::page::relations::{LinkAttributes, Relation};
use crate::page::{Qualifiers, ResourceKind};

impl HtmlReader<'_> {
    pub(super) fn read_element(&mut self, tag: &Tag) {
        match tag.name() {
            b"a" | b"area" if self.parts.links => self.read_anchor(tag),
            b"meta" => self.read_meta(tag),
            b"base" => self.read_base(tag),
            b"link" => self.read_link(tag),
            b"script" => self.read_resource(tag, ResourceKind::Script),
            b"img" => self.read_resource(tag, ResourceKind::Image),
            b"iframe" | b"frame" => self.read_resource(tag, ResourceKind::Frame),
            _ => {}
        }
    }

    fn read_anchor(&mut self, tag: &Tag) {
        let Some(href) = tag.attribute("href") else {
            return;
        };
        let qualifiers = match tag.attribute("rel") {
            Some(rel) => Qualifiers::parse(rel),
            None => Qualifiers::default(),
        };
        self.page.links.push(href, qualifiers);
    }

    /// The first `base` that has an `href` counts.
    fn read_base(&mut self, tag: &Tag) {
        if self.unresolved.base.is_none() {
            self.unresolved.base = tag.attribute("href").map(str::to_owned);
        }
    }

    fn read_link(&mut self, tag: &Tag) {
        let Some(href) = tag.attribute("href") else {
            return;
        };
        for relation in Relation::of_link(tag, self.nesting.is_in_body()) {
            let is_resource = matches!(relation, Relation::Loads(_));
            if self.parts.resources || !is_resource {
                self.add_relation(relation, href);
            }
        }
    }

    fn read_resource(&mut self, tag: &Tag, kind: ResourceKind) {
        // A `data:` URL causes no request, and can be megabytes long.
        if self.parts.resources
            && let Some(src) = tag.attribute("src")
            && !src.is_empty()
            && !src.starts_with("data:")
        {
            self.add_relation(Relation::Loads(kind), src);
        }
    }

    fn add_relation(&mut self, relation: Relation, reference: &str) {
        self.unresolved.relations.push(UnresolvedRelation {
            relation,
            reference: reference.to_owned(),
        });
    }
}

impl LinkAttributes for Tag {
    fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name)
    }
}
