//! A start tag, with its name split into prefix and local name.

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attribute;

use crate::sitemap::Position;

pub(super) struct StartTag<'a> {
    raw: &'a BytesStart<'a>,
    /// The whole name, such as `image:loc`.
    pub name: &'a str,
    /// The part before the colon. It is empty if there is no colon.
    pub prefix: &'a str,
    pub local_name: &'a str,
    pub position: Position,
}

impl<'a> StartTag<'a> {
    #[inline]
    pub fn new(raw: &'a BytesStart<'a>, position: Position) -> Self {
        let name = raw.name().into_inner();
        // Names are so short that this loop is faster than `split_once`.
        let (prefix, local_name) = match name.bytes().position(|byte| byte == b':') {
            Some(colon) => (&name[..colon], &name[colon + 1..]),
            None => ("", name),
        };
        Self {
            raw,
            name,
            prefix,
            local_name,
            position,
        }
    }

    /// A quick test that is false for nearly every tag, so that its attributes need not be parsed.
    #[inline]
    pub fn may_declare_prefixes(&self) -> bool {
        let has_attributes = self.raw.len() > self.name.len();
        has_attributes && self.raw.contains("xmlns:")
    }

    /// The attributes, read as leniently as HTML's: quotes are optional, and names may be repeated.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> {
        let mut attributes = self.raw.html_attributes();
        attributes.with_checks(false);
        attributes.flatten()
    }

    /// The value of an attribute, with its entities decoded.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self
            .attributes()
            .find(|attribute| attribute.key.as_ref() == name)?;
        match quick_xml::escape::unescape(&attribute.value) {
            Ok(value) => Some(value.into_owned()),
            // The usual cause is a URL in which only some ampersands are escaped.
            Err(_) => Some(attribute.value.replace("&amp;", "&")),
        }
    }
}
