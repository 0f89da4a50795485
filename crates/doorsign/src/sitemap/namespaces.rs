//! Which vocabulary an element belongs to, forgiving the usual misspellings of their addresses.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::fault::quoted;
use super::fields::Output;
use super::{FaultKind, Position};

pub(super) const SITEMAP: &str = "http://www.sitemaps.org/schemas/sitemap/0.9";
/// Each extension's customary prefix and its namespace.
pub(super) const EXTENSIONS: [(&str, &str); 4] = [
    ("image", "http://www.google.com/schemas/sitemap-image/1.1"),
    ("video", "http://www.google.com/schemas/sitemap-video/1.1"),
    ("news", "http://www.google.com/schemas/sitemap-news/0.9"),
    ("xhtml", "http://www.w3.org/1999/xhtml"),
];
const MOST_PREFIXES: usize = 1000;

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag
        .html_attributes()
        .with_checks(false)
        .flatten()
        .find(|attribute| attribute.key.as_ref() == name)?;
    Some(
        quick_xml::escape::unescape(&found.value)
            .map_or_else(|_| found.value.replace("&amp;", "&"), String::from),
    )
}

/// A prefix keeps its last meaning to the end of the file. No sitemap relies on scopes.
#[derive(Default)]
pub(super) struct Namespaces(HashMap<String, String>);

impl Namespaces {
    pub fn declare(&mut self, tag: &BytesStart) {
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            if let Some(prefix) = attribute
                .key
                .as_ref()
                .strip_prefix("xmlns:")
                .filter(|_| self.0.len() < MOST_PREFIXES)
            {
                self.0
                    .insert(prefix.to_owned(), attribute.value.into_owned());
            }
        }
    }

    fn of(&self, tag: &BytesStart, prefix: &str) -> Option<String> {
        if prefix.is_empty() {
            attribute(tag, "xmlns")
        } else {
            self.0.get(prefix).cloned()
        }
    }

    pub fn check_root(&self, tag: &BytesStart, prefix: &str, at: Position, output: &mut Output) {
        match self.of(tag, prefix) {
            Some(address) if address == SITEMAP => {}
            Some(address) => output.fault(
                FaultKind::Namespace,
                at,
                format!("the namespace is {}, not {SITEMAP}", quoted(&address)),
            ),
            None => output.fault(
                FaultKind::Namespace,
                at,
                format!("the namespace {SITEMAP} is not declared"),
            ),
        }
    }

    /// Whether the element belongs to the extension with this customary prefix. A wrong address is reported once.
    pub fn is_extension(
        &mut self,
        tag: &BytesStart,
        prefix: &str,
        extension: &str,
        at: Position,
        output: &mut Output,
    ) -> bool {
        let Some((_, wanted)) = EXTENSIONS.iter().find(|(name, _)| *name == extension) else {
            return false;
        };
        let message = match self.of(tag, prefix) {
            Some(address) if address == *wanted => return true,
            Some(address) if address.contains(extension) => {
                format!(
                    "the {extension} namespace is {}, not {wanted}",
                    quoted(&address)
                )
            }
            None if prefix == extension => {
                format!("the prefix {prefix} is not declared as {wanted}")
            }
            _ => return false,
        };
        output.fault(FaultKind::Namespace, at, message);
        self.0.insert(prefix.to_owned(), (*wanted).to_owned());
        true
    }
}
