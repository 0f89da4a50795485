//! Which vocabulary an element belongs to. The usual mistakes in namespaces are reported and forgiven.

use std::collections::HashMap;

use super::tag::StartTag;
use crate::sitemap::FaultKind;
use crate::sitemap::fault::quoted;
use crate::sitemap::reader::output::Output;
use crate::sitemap::vocabulary::{Extension, SITEMAP_NAMESPACE};

/// The limit bounds the memory that a hostile file can take.
const MAX_PREFIXES: usize = 1000;

/// The declared prefixes. Each keeps its last meaning to the end of the file, since no sitemap relies on scopes.
#[derive(Default)]
pub(super) struct Namespaces {
    by_prefix: HashMap<String, String>,
}

impl Namespaces {
    /// Records the tag's `xmlns:prefix` attributes.
    pub fn declare(&mut self, tag: &StartTag) {
        for attribute in tag.attributes() {
            if let Some(prefix) = attribute.key.as_ref().strip_prefix("xmlns:")
                && self.by_prefix.len() < MAX_PREFIXES
            {
                self.by_prefix
                    .insert(prefix.to_owned(), attribute.value.into_owned());
            }
        }
    }

    fn namespace_of(&self, tag: &StartTag) -> Option<String> {
        if tag.prefix.is_empty() {
            tag.attribute("xmlns")
        } else {
            self.by_prefix.get(tag.prefix).cloned()
        }
    }

    /// Reports a `urlset` or `sitemapindex` that is not in the protocol's namespace.
    pub fn check_root(&self, root: &StartTag, output: &mut Output) {
        let message = match self.namespace_of(root) {
            Some(namespace) if namespace == SITEMAP_NAMESPACE => return,
            Some(namespace) => {
                format!(
                    "the namespace is {}, not {SITEMAP_NAMESPACE}",
                    quoted(&namespace)
                )
            }
            None => format!("the namespace {SITEMAP_NAMESPACE} is not declared"),
        };
        output.add_fault(FaultKind::Namespace, root.position, message);
    }

    /// Whether an element belongs to an extension, or is clearly meant to.
    pub fn belongs_to(
        &mut self,
        tag: &StartTag,
        extension: Extension,
        output: &mut Output,
    ) -> bool {
        let name = extension.usual_prefix();
        let expected = extension.namespace();
        let message = match self.namespace_of(tag) {
            Some(namespace) if namespace == expected => return true,
            Some(namespace) if namespace.contains(name) => {
                format!(
                    "the {name} namespace is {}, not {expected}",
                    quoted(&namespace)
                )
            }
            None if tag.prefix == name => {
                format!("the prefix {name} is not declared as {expected}")
            }
            _ => return false,
        };
        output.add_fault(FaultKind::Namespace, tag.position, message);
        // Correcting the declaration means that the mistake is reported only once.
        self.by_prefix
            .insert(tag.prefix.to_owned(), expected.to_owned());
        true
    }
}
