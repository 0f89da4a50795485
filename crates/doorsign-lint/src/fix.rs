//! Applies fixes until none is left.

use std::collections::BTreeMap;

use doorsign::RobotsTxt;

use crate::diff::is_neutral;
use crate::{Edit, Fix, Options, Safety, lint_robots};

/// Each round lints the whole file again. This bounds the bytes linted, and so the rounds.
const MOST_BYTES: usize = 32 << 20;

/// A file after its fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The new content.
    pub body: Vec<u8>,
    /// How many fixes each lint made.
    pub counts: BTreeMap<&'static str, usize>,
}

/// Applies the fixes that do not overlap an earlier one, and says which those were.
pub fn apply<'a>(text: &[u8], fixes: impl IntoIterator<Item = &'a Fix>) -> (Vec<u8>, Vec<bool>) {
    let mut edits = BTreeMap::<(usize, usize, usize), &Edit>::new();
    let mut applied = Vec::new();
    for fix in fixes {
        let collides = |edit: &Edit| {
            let before = edits.range(..(edit.span.end, 0, 0)).next_back();
            before.is_some_and(|(_, other)| other.span.end > edit.span.start)
        };
        applied.push(!fix.edits.iter().any(collides));
        if applied.ends_with(&[true]) {
            edits
                .extend(fix.edits.iter().map(|edit| ((edit.span.start, edit.span.end, applied.len()), edit)));
        }
    }
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for edit in edits.values() {
        out.extend_from_slice(&text[copied..edit.span.start.max(copied)]);
        out.extend_from_slice(&edit.text);
        copied = edit.span.end.max(copied);
    }
    out.extend_from_slice(&text[copied..]);
    (out, applied)
}

/// Makes the fixes up to `most`. With [`Safety::Safe`], the result is proved neutral, or nothing changes.
///
/// ```
/// use doorsign_lint::{Options, Safety, fix};
/// let body = b"User-agent: *\r\nDisalow /a/ # ours\r\nDisallow: b/\r\n";
/// let fixed = fix(body, Safety::Safe, &Options::default());
/// assert_eq!(fixed.body, b"User-agent: *\r\nDisallow: /a/ # ours\r\nDisallow: b/\r\n");
/// ```
pub fn fix(body: &[u8], most: Safety, options: &Options) -> Fixed {
    let mut fixed = Fixed { body: body.to_vec(), counts: BTreeMap::new() };
    for _ in 0..(MOST_BYTES / body.len().max(1)).min(1000) {
        let (file, findings) = (RobotsTxt::parse(&fixed.body), lint_robots(&fixed.body, options));
        let usable = findings.iter().filter_map(|finding| {
            Some((finding.code, finding.fix.as_ref().filter(|fix| fix.safety <= most)?))
        });
        let (codes, fixes): (Vec<_>, Vec<_>) = usable.unzip();
        // Writing back a file that was not read to its end would lose the rest.
        if fixes.is_empty() || file.is_cut() {
            break;
        }
        let (text, applied) = apply(file.text(), fixes);
        if text == fixed.body {
            break;
        }
        codes
            .into_iter()
            .zip(applied)
            .for_each(|(code, made)| *fixed.counts.entry(code).or_default() += usize::from(made));
        fixed.body = text;
    }
    let is_proved =
        || fixed.body == body || is_neutral(&RobotsTxt::parse(body), &RobotsTxt::parse(&fixed.body));
    if most == Safety::Unsafe || is_proved() {
        fixed
    } else {
        Fixed { body: body.to_vec(), counts: BTreeMap::new() }
    }
}
