//! The Refresh header and its meta tag, by the HTML standard's steps.

use url::Url;

use super::Page;

/// A request to load another page, or the same one, after a while.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refresh {
    /// How long to wait. Google takes 0 as a permanent redirect.
    pub seconds: u64,
    /// What to load.
    pub url: Url,
}

impl Refresh {
    pub(super) fn parse(value: &str, page: &Page) -> Option<Self> {
        let value = value.trim_ascii_start();
        let (number, rest) = value.split_at(
            value
                .find(|c| !matches!(c, '0'..='9' | '.'))
                .unwrap_or(value.len()),
        );
        let whole = number.split('.').next().filter(|_| !number.is_empty())?;
        let seconds = if whole.is_empty() {
            0
        } else {
            whole.parse().unwrap_or(u64::MAX)
        };
        if rest.starts_with(|c: char| !matches!(c, ';' | ',') && !c.is_ascii_whitespace()) {
            return None;
        }
        let rest = rest.trim_ascii_start();
        let rest = rest
            .strip_prefix([';', ','])
            .unwrap_or(rest)
            .trim_ascii_start();
        let labelled = rest
            .split_at_checked(3)
            .filter(|(label, _)| label.eq_ignore_ascii_case("url"));
        let target = labelled
            .and_then(|(_, after)| after.trim_ascii_start().strip_prefix('='))
            .map_or(rest, str::trim_ascii_start);
        let target = match target.chars().next() {
            Some(quote @ ('"' | '\'')) => target[1..].split(quote).next()?,
            _ => target,
        };
        Some(Self {
            seconds,
            url: if rest.is_empty() {
                page.url.clone()
            } else {
                page.resolve(target)?
            },
        })
    }
}
