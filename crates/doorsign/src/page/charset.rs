//! The charset in a Content-Type header, or in the meta tag that imitates one.

use encoding_rs::Encoding;

/// The charset that a Content-Type value names.
///
/// This searches for `charset=` as browsers do in a meta tag. A media type parser would refuse common
/// values such as `text/html charset=utf-8` and `charset='utf-8'`.
pub(super) fn of_content_type(content_type: &str) -> Option<&'static Encoding> {
    let content_type = content_type.to_ascii_lowercase();
    let (_, after_name) = content_type.split_once("charset")?;
    let value = after_name.trim_start().strip_prefix('=')?;
    let value = value.trim_start_matches([' ', '"', '\'']);
    let label = value.split([';', '"', '\'', ' ', ',']).next()?;
    Encoding::for_label_no_replacement(label.as_bytes())
}
