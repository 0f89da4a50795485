//! The fields of `news:news`.

use super::field::ExtensionField;
use crate::sitemap::News;
use crate::sitemap::fault::quoted;
use crate::sitemap::language::{is_language, is_three_letter_code};

pub(super) fn read_field(news: &mut News, field: &mut ExtensionField) {
    match field.name {
        "name" => field.store_text(&mut news.name),
        "title" => field.store_text(&mut news.title),
        "publication_date" => field.store_date(&mut news.publication_date),
        "language" => {
            if !is_news_language(field.text) {
                let code = quoted(field.text);
                field.report(format!(
                    "the language {code} is not an ISO 639 code, zh-cn or zh-tw"
                ));
            }
            field.store_text(&mut news.language);
        }
        _ => {}
    }
}

/// Google News accepts a region only for the two forms of Chinese.
fn is_news_language(code: &str) -> bool {
    is_language(code)
        || is_three_letter_code(code)
        || code.eq_ignore_ascii_case("zh-cn")
        || code.eq_ignore_ascii_case("zh-tw")
}

/// The names of the required fields that the article lacks.
pub(super) fn missing_fields(news: &News) -> Vec<&'static str> {
    let mut missing = Vec::new();
    if news.name.is_none() {
        missing.push("publication name");
    }
    if news.language.is_none() {
        missing.push("publication language");
    }
    if news.publication_date.is_none() {
        missing.push("publication_date");
    }
    if news.title.is_none() {
        missing.push("title");
    }
    missing
}
