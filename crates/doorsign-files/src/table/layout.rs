//! Works out a table's form, header and key column from its first rows.

use std::collections::HashSet;

use super::json;
use super::row::{cells, is_blank};
use super::split::first_row;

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

const SEPARATORS: [u8; 4] = [b'|', b';', b',', b'\t'];
/// A header is looked for in this many rows.
const ROWS_EXAMINED: usize = 30;
const OBJECTS_EXAMINED: usize = 1000;

/// How a file's rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One value a line, commas and all.
    Lines,
    /// CSV, with this separator.
    Separated(u8),
    /// One JSON object a line.
    Json,
}

/// What a `"` at the start of a cell means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quoting {
    /// As in CSV, unless that would join rows into one. A file that could be read either way is refused.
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
    /// The names in its header. Empty strings if it has none.
    pub columns: Vec<String>,
    /// The column by which it was opened.
    pub key: usize,
    /// All before the first row: any title, and the header with its line end.
    pub preamble: Vec<u8>,
    /// It is read as a plain list, but has no header and as many commas or semicolons on each of its first lines.
    pub may_be_table: bool,
}

fn same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| {
        name.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    letters(one) == letters(other)
}

fn position(columns: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| columns.iter().position(|column| same_name(column, name)))
}

pub(super) fn starts_like_url(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let scheme = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    text.starts_with(b"/") || scheme > 0 && text[scheme..].starts_with(b"://")
}

/// Whether the first lines of what looks like a plain list divide alike.
fn may_be_table(bytes: &[u8]) -> bool {
    let lines = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| starts_like_url(line));
    let lines: Vec<_> = lines.take(ROWS_EXAMINED).map(<[u8]>::trim_ascii).collect();
    lines.len() >= 3
        && [b',', b';'].into_iter().any(|separator| {
            let width = cells(lines[0], separator).len();
            width > 1
                && lines
                    .iter()
                    .all(|line| cells(line, separator).len() == width)
        })
}

struct Examined<'a> {
    text: &'a [u8],
    next: usize,
}

impl Examined<'_> {
    fn cells(&self, separator: u8) -> Vec<String> {
        cells(self.text, separator)
            .iter()
            .map(|cell| String::from_utf8_lossy(cell).trim().to_owned())
            .collect()
    }

    /// The separator, columns and key column, if this row is a header with one of the names.
    fn as_header(&self, names: &[&str]) -> Option<(u8, Vec<String>, usize)> {
        let with = |separator| {
            let columns = self.cells(separator);
            let holds_data = columns.iter().any(|cell| starts_like_url(cell.as_bytes()));
            position(&columns, names)
                .filter(|_| !holds_data)
                .map(|key| (separator, columns, key))
        };
        let is_comment = matches!(self.text, [b'#', next, ..] if !SEPARATORS.contains(next));
        SEPARATORS
            .into_iter()
            .filter(|_| !is_comment)
            .filter_map(with)
            .max_by_key(|(_, columns, _)| columns.len())
    }
}

impl Layout {
    /// The position of the first of these names that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        position(&self.columns, names)
    }

    /// The separator, if cells can be quoted.
    #[inline]
    pub(super) fn quoted_separator(&self) -> Option<u8> {
        match self.form {
            Form::Separated(separator) if self.quoting != Quoting::None => Some(separator),
            _ => None,
        }
    }

    pub(super) fn plain() -> Self {
        Self::new(0, vec![String::new()], 0, b"")
    }

    fn new(separator: u8, columns: Vec<String>, key: usize, preamble: &[u8]) -> Self {
        let form = if columns.len() > 1 {
            Form::Separated(separator)
        } else {
            Form::Lines
        };
        Self {
            form,
            quoting: Quoting::Detect,
            columns,
            key,
            preamble: preamble.to_vec(),
            may_be_table: false,
        }
    }

    /// `None` if more bytes are needed to tell.
    pub(super) fn detect(
        bytes: &[u8],
        ended: bool,
        names: &[&str],
        header_is_optional: bool,
    ) -> Option<Result<Self, String>> {
        let line_by_line = Self::plain();
        let (mut rows, mut at) = (Vec::new(), 0);
        while rows.len() < ROWS_EXAMINED && !(ended && at == bytes.len()) {
            let end = first_row(&bytes[at..], &line_by_line, ended)?;
            let text = &bytes[at..at + end.text];
            at += end.next;
            rows.extend((!is_blank(text)).then_some(Examined { text, next: at }));
            if starts_like_url(text) || text.starts_with(b"{") {
                break;
            }
        }
        Some(Self::from_rows(&rows, bytes, names, header_is_optional))
    }

    fn from_rows(
        rows: &[Examined],
        bytes: &[u8],
        names: &[&str],
        header_is_optional: bool,
    ) -> Result<Self, String> {
        let plain = Self::plain();
        let Some(first) = rows.first() else {
            return Ok(plain);
        };
        if first.text.contains(&0) {
            return Err(
                "it is not text, or is UTF-16 with no byte order mark; save it as UTF-8".to_owned(),
            );
        }
        let missing = |columns: &[String]| {
            let columns: String = columns.join(", ").chars().take(200).collect();
            format!(
                "no column is called {:?}; the first row has: {columns}",
                names[0]
            )
        };
        let object = rows
            .iter()
            .find(|row| !row.text.starts_with(b"#"))
            .unwrap_or(first)
            .text;
        if let Some(mut columns) = json::names(object) {
            // Objects leave out what they have no value for, so later ones may bring more names.
            let later = bytes
                .split(|byte| matches!(byte, b'\n' | b'\r'))
                .take(OBJECTS_EXAMINED)
                .filter_map(json::names)
                .flatten();
            let inner = names.iter().filter(|name| {
                name.contains('.') && json::field(object, name).is_ok_and(|value| !value.is_empty())
            });
            let (key, mut seen) = (
                position(&columns, names),
                HashSet::<String>::from_iter(columns.clone()),
            );
            columns.extend(
                later
                    .chain(inner.map(|name| name.to_string()))
                    .filter(|name| seen.insert(name.clone())),
            );
            let key = key
                .or_else(|| position(&columns, names))
                .ok_or_else(|| missing(&columns))?;
            return Ok(Self {
                form: Form::Json,
                columns,
                key,
                ..plain
            });
        }
        if matches!(
            first.text.trim_ascii(),
            [b'{' | b'['] | [b'{', b'"' | b' ', ..] | [b'[', b'{' | b'"', ..]
        ) {
            return Err(
                "it looks like JSON, but its first line is not one valid object; give one object a line"
                    .to_owned(),
            );
        }
        // A title can happen to hold the name too, but the header is wider.
        let headers = rows
            .iter()
            .filter_map(|row| Some((row.as_header(names)?, row.next)));
        let named = |columns: &[String]| columns.iter().filter(|name| !name.is_empty()).count();
        let widest = headers.reduce(|best, next| {
            if named(&next.0.1) > named(&best.0.1) {
                next
            } else {
                best
            }
        });
        if let Some(((separator, columns, key), next)) = widest {
            if columns
                .iter()
                .filter(|column| same_name(column, &columns[key]))
                .count()
                > 1
            {
                return Err(format!(
                    "two columns are called {:?}; rename one",
                    columns[key]
                ));
            }
            let cells_of = |row: &Examined| row.cells(separator);
            let has_url =
                |cells: &Vec<String>| cells.iter().any(|cell| starts_like_url(cell.as_bytes()));
            // Words such as "link" and "path" also head other things, or are data themselves.
            let below: Vec<_> = rows
                .iter()
                .filter(|row| row.next > next)
                .map(cells_of)
                .filter(has_url)
                .collect();
            let holds_other = |cells: &Vec<String>| {
                cells
                    .get(key)
                    .is_some_and(|cell| !cell.is_empty() && !starts_like_url(cell.as_bytes()))
            };
            let is_doubtful = match below.is_empty() {
                true => rows
                    .iter()
                    .map(cells_of)
                    .any(|cells| has_url(&cells) && cells.len() == columns.len()),
                false => below.iter().all(holds_other),
            };
            if is_doubtful && header_is_optional && !same_name(&columns[key], names[0]) {
                return Err(format!(
                    "the URLs are not under {:?}; call their column \"url\", or name it with --column",
                    columns[key]
                ));
            }
            return Ok(Self::new(separator, columns, key, &bytes[..next]));
        }
        if !header_is_optional {
            return Err(missing(&[String::from_utf8_lossy(first.text).into_owned()]));
        }
        Self::from_data(rows, bytes).unwrap_or_else(|| {
            Ok(Self {
                may_be_table: may_be_table(bytes),
                ..plain
            })
        })
    }

    /// With a header in another language, or none, the URL column is the one that holds URLs.
    fn from_data(rows: &[Examined], bytes: &[u8]) -> Option<Result<Self, String>> {
        let urls_in = |cells: &[String]| -> Vec<usize> {
            (0..cells.len())
                .filter(|&column| starts_like_url(cells[column].as_bytes()))
                .collect()
        };
        let rows: Vec<_> = rows
            .iter()
            .filter(|row| !row.text.starts_with(b"#"))
            .collect();
        let split = |at: usize, row: &Examined| {
            let all = SEPARATORS
                .into_iter()
                .map(|separator| (separator, row.cells(separator)));
            let fits_row_above = |separator, width| {
                width > 1 && at > 0 && rows[at - 1].cells(separator).len() == width
            };
            all.filter(|(_, cells)| !urls_in(cells).is_empty())
                .max_by_key(|(separator, cells)| {
                    (fits_row_above(*separator, cells.len()), cells.len())
                })
        };
        let (position, (separator, cells)) = rows
            .iter()
            .enumerate()
            .find_map(|(at, row)| Some((at, split(at, row)?)))?;
        let above = position
            .checked_sub(1)
            .map(|above| (rows[above].cells(separator), rows[above].next));
        let header = above.filter(|(names, _)| names.len() == cells.len());
        if cells.len() == 1
            || header.is_none() && separator != b'\t' && starts_like_url(rows[position].text)
        {
            return None;
        }
        let (columns, next) = header.unwrap_or((vec![String::new(); cells.len()], 0));
        Some(match urls_in(&cells)[..] {
            [key] => Ok(Self::new(separator, columns, key, &bytes[..next])),
            _ => Err(
                "several columns hold URLs; call one \"url\", or name it with --column".to_owned(),
            ),
        })
    }
}
