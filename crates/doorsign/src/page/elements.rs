//! What each HTML element adds to a [`Page`].

use encoding_rs::{Encoding, UTF_8};
use html5gum::State;

use super::directive::{Rule, SignSource, parse_list};
use super::links::{Qualifiers, Relation, ResourceKind};
use super::text::push_collapsed;
use super::tokenizer::{Tag, Visitor, tokenize};
use super::{Page, Parts, Refresh, headers};

/// Fills in the page, unless it turns out to declare a charset other than UTF-8, which is then returned.
pub(super) fn read(
    html: &str,
    page: &mut Page,
    parts: Parts,
    charset_is_open: bool,
) -> Option<&'static Encoding> {
    page.text
        .content
        .reserve(if parts.text { html.len() } else { 0 });
    let is_xml = page
        .is_xml
        .unwrap_or_else(|| html.trim_ascii_start().starts_with("<?xml"));
    let mut reader = Reader {
        page,
        parts,
        state: Reading {
            charset_is_open,
            is_xml,
            ..Reading::default()
        },
    };
    tokenize(html, &mut reader);
    let Reading {
        base,
        relations,
        refreshes,
        declared,
        ..
    } = reader.state;
    // The base covers the whole document, references ahead of it included.
    page.base = base
        .and_then(|href| page.resolve(&href))
        .unwrap_or_else(|| page.url.clone());
    relations
        .into_iter()
        .for_each(|(relation, href)| page.add_relation(relation, &href, SignSource::Markup));
    page.refresh = page.refresh.take().or_else(|| {
        refreshes
            .iter()
            .find_map(|value| Refresh::parse(value, page))
    });
    page.title
        .iter_mut()
        .for_each(|title| title.truncate(title.trim_end().len()));
    page.text.end_block();
    declared
}

struct Reader<'a> {
    page: &'a mut Page,
    parts: Parts,
    state: Reading,
}

#[derive(Default)]
struct Reading {
    is_xml: bool,
    charset_is_open: bool,
    declared: Option<&'static Encoding>,
    base: Option<String>,
    relations: Vec<(Relation, String)>,
    refreshes: Vec<String>,
    past_head: bool,
    content: Content,
    /// How many of each of these elements are open.
    templates: u32,
    noscripts: u32,
    foreign: u32,
    /// The element that carries `data-nosnippet`, and how many of that name are open from it on.
    no_snippet: Option<(Vec<u8>, u32)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    #[default]
    Markup,
    Title,
    Unseen,
}

fn is_inline(name: &[u8]) -> bool {
    matches!(
        name,
        b"a" | b"b"
            | b"i"
            | b"u"
            | b"s"
            | b"q"
            | b"em"
            | b"strong"
            | b"span"
            | b"code"
            | b"small"
            | b"sub"
            | b"sup"
            | b"abbr"
            | b"mark"
            | b"time"
            | b"font"
            | b"cite"
            | b"wbr"
            | b"kbd"
            | b"var"
            | b"ins"
            | b"del"
            | b"bdi"
    )
}

impl Visitor for Reader<'_> {
    fn start(&mut self, tag: &Tag) -> Option<State> {
        let (name, state) = (&tag.name[..], &mut self.state);
        match name {
            b"html" | b"head" | b"title" | b"meta" | b"link" | b"script" | b"style" | b"base" => {}
            b"noscript" => state.noscripts += 1,
            b"template" => state.templates += 1,
            _ => state.past_head |= state.noscripts + state.templates == 0 || name == b"body",
        }
        if state.templates == 0 {
            self.element(tag);
        }
        if self.parts.text {
            self.text_boundary(tag);
        }
        // In XHTML any element can close itself. In HTML `<script/>` stays open, as it does in a browser.
        if self.state.is_xml && tag.self_closing && !matches!(name, b"svg" | b"math") {
            self.end(name);
            return None;
        }
        let state = &mut self.state;
        let next = match name {
            b"svg" | b"math" if !tag.self_closing => {
                state.foreign += 1;
                return None;
            }
            // These end an `svg` that was never closed.
            b"div" | b"p" | b"body" => {
                state.foreign = 0;
                return None;
            }
            _ if state.foreign > 0 && tag.self_closing => return None,
            b"title" | b"textarea" => State::RcData,
            b"script" => State::ScriptData,
            b"style" | b"iframe" | b"xmp" | b"noembed" | b"noframes" => State::RawText,
            b"plaintext" => State::PlainText,
            _ => return None,
        };
        let is_title =
            name == b"title" && state.foreign + state.templates == 0 && self.page.title.is_none();
        state.content = if is_title {
            Content::Title
        } else {
            Content::Unseen
        };
        Some(next)
    }

    fn end(&mut self, name: &[u8]) {
        let state = &mut self.state;
        state.content = Content::Markup;
        match name {
            b"noscript" => state.noscripts = state.noscripts.saturating_sub(1),
            b"template" => state.templates = state.templates.saturating_sub(1),
            b"svg" | b"math" => state.foreign = state.foreign.saturating_sub(1),
            _ => {}
        }
        if self.parts.text {
            state.no_snippet.take_if(|(hiding, open)| {
                *open -= u32::from(hiding == name);
                *open == 0
            });
            if !is_inline(name) {
                self.page.text.end_block();
            }
        }
    }

    fn wants_text(&self) -> bool {
        match self.state.content {
            Content::Markup => {
                self.state.templates == 0 && (self.parts.text || !self.state.past_head)
            }
            content => content == Content::Title,
        }
    }

    fn text(&mut self, text: &str) {
        if self.state.content == Content::Title {
            return push_collapsed(self.page.title.get_or_insert_default(), text);
        }
        self.state.past_head =
            self.state.past_head || self.state.noscripts == 0 && !text.trim_ascii().is_empty();
        if self.parts.text {
            self.page.text.push(text, self.state.no_snippet.is_some());
        }
    }

    fn in_foreign_content(&self) -> bool {
        self.state.foreign > 0 || self.state.is_xml
    }

    fn is_done(&self) -> bool {
        self.state.declared.is_some()
    }
}

impl Reader<'_> {
    fn element(&mut self, tag: &Tag) {
        let kind = match &tag.name[..] {
            b"a" | b"area" if self.parts.links => {
                let qualifiers = tag
                    .attribute("rel")
                    .map(Qualifiers::parse)
                    .unwrap_or_default();
                return tag
                    .attribute("href")
                    .into_iter()
                    .for_each(|href| self.page.links.push(href, qualifiers));
            }
            b"meta" => return self.meta(tag),
            b"base" if self.state.base.is_none() => {
                return self.state.base = tag.attribute("href").map(str::to_owned);
            }
            b"link" => {
                let Some(href) = tag.attribute("href") else {
                    return;
                };
                let relations = Relation::all(|name| tag.attribute(name), !self.state.past_head);
                let wanted = relations.filter(|relation| {
                    self.parts.resources || !matches!(relation, Relation::Loads(_))
                });
                return self
                    .state
                    .relations
                    .extend(wanted.map(|relation| (relation, href.to_owned())));
            }
            b"script" => ResourceKind::Script,
            b"img" => ResourceKind::Image,
            b"iframe" | b"frame" => ResourceKind::Frame,
            _ => return,
        };
        let source = tag
            .attribute("src")
            .filter(|src| self.parts.resources && !src.is_empty() && !src.starts_with("data:"));
        self.state
            .relations
            .extend(source.map(|src| (Relation::Loads(kind), src.to_owned())));
    }

    fn meta(&mut self, tag: &Tag) {
        let content = tag.attribute("content").unwrap_or("");
        let [name, equivalent] = ["name", "http-equiv"].map(|name| {
            tag.attribute(name)
                .unwrap_or("")
                .trim()
                .to_ascii_lowercase()
        });
        let charset = tag
            .attribute("charset")
            .and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        let charset =
            charset.or_else(|| headers::charset(content).filter(|_| equivalent == "content-type"));
        if charset.is_some() && std::mem::take(&mut self.state.charset_is_open) {
            // A page that can be read this far is not UTF-16, whatever it says.
            self.state.declared = charset
                .map(Encoding::output_encoding)
                .filter(|&encoding| encoding != UTF_8);
        }
        // A refresh in `noscript` sends browsers without scripts to a notice. It is not the page's redirect.
        if equivalent == "refresh" && self.state.noscripts == 0 {
            self.state.refreshes.push(content.to_owned());
        }
        let directives = &mut self.page.signs.directives;
        match name.as_str() {
            "robots" => parse_list(content, None, SignSource::Markup, directives),
            "revisit-after" => parse_list(
                &format!("{name}: {content}"),
                None,
                SignSource::Markup,
                directives,
            ),
            "description" if self.page.description.is_none() => {
                push_collapsed(self.page.description.insert(String::new()), content.trim())
            }
            "tdm-reservation" | "tdm-policy" => {
                self.page.signs.tdm_meta_tag.read_field(&name, content)
            }
            "" | "description" | "keywords" | "viewport" | "author" | "generator" => {}
            // Any other name may be a robot's, if what follows is a directive.
            _ if !name.contains(':') => {
                let before = directives.len();
                parse_list(content, Some(&name), SignSource::Markup, directives);
                if directives[before..]
                    .iter()
                    .all(|directive| directive.rule == Rule::Unknown)
                    && !name.contains("bot")
                {
                    directives.truncate(before);
                }
            }
            _ => {}
        }
    }

    fn text_boundary(&mut self, tag: &Tag) {
        match &mut self.state.no_snippet {
            Some((hiding, open)) => *open += u32::from(*hiding == tag.name),
            None if tag.attribute("data-nosnippet").is_some()
                && matches!(&tag.name[..], b"span" | b"div" | b"section") =>
            {
                self.state.no_snippet = Some((tag.name.clone(), 1));
            }
            None => {}
        }
        if !is_inline(&tag.name) {
            self.page.text.end_block();
        }
    }
}
