//! Applies fixes. No other code can edit a file, so every safe fix goes through the proof here.

use std::collections::BTreeMap;

use doorsign::RobotsTxt;

use super::neutral::{Neutrality, neutrality};
use crate::finding::Edit;
use crate::{Fix, Safety};

/// A file after [`apply`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// The new content.
    pub body: Vec<u8>,
    /// The positions, in the list given, of the fixes that were made. The others overlap one of these.
    pub made: Vec<usize>,
}

/// Why [`apply`] left a file as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FixError {
    /// Writing back a file that was not read to its end would lose the rest.
    #[error("the file is longer than the limit of 4 MiB; shorten it first")]
    TooLarge,
    /// The fix does not fit the file.
    #[error("the fix was made for another file; lint this one again")]
    WrongFile,
    /// A fix that was offered as safe would change what the file means.
    #[error("the fix would change what the file means to some robot; make the change by hand")]
    NotNeutral,
    /// The proof ran out of its budget.
    #[error(
        "the file is too complex to prove that the fix keeps every verdict; make the change by hand"
    )]
    Undecided,
}

/// Applies fixes from [`lint_robots`](crate::lint_robots) to the file that they were found in.
///
/// A fix that overlaps an earlier one is left out. Those marked [`Safety::Safe`] are proved to keep every verdict for
/// every robot that reads `standard` or `google`, and the call fails if they cannot be.
///
/// ```
/// use doorsign_lint::{Options, apply, lint_robots};
///
/// let body = b"User-agent: *\nAllow: /\nDisallow: /a/\nDisallow: /b/\n";
/// let findings = lint_robots(body, &Options::default());
/// let fix = findings[0].fix.as_ref().unwrap();
/// assert_eq!(apply(body, &[fix]).unwrap().body, b"User-agent: *\nDisallow: /a/\nDisallow: /b/\nAllow: /\n");
/// ```
pub fn apply(body: &[u8], fixes: &[&Fix]) -> Result<Applied, FixError> {
    let file = RobotsTxt::parse(body);
    if file.is_cut() {
        return Err(FixError::TooLarge);
    }
    let text = file.text();
    let mut all_edits = EditSet::default();
    let mut safe_edits = EditSet::default();
    let mut made = Vec::new();
    for (position, fix) in fixes.iter().enumerate() {
        if fix.edits.iter().any(|edit| edit.span.end > text.len()) {
            return Err(FixError::WrongFile);
        }
        if fix.edits.iter().any(|edit| all_edits.overlaps(edit)) {
            continue;
        }
        all_edits.add(fix);
        if fix.safety == Safety::Safe {
            safe_edits.add(fix);
        }
        made.push(position);
    }
    if !safe_edits.is_empty() {
        let safely_fixed = RobotsTxt::parse(safe_edits.applied_to(text));
        match neutrality(&file, &safely_fixed) {
            Neutrality::Proved => {}
            Neutrality::Refuted => return Err(FixError::NotNeutral),
            Neutrality::Undecided => return Err(FixError::Undecided),
        }
    }
    Ok(Applied {
        body: all_edits.applied_to(text),
        made,
    })
}

/// Orders edits by their place in the text. Insertions at one place keep the order in which they were added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EditOrder {
    start: usize,
    end: usize,
    sequence: usize,
}

/// Edits that do not overlap.
#[derive(Default)]
struct EditSet<'a>(BTreeMap<EditOrder, &'a Edit>);

impl<'a> EditSet<'a> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn overlaps(&self, edit: &Edit) -> bool {
        // The edits in the set do not overlap one another, so only the last that starts earlier can reach this one.
        let limit = EditOrder {
            start: edit.span.end,
            end: 0,
            sequence: 0,
        };
        let previous = self.0.range(..limit).next_back();
        previous.is_some_and(|(order, _)| order.end > edit.span.start)
    }

    fn add(&mut self, fix: &'a Fix) {
        for edit in &fix.edits {
            let order = EditOrder {
                start: edit.span.start,
                end: edit.span.end,
                sequence: self.0.len(),
            };
            self.0.insert(order, edit);
        }
    }

    fn applied_to(&self, text: &[u8]) -> Vec<u8> {
        let mut edited = Vec::with_capacity(text.len());
        // Everything before this offset of `text` has been copied or replaced.
        let mut copied = 0;
        for edit in self.0.values() {
            if edit.span.start > copied {
                edited.extend_from_slice(&text[copied..edit.span.start]);
            }
            edited.extend_from_slice(&edit.text);
            copied = copied.max(edit.span.end);
        }
        edited.extend_from_slice(&text[copied..]);
        edited
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &[u8] = b"User-agent: *\nDisallow: /a\n";

    fn deleting_the_rule(safety: Safety) -> Fix {
        Fix {
            safety,
            edits: vec![Edit {
                span: 14..BODY.len(),
                text: Vec::new(),
            }],
        }
    }

    #[test]
    fn a_fix_that_is_wrongly_marked_safe_is_refused() {
        assert_eq!(
            apply(BODY, &[&deleting_the_rule(Safety::Safe)]),
            Err(FixError::NotNeutral)
        );
        assert_eq!(
            apply(BODY, &[&deleting_the_rule(Safety::Unsafe)])
                .unwrap()
                .body,
            b"User-agent: *\n"
        );
    }

    #[test]
    fn an_unsafe_fix_does_not_excuse_a_safe_one_from_its_proof() {
        let comment = Fix {
            safety: Safety::Unsafe,
            edits: vec![Edit {
                span: 0..0,
                text: b"#\n".to_vec(),
            }],
        };
        assert_eq!(
            apply(BODY, &[&comment, &deleting_the_rule(Safety::Safe)]),
            Err(FixError::NotNeutral)
        );
    }

    #[test]
    fn a_fix_for_a_longer_file_is_refused() {
        assert_eq!(
            apply(b"", &[&deleting_the_rule(Safety::Unsafe)]),
            Err(FixError::WrongFile)
        );
    }
}
