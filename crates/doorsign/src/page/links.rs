//! What a page points to.

use url::Url;

use super::{Page, SignSource};

/// The `rel` values that ask robots not to follow a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Qualifiers {
    /// The site does not vouch for it.
    pub nofollow: bool,
    /// A user wrote it.
    pub ugc: bool,
    /// It was paid for.
    pub sponsored: bool,
}

fn has_word(rel: &str, word: &str) -> bool {
    rel.split(|c: char| c == ',' || c.is_ascii_whitespace())
        .any(|found| found.eq_ignore_ascii_case(word))
}

impl Qualifiers {
    pub(super) fn parse(rel: &str) -> Self {
        Self {
            nofollow: has_word(rel, "nofollow"),
            ugc: has_word(rel, "ugc"),
            sponsored: has_word(rel, "sponsored"),
        }
    }

    /// Whether nothing speaks against following the link.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// A link as written. [`Page::resolve`] gives its URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link<'a> {
    /// The reference, with entities decoded.
    pub href: &'a str,
    /// Its `rel` values.
    pub qualifiers: Qualifiers,
}

/// All references in one string, since a crawler has met most of them before and need not resolve them.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    text: String,
    ends: Vec<(usize, Qualifiers)>,
}

impl Links {
    pub fn push(&mut self, href: &str, qualifiers: Qualifiers) {
        self.text.push_str(href);
        self.ends.push((self.text.len(), qualifiers));
    }

    pub fn iter(&self) -> impl Iterator<Item = Link<'_>> {
        self.ends.iter().scan(0, |start, &(end, qualifiers)| {
            Some(Link {
                href: &self.text[std::mem::replace(start, end)..end],
                qualifiers,
            })
        })
    }
}

/// The address under which a page wants to be known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Canonical {
    /// The address.
    pub url: Url,
    /// Where it was found.
    pub source: SignSource,
}

/// A version of a page for another language or region.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternate {
    /// The language code as written.
    pub hreflang: String,
    /// The version's address.
    pub url: Url,
}

/// Something that a page loads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// What it is.
    pub kind: ResourceKind,
    /// Its address.
    pub url: Url,
}

/// What kind of thing a page loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A style sheet.
    StyleSheet,
    /// A script.
    Script,
    /// An image.
    Image,
    /// The page in a frame.
    Frame,
}

/// What a reference is to the page. `link` elements and Link headers share these.
pub(super) enum Relation {
    Canonical,
    Alternate(String),
    License,
    Loads(ResourceKind),
}

impl Relation {
    pub fn all<'a>(
        attribute: impl Fn(&str) -> Option<&'a str>,
        in_head: bool,
    ) -> impl Iterator<Item = Self> {
        let is = |word| attribute("rel").is_some_and(|rel| has_word(rel, word));
        let is_variant = ["hreflang", "lang", "media", "type"]
            .iter()
            .any(|name| attribute(name).is_some());
        let is_rsl =
            attribute("type").is_some_and(|kind| kind.eq_ignore_ascii_case("application/rsl+xml"));
        let found = [
            (is("canonical") && in_head && !is_variant).then_some(Self::Canonical),
            attribute("hreflang")
                .filter(|_| is("alternate") && in_head)
                .map(|code| Self::Alternate(code.trim().to_owned())),
            (is("license") && is_rsl).then_some(Self::License),
            is("stylesheet").then_some(Self::Loads(ResourceKind::StyleSheet)),
        ];
        found.into_iter().flatten()
    }
}

impl Page {
    pub(super) fn add_relation(&mut self, relation: Relation, reference: &str, source: SignSource) {
        let Some(url) = self.resolve(reference) else {
            return;
        };
        match relation {
            Relation::Canonical => self.canonicals.push(Canonical { url, source }),
            Relation::Alternate(hreflang) => self.alternates.push(Alternate { hreflang, url }),
            Relation::License => self.signs.licenses.push(url.into()),
            Relation::Loads(kind) => self.resources.push(Resource { kind, url }),
        }
    }
}
