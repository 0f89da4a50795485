//! The Refresh header and its meta tag, such as `5; url=/next`, read as the HTML standard says.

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
    /// Returns `None` for a value that browsers ignore.
    pub(super) fn parse(value: &str, page: &Page) -> Option<Self> {
        let (seconds, after_delay) = split_delay(value.trim_ascii_start())?;
        let target = skip_separator(after_delay)?;
        let url = if target.is_empty() {
            page.url.clone()
        } else {
            page.resolve(without_quotes(without_url_label(target)))?
        };
        Some(Self { seconds, url })
    }
}

/// Reads the delay in whole seconds, and returns it with the text that follows it.
fn split_delay(value: &str) -> Option<(u64, &str)> {
    let rest = value.trim_start_matches(|character| matches!(character, '0'..='9' | '.'));
    let number = &value[..value.len() - rest.len()];
    if number.is_empty() {
        return None;
    }
    let seconds = match number.split('.').next() {
        Some("") | None => 0,
        // Digits can only fail to parse by overflowing.
        Some(digits) => digits.parse().unwrap_or(u64::MAX),
    };
    Some((seconds, rest))
}

/// Skips the white space, comma or semicolon after the delay. Returns `None` if other text is there.
fn skip_separator(text: &str) -> Option<&str> {
    let trimmed = text.trim_ascii_start();
    if let Some(rest) = trimmed.strip_prefix([';', ',']) {
        return Some(rest.trim_ascii_start());
    }
    let starts_with_space = trimmed.len() < text.len();
    (starts_with_space || text.is_empty()).then_some(trimmed)
}

fn without_url_label(target: &str) -> &str {
    if let Some((label, rest)) = target.split_at_checked("url".len())
        && label.eq_ignore_ascii_case("url")
        && let Some(url) = rest.trim_ascii_start().strip_prefix('=')
    {
        url.trim_ascii_start()
    } else {
        target
    }
}

/// The closing quote is optional, and anything after it is dropped.
fn without_quotes(target: &str) -> &str {
    let Some(quote @ ('"' | '\'')) = target.chars().next() else {
        return target;
    };
    let quoted = &target[1..];
    match quoted.split_once(quote) {
        Some((url, _)) => url,
        None => quoted,
    }
}
