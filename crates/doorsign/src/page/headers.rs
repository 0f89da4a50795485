//! The response headers that speak to robots.

use encoding_rs::Encoding;

use super::directive::{SignSource, parse_list};
use super::links::Relation;
use super::{Page, Refresh};
use crate::MediaType;
use crate::usage::Signal;

/// The charset that a Content-Type names.
pub(super) fn charset(content_type: &str) -> Option<&'static Encoding> {
    let lower = content_type.to_ascii_lowercase();
    let label = lower
        .split_once("charset")?
        .1
        .trim_start()
        .strip_prefix('=')?
        .trim_start_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(label.split([';', '"', '\'', ' ', ',']).next()?.as_bytes())
}

/// Splits at a separator that stands outside `"..."` and `<...>`.
fn split_outside(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut closer, mut escaped) = (None, false);
    let splits = move |c: char| {
        match (closer, c) {
            (None, '<') => closer = Some('>'),
            (None, '"') => closer = Some('"'),
            (Some(wanted), _) if c == wanted && !escaped => closer = None,
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        closer.is_none() && c == separator
    };
    text.split(splits).map(str::trim)
}

impl Page {
    /// Gives the charset, if the header names one.
    pub(super) fn add_header(&mut self, name: &str, value: &str) -> Option<&'static Encoding> {
        match name.to_ascii_lowercase().as_str() {
            "content-type" => {
                let media_type = MediaType::parse(value);
                self.is_html = media_type.as_ref().is_none_or(MediaType::is_html);
                self.is_xml = media_type.as_ref().map(MediaType::is_xhtml);
                return charset(value);
            }
            "x-robots-tag" => {
                parse_list(value, None, SignSource::Header, &mut self.signs.directives)
            }
            "robots-tag" => {
                for (agent, rules) in value.split(',').filter_map(|member| member.split_once(';')) {
                    parse_list(
                        rules,
                        Some(agent.trim()).filter(|&name| name != "*"),
                        SignSource::Header,
                        &mut self.signs.directives,
                    );
                }
            }
            "link" => split_outside(value, ',').for_each(|link| self.add_header_link(link)),
            "refresh" if self.refresh.is_none() => self.refresh = Refresh::parse(value, self),
            "content-usage" | "content-signal" => {
                self.signs.signals.extend(Signal::of_header(name, value))
            }
            other => self.signs.tdm_header.read_field(other, value),
        }
        None
    }

    fn add_header_link(&mut self, link: &str) {
        let mut pieces = split_outside(link, ';');
        let Some(target) = pieces
            .next()
            .and_then(|target| target.strip_prefix('<')?.strip_suffix('>'))
        else {
            return;
        };
        let parameters: Vec<_> = pieces.filter_map(|piece| piece.split_once('=')).collect();
        let parameter = |name: &str| {
            let found = parameters
                .iter()
                .find(|(found, _)| found.trim().eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.trim().trim_matches('"'))
        };
        // With an anchor, the link speaks of some other resource.
        if parameter("anchor").is_none() {
            Relation::all(parameter, true)
                .for_each(|relation| self.add_relation(relation, target, SignSource::Header));
        }
    }
}
