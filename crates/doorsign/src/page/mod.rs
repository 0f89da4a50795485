//! What a page and its headers tell robots: directives, links, the canonical address, and text.
//!
//! ```
//! use doorsign::Agent;
//! use doorsign::assess::SiteSigns;
//! use doorsign::page::{Page, Parts, Url};
//!
//! let url = Url::parse("https://example.com/shop/").unwrap();
//! let html = r#"<meta name="robots" content="noindex"><a href="hats">Hats</a> <a href="/ad" rel="sponsored">Ad</a>"#;
//! let page = Page::read(&url, [("X-Robots-Tag", "examplebot: noarchive")], html.as_bytes(), Parts::LINKS);
//!
//! let site = SiteSigns::default().for_robot(&Agent::new("ExampleBot"));
//! let may = site.assess(url.as_str(), Some(&page.signs), None).permissions.unwrap();
//! assert!(!may.index && may.follow && !may.archive);
//! assert_eq!(may.reasons[0].to_string(), "X-Robots-Tag for examplebot: noarchive");
//! assert_eq!(page.followable_links(&may), [url.join("hats").unwrap()]);
//! ```

mod directive;
mod elements;
mod headers;
mod links;
mod permissions;
mod refresh;
mod signs;
mod text;
mod tokenizer;

use std::borrow::Cow;

pub use directive::{Directive, ImagePreview, Rule, SignSource};
use encoding_rs::{Encoding, UTF_8};
pub use links::{Alternate, Canonical, Link, Qualifiers, Resource, ResourceKind};
pub use permissions::{Permission, Permissions};
pub use refresh::Refresh;
pub use signs::PageSigns;
pub use text::Text;
pub use url::Url;

use crate::urls::are_same_url;

/// Only this many bytes of a page are read.
pub const MAX_PAGE_BYTES: usize = 16 << 20;

/// What to collect besides the directives, the canonical address, the alternates, the refresh and the title.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// `a` and `area` elements.
    pub links: bool,
    /// Style sheets, scripts, images and frames.
    pub resources: bool,
    /// The visible text.
    pub text: bool,
}

impl Parts {
    /// Nothing more.
    pub const DIRECTIVES: Self = Self {
        links: false,
        resources: false,
        text: false,
    };
    /// The links.
    pub const LINKS: Self = Self {
        links: true,
        ..Self::DIRECTIVES
    };
    /// Everything.
    pub const ALL: Self = Self {
        links: true,
        resources: true,
        text: true,
    };
}

/// A response, as robots read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// Where it came from.
    pub url: Url,
    /// What its links are resolved against.
    pub base: Url,
    /// Whether the body was read as HTML: it is, unless Content-Type says otherwise.
    pub is_html: bool,
    /// The body was longer than [`MAX_PAGE_BYTES`].
    pub cut: bool,
    /// What it says about indexing and use.
    pub signs: PageSigns,
    /// Every canonical address that counts: those in a Link header, then those in the head.
    pub canonicals: Vec<Canonical>,
    /// Its versions in other languages.
    pub alternates: Vec<Alternate>,
    /// The first valid refresh, from the header or the page.
    pub refresh: Option<Refresh>,
    /// Its title.
    pub title: Option<String>,
    /// Its meta description.
    pub description: Option<String>,
    /// What it loads, if asked for.
    pub resources: Vec<Resource>,
    /// Its visible text, if asked for.
    pub text: Text,
    /// Whether the body is XHTML. `None` until Content-Type or the body's first bytes have said.
    is_xml: Option<bool>,
    links: links::Links,
    encoding: &'static Encoding,
}

impl Page {
    /// Reads a response of any media type, in one pass. Give repeated headers one by one, not joined.
    ///
    /// The charset is that of a byte order mark, else of Content-Type, else of a meta tag, else UTF-8.
    pub fn read<K: AsRef<str>, V: AsRef<str>>(
        url: &Url,
        headers: impl IntoIterator<Item = (K, V)>,
        body: &[u8],
        parts: Parts,
    ) -> Self {
        let (mut page, mut charset) = (Self::empty(url), None);
        for (name, value) in headers {
            charset = page
                .add_header(name.as_ref().trim(), value.as_ref().trim())
                .or(charset);
        }
        if !page.is_html {
            return Self {
                encoding: charset.unwrap_or(UTF_8),
                ..page
            };
        }
        page.cut = body.len() > MAX_PAGE_BYTES;
        let body = &body[..body.len().min(MAX_PAGE_BYTES)];
        charset = Encoding::for_bom(body)
            .map(|(encoding, _)| encoding)
            .or(charset);
        loop {
            let mut attempt = Self {
                encoding: charset.unwrap_or(UTF_8),
                ..page.clone()
            };
            let html = attempt.encoding.decode(body).0;
            match elements::read(&html, &mut attempt, parts, charset.is_none()) {
                Some(declared) => charset = Some(declared),
                None => return attempt,
            }
        }
    }

    fn empty(url: &Url) -> Self {
        Self {
            url: url.clone(),
            base: url.clone(),
            is_html: true,
            cut: false,
            signs: PageSigns::default(),
            canonicals: Vec::new(),
            alternates: Vec::new(),
            refresh: None,
            title: None,
            description: None,
            resources: Vec::new(),
            text: Text::default(),
            is_xml: None,
            links: links::Links::default(),
            encoding: UTF_8,
        }
    }

    /// The canonical address. Where several differ, the first.
    pub fn canonical(&self) -> Option<&Url> {
        self.canonicals.first().map(|canonical| &canonical.url)
    }

    /// The canonical address, if it is that of another page.
    pub fn other_canonical(&self) -> Option<&Url> {
        self.canonical()
            .filter(|canonical| !are_same_url(canonical.as_str(), self.url.as_str()))
    }

    /// Where the page sends its visitor at once with a refresh, which search engines take for a redirect.
    pub fn instant_redirect(&self) -> Option<&Url> {
        let refresh = self
            .refresh
            .as_ref()
            .filter(|refresh| refresh.seconds == 0)?;
        let is_reload = are_same_url(refresh.url.as_str(), self.url.as_str());
        (!is_reload).then_some(&refresh.url)
    }

    /// Reads a `text/plain` body as the page's text, in the charset of its header.
    pub fn set_plain_text(&mut self, body: &[u8]) {
        self.text = Text {
            content: self.encoding.decode(body).0.into_owned(),
            no_snippet: Vec::new(),
        };
    }

    /// Every link in order, unresolved, if asked for.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.links.iter()
    }

    /// The http or https URL that a reference in the page stands for, without its fragment.
    pub fn resolve(&self, reference: &str) -> Option<Url> {
        // A page in a legacy charset sends its queries in that charset.
        let encode: &dyn Fn(&str) -> Cow<[u8]> = &|text| self.encoding.encode(text).0;
        let options = Url::options()
            .base_url(Some(&self.base))
            .encoding_override((self.encoding != UTF_8).then_some(encode));
        let mut url = options.parse(reference).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https") || url.scheme() == self.url.scheme()
        })?;
        url.set_fragment(None);
        Some(url)
    }

    /// The URLs that may be followed, each once: none under nofollow, and none marked nofollow, ugc or sponsored.
    pub fn followable_links(&self, permissions: &Permissions) -> Vec<Url> {
        let mut seen = std::collections::HashSet::new();
        let open = self
            .links()
            .filter(|link| permissions.follow && link.qualifiers.is_empty());
        open.filter_map(|link| self.resolve(link.href))
            .filter(|url| seen.insert(url.clone()))
            .collect()
    }
}
