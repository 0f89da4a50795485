//! The Link header (RFC 8288): `</de>; rel=alternate; hreflang=de, </a>; rel="canonical"`.
//!
//! The crates for this header lose real links. `parse_link_header` keeps one link for each `rel` and
//! splits URLs at commas. `nom-rfc8288` refuses the whole header over one unquoted `type=text/css`.

use super::relations::LinkAttributes;

/// One link of the header.
pub(super) struct HeaderLink<'a> {
    /// The reference between the angle brackets.
    pub target: &'a str,
    parameters: Vec<Parameter<'a>>,
}

struct Parameter<'a> {
    name: &'a str,
    value: &'a str,
}

/// Reads the links of a header. A malformed link is skipped, and does not affect the others.
pub(super) fn parse(header: &str) -> impl Iterator<Item = HeaderLink<'_>> {
    split_outside_brackets_and_quotes(header, ',').filter_map(parse_link)
}

fn parse_link(text: &str) -> Option<HeaderLink<'_>> {
    let mut pieces = split_outside_brackets_and_quotes(text, ';');
    let target = pieces.next()?.strip_prefix('<')?.strip_suffix('>')?;
    let mut parameters = Vec::new();
    for piece in pieces {
        if let Some((name, value)) = piece.split_once('=') {
            parameters.push(Parameter {
                name: name.trim(),
                value: value.trim().trim_matches('"'),
            });
        }
    }
    Some(HeaderLink { target, parameters })
}

impl LinkAttributes for HeaderLink<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.parameters
            .iter()
            .find(|parameter| parameter.name.eq_ignore_ascii_case(name))
            .map(|parameter| parameter.value)
    }
}

/// Splits at each separator that is outside `<...>` and `"..."`, and trims the pieces.
fn split_outside_brackets_and_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    // Inside brackets or quotes, this is the character that will end them.
    let mut closing = None;
    let mut is_escaped = false;
    let pieces = text.split(move |character: char| {
        match closing {
            None if character == '<' => closing = Some('>'),
            None if character == '"' => closing = Some('"'),
            Some(expected) if character == expected && !is_escaped => closing = None,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
        closing.is_none() && character == separator
    });
    pieces.map(str::trim)
}
