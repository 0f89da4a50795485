//! Patterns as strings of bytes and gaps, and the most general strings that two of them both match.

use std::ops::ControlFlow;

use doorsign::robots::Pattern;

/// A byte, or [`GAP`].
pub(super) type Symbol = u16;
pub(super) const GAP: Symbol = 256;
pub(super) type Glob = Vec<Symbol>;

/// A pattern with more than this many spellings is not reasoned about.
const MOST_SPELLINGS: usize = 1024;
const MOST_STEPS_PER_PAIR: usize = 200_000;

fn push(glob: &mut Glob, symbol: Symbol) {
    if symbol != GAP || glob.last() != Some(&GAP) {
        glob.push(symbol);
    }
}

/// Every subject starts with a slash, so a leading star has two cases.
pub(super) fn of_pattern(pattern: &Pattern) -> Vec<Glob> {
    let mut glob = Glob::with_capacity(pattern.text().len() + 1);
    for piece in pattern.pieces() {
        glob.extend(piece.iter().map(|&byte| Symbol::from(byte)));
        push(&mut glob, GAP);
    }
    if pattern.is_anchored() && !pattern.text().ends_with(b"*$") {
        glob.pop();
    }
    let slash = Symbol::from(b'/');
    match glob[..] {
        [GAP, second, ..] if second == slash => {
            vec![glob[1..].to_vec(), [&[slash], &glob[..]].concat()]
        }
        [GAP, ..] => vec![[&[slash], &glob[..]].concat()],
        _ => vec![glob],
    }
}

/// A pattern that is compared with the decoded query matches `%3A` and `%2F` too. `None` if there are too many ways.
pub(super) fn spellings(glob: &Glob) -> Option<Vec<Glob>> {
    let query = glob
        .iter()
        .position(|&symbol| symbol == Symbol::from(b'?'))?;
    // The URL's query may also begin within one of the stars before the pattern's own.
    let earlier = (0..query)
        .filter(|&at| glob[at] == GAP)
        .map(|at| [&glob[..=at], &[Symbol::from(b'?')], &glob[at..]].concat());
    let mut all = Vec::new();
    for glob in [glob.clone()].into_iter().chain(earlier) {
        let (mut spelled, mut in_query) = (vec![Glob::new()], false);
        for symbol in glob {
            in_query |= symbol == Symbol::from(b'?');
            let escape = [(b':', b"%3A"), (b'/', b"%2F")]
                .into_iter()
                .find(|(byte, _)| in_query && Symbol::from(*byte) == symbol);
            let escaped = escape.iter().flat_map(|(_, escape)| {
                spelled
                    .iter()
                    .map(|start| [start, &escape.map(Symbol::from)[..]].concat())
            });
            let escaped: Vec<Glob> = escaped.collect();
            spelled.iter_mut().for_each(|start| start.push(symbol));
            spelled.extend(escaped);
            if spelled.len() + all.len() > MOST_SPELLINGS {
                return None;
            }
        }
        all.extend(spelled);
    }
    Some(all)
}

/// Visits each way in which two globs can lie over one string. Gives the steps taken, and whether it got through.
pub(super) fn each_merge(
    one: &Glob,
    other: &Glob,
    mut visit: impl FnMut(&Glob) -> ControlFlow<()>,
) -> (usize, bool) {
    let (mut choices, mut merged, mut steps) = (vec![(0, 0, 0)], Glob::new(), 0);
    while let Some((mut i, mut j, length)) = choices.pop() {
        merged.truncate(length);
        loop {
            steps += 1;
            if steps > MOST_STEPS_PER_PAIR {
                return (steps, false);
            }
            let (a, b) = (one.get(i).copied(), other.get(j).copied());
            // A gap may end here, unless it is the last thing and the other glob has more to put into it.
            let [a_may_end, b_may_end] = [(a, one.len() - i, b), (b, other.len() - j, a)]
                .map(|(own, left, facing)| own == Some(GAP) && (left > 1 || facing.is_none()));
            match (a, b) {
                (None, None) if visit(&merged).is_break() => return (steps, true),
                (Some(GAP), Some(GAP)) => {
                    push(&mut merged, GAP);
                    choices.extend((a_may_end && b_may_end).then_some((i, j + 1, merged.len())));
                    (i, j) = if a_may_end || !b_may_end {
                        (i + 1, j)
                    } else {
                        (i, j + 1)
                    };
                    continue;
                }
                (Some(GAP), None) | (None, Some(GAP)) => {
                    (i, j) = (i + usize::from(a_may_end), j + usize::from(b_may_end))
                }
                (Some(GAP), Some(byte)) => {
                    choices.extend((a_may_end && one[i + 1] == byte).then_some((
                        i + 1,
                        j,
                        merged.len(),
                    )));
                    merged.push(byte);
                    j += 1;
                }
                (Some(byte), Some(GAP)) => {
                    choices.extend((b_may_end && other[j + 1] == byte).then_some((
                        i,
                        j + 1,
                        merged.len(),
                    )));
                    merged.push(byte);
                    i += 1;
                }
                (Some(byte), Some(same)) if byte == same => {
                    merged.push(byte);
                    (i, j) = (i + 1, j + 1);
                }
                _ => break,
            }
        }
    }
    (steps, true)
}

pub(super) fn fill(glob: &[Symbol], filler: &[u8]) -> Vec<u8> {
    glob.iter()
        .fold(Vec::with_capacity(glob.len() + 8), |mut text, &symbol| {
            u8::try_from(symbol)
                .map(|byte| text.push(byte))
                .unwrap_or_else(|_| text.extend_from_slice(filler));
            text
        })
}
