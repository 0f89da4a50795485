//! A table's form and columns.

/// The usual headers of a URL column, best first. Case, spaces and punctuation do not count.
pub const URL_COLUMN: &[&str] = &[
    "url",
    "urls",
    "page url",
    "loc",
    "uri",
    "address",
    "link",
    "links",
    "href",
    "top pages",
    "landing page",
    "page",
    "pages",
    "path",
    "paths",
];

/// How a file's rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Each line is one value, even if it holds commas.
    Lines,
    /// The rows are CSV, with this separator.
    Separated(u8),
    /// Each line is a JSON object.
    Json,
}

/// What a `"` at the start of a cell means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quoting {
    /// It means what it does in CSV, unless that would join rows into one. A file that could be read either way is refused.
    #[default]
    Detect,
    /// It is text, and every line is a row.
    None,
    /// It starts a quoted cell, which may hold separators and line ends.
    Csv,
}

/// A table's form and columns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// How its rows are written.
    pub form: Form,
    /// What its quotes mean.
    pub quoting: Quoting,
    /// The names in its header. They are empty strings if it has no header.
    pub columns: Vec<String>,
    /// The position of the key column, which is the one that the table was opened by. It usually holds the URLs.
    pub key: usize,
    /// The bytes before the first row: any title, and the header with its line end.
    pub preamble: Vec<u8>,
    /// Whether a plain list may really be CSV with no header, because its first lines all have the same number of
    /// commas or semicolons.
    pub may_be_table: bool,
}

impl Layout {
    /// The layout of a plain list with no header.
    pub(super) fn plain_list() -> Self {
        Self {
            form: Form::Lines,
            quoting: Quoting::Detect,
            columns: vec![String::new()],
            key: 0,
            preamble: Vec::new(),
            may_be_table: false,
        }
    }

    /// The layout of CSV. With only one column it is a plain list, whose values may hold the separator.
    pub(super) fn separated(
        separator: u8,
        columns: Vec<String>,
        key: usize,
        preamble: &[u8],
    ) -> Self {
        let form = if columns.len() > 1 {
            Form::Separated(separator)
        } else {
            Form::Lines
        };
        Self {
            form,
            columns,
            key,
            preamble: preamble.to_vec(),
            ..Self::plain_list()
        }
    }

    /// The position of the first of these names that the header has. Case, spaces and punctuation do not count.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        find_column(&self.columns, names)
    }

    /// The header of the key column, if the table has a header.
    pub fn key_name(&self) -> Option<&str> {
        let name = self.columns[self.key].as_str();
        (!name.is_empty()).then_some(name)
    }

    /// The header of the key column, if it was picked from several columns of which none is plainly called `url`.
    pub fn guessed_key_name(&self) -> Option<&str> {
        if self.columns.len() == 1 || self.column(&["url"]).is_some() {
            return None;
        }
        self.key_name()
    }

    /// The separator, if the table is CSV whose cells can be quoted.
    #[inline]
    pub(super) fn quoted_separator(&self) -> Option<u8> {
        match self.form {
            Form::Separated(separator) if self.quoting != Quoting::None => Some(separator),
            _ => None,
        }
    }
}

pub(super) fn find_column(columns: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| columns.iter().position(|column| is_same_name(column, name)))
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    comparable_name(one) == comparable_name(other)
}

fn comparable_name(name: &str) -> String {
    let mut name = name.to_lowercase();
    name.retain(char::is_alphanumeric);
    name
}

/// Whether the text starts with a slash, or with a scheme and `://`.
pub(super) fn starts_like_url(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    if text.starts_with(b"/") {
        return true;
    }
    let scheme_length = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    scheme_length > 0 && text[scheme_length..].starts_with(b"://")
}
