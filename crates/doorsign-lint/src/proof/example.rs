//! Turns a witness into paths that a robot could really ask for.

use doorsign::Dialect;
use doorsign::robots::MAX_URL_BYTES;

use super::glob::{self, Symbol};

/// What is written into the gaps, from the most natural to the least. A later filler is needed only
/// when an earlier one happens to make some other rule match.
const FILLERS: [&str; 12] = [
    "x", "", "0", "-", "_", "~", "z9q", "!", "/", "?", "x?", "%7F",
];

/// Paths that are made from the glob, with the one that reads best first.
pub(super) fn candidate_paths(glob: &[Symbol], dialect: Dialect) -> impl Iterator<Item = String> {
    // `/private/` is a better example than `/private/x`, so a final gap is first left empty.
    let without_final_gap = glob.strip_suffix(&[Symbol::Gap]).unwrap_or(glob);
    FILLERS
        .iter()
        .flat_map(move |filler| {
            [without_final_gap, glob]
                .into_iter()
                .map(|form| glob::fill(form, filler.as_bytes()))
        })
        .map(move |subject| path_of_subject(&subject, dialect))
        .filter(|path| path.len() <= MAX_URL_BYTES)
}

/// Escapes the bytes of a subject that cannot stand in a URL as they are.
fn path_of_subject(subject: &[u8], dialect: Dialect) -> String {
    // These dialects decode every escape but `%2F`, so any other `%` in a subject stands for itself.
    let decodes_escapes = matches!(dialect, Dialect::Draft1996 | Dialect::Original1994);
    let mut path = String::with_capacity(subject.len());
    for (position, &byte) in subject.iter().enumerate() {
        let needs_escape = match byte {
            b'#' => true,
            b'%' => decodes_escapes && !subject[position..].starts_with(b"%2F"),
            _ => !byte.is_ascii_graphic(),
        };
        if needs_escape {
            path.push_str(&format!("%{byte:02X}"));
        } else {
            path.push(char::from(byte));
        }
    }
    path
}
