//! What a page and its headers tell robots: directives, links, the canonical address, and text.
//!
//! ```
//! use doorsign::Agent;
//! use doorsign::page::{Page, Parts, Url};
//!
//! let url = Url::parse("https://example.com/shop/").unwrap();
//! let html = r#"<meta name="robots" content="noindex"><a href="hats">Hats</a> <a href="/ad" rel="sponsored">Ad</a>"#;
//! let page = Page::read(&url, [("X-Robots-Tag", "examplebot: noarchive")], html.as_bytes(), Parts::LINKS);
//!
//! let may = page.permissions(&Agent::new("ExampleBot"), None);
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
mod text;
mod tokenizer;

use std::borrow::Cow;

pub use directive::{Directive, ImagePreview, Rule, Source};
use encoding_rs::{Encoding, UTF_8};
pub use links::{Alternate, Canonical, Link, Qualifiers, Resource, ResourceKind};
pub use permissions::Permissions;
pub use refresh::Refresh;
pub use text::Text;
pub use url::Url;

use crate::usage::Usage;
use crate::{Agent, Rules};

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
    /// Every directive for any robot, headers first.
    pub directives: Vec<Directive>,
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
    licenses: Vec<Url>,
    usage_headers: Vec<(String, String)>,
    /// TDMRep's reservation and policy, from the headers and then from meta tags.
    tdm: [(Option<bool>, Option<String>); 2],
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
            directives: Vec::new(),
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
            licenses: Vec::new(),
            usage_headers: Vec::new(),
            tdm: Default::default(),
        }
    }

    /// Adds robots.txt's Noindex, if one covers the page, as a directive for the robot whose rules these are.
    pub fn add_robots_txt(&mut self, rules: &Rules, agent: &Agent) {
        self.directives
            .extend(
                rules
                    .records()
                    .noindex(self.url.as_str())
                    .map(|record| Directive {
                        rule: Rule::NoIndex,
                        text: format!(
                            "Noindex: {}",
                            String::from_utf8_lossy(record.pattern.text())
                        ),
                        agent: Some(agent.name().to_owned()),
                        source: Source::RobotsTxt(record.line),
                    }),
            );
    }

    /// What a robot may do with the page. Without `now`, `unavailable_after` is reported but not applied.
    pub fn permissions(&self, agent: &Agent, now: Option<crate::date::Timestamp>) -> Permissions {
        Permissions::of(&self.directives, agent, now)
    }

    /// The canonical address. Where several differ, the first.
    pub fn canonical(&self) -> Option<&Url> {
        self.canonicals.first().map(|canonical| &canonical.url)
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

    /// Adds the page's own AI-use signals for a robot to those of robots.txt and the TDMRep file.
    pub fn add_usage(&self, agent: &Agent, usage: &mut Usage) {
        self.usage_headers
            .iter()
            .for_each(|(name, value)| usage.add_header(name, value));
        let refusals = self
            .directives
            .iter()
            .filter(|directive| matches!(directive.rule, Rule::NoAi | Rule::NoImageAi));
        for directive in refusals.filter(|directive| directive.binds(agent)) {
            usage.add([None, None, Some(false)], || directive.to_string());
        }
        for ((reserved, policy), place) in self.tdm.iter().zip(["header", "meta tag"]) {
            reserved
                .iter()
                .for_each(|&reserved| usage.reserve(reserved, policy.as_deref(), place));
        }
        usage.add_licenses(self.licenses.iter().map(Url::to_string));
    }

    /// `place` is 0 for a header and 1 for a meta tag. `name` is in lower case.
    fn add_tdm(&mut self, place: usize, name: &str, value: &str) {
        match (name, value.trim()) {
            ("tdm-reservation", value @ ("0" | "1")) => {
                self.tdm[place].0 = self.tdm[place].0.max(Some(value == "1"))
            }
            ("tdm-policy", policy) => self.tdm[place].1 = Some(policy.to_owned()),
            _ => {}
        }
    }
}
