//! Lists the most general globs that two globs both match.
//!
//! Both globs are laid over one string and read from left to right. Where a gap faces a byte, the
//! gap covers that byte. Where a gap could also end, there is a choice, and each way of choosing
//! that gets to the end of both globs is one *merge*. `/…a…` and `/…b…` have two: `/…a…b…` and
//! `/…b…a…`. Pieces may also overlap, so `/…ab…` and `/…bc…` have `/…abc…` as a third.

use std::ops::ControlFlow;

use super::glob::{self, Glob, Symbol};

/// The number of merges can grow exponentially with the number of gaps, so the walk is cut off.
const MAX_STEPS_PER_PAIR: usize = 200_000;

/// How a call of [`visit_merges`] went.
pub(super) struct MergeOutcome {
    pub steps: usize,
    /// The step limit was reached, so some merges were not visited.
    pub gave_up: bool,
}

/// How many symbols of each glob have been used up.
#[derive(Clone, Copy, Default)]
struct Cursor {
    left: usize,
    right: usize,
}

impl Cursor {
    fn advance_left(self) -> Self {
        Self {
            left: self.left + 1,
            ..self
        }
    }

    fn advance_right(self) -> Self {
        Self {
            right: self.right + 1,
            ..self
        }
    }
}

/// A choice that was put off, with the state to go back to.
#[derive(Default)]
struct Alternative {
    cursor: Cursor,
    merged_length: usize,
}

/// The result of looking at the next symbol of both globs.
enum Step {
    MoveTo(Cursor),
    /// Both globs are used up, so the merge is whole.
    Complete,
    /// The globs contradict each other here.
    DeadEnd,
}

/// A depth-first walk through the choices.
struct Walk<'a> {
    left: &'a [Symbol],
    right: &'a [Symbol],
    /// The merge so far.
    merged: Glob,
    alternatives: Vec<Alternative>,
}

/// Visits each merge of two globs, until `visit` breaks off.
pub(super) fn visit_merges(
    left: &[Symbol],
    right: &[Symbol],
    mut visit: impl FnMut(&Glob) -> ControlFlow<()>,
) -> MergeOutcome {
    let mut walk = Walk {
        left,
        right,
        merged: Glob::new(),
        alternatives: vec![Alternative::default()],
    };
    let mut steps = 0;
    'walk: while let Some(alternative) = walk.alternatives.pop() {
        walk.merged.truncate(alternative.merged_length);
        let mut cursor = alternative.cursor;
        loop {
            steps += 1;
            if steps > MAX_STEPS_PER_PAIR {
                break 'walk;
            }
            match walk.step(cursor) {
                Step::MoveTo(next) => cursor = next,
                Step::DeadEnd => break,
                Step::Complete => match visit(&walk.merged) {
                    ControlFlow::Continue(()) => break,
                    ControlFlow::Break(()) => break 'walk,
                },
            }
        }
    }
    MergeOutcome {
        steps,
        gave_up: steps > MAX_STEPS_PER_PAIR,
    }
}

impl Walk<'_> {
    #[inline(always)]
    fn step(&mut self, cursor: Cursor) -> Step {
        let next = match (self.left.get(cursor.left), self.right.get(cursor.right)) {
            (None, None) => return Step::Complete,
            (Some(Symbol::Gap), Some(Symbol::Gap)) => self.merge_gaps(cursor),
            // A gap that faces the end of the other glob must be empty.
            (Some(Symbol::Gap), None) => cursor.advance_left(),
            (None, Some(Symbol::Gap)) => cursor.advance_right(),
            // A gap covers the byte that it faces. It could also end here, if that byte is what
            // follows it in its own glob.
            (Some(Symbol::Gap), Some(byte)) => {
                if self.left.get(cursor.left + 1) == Some(byte) {
                    self.put_off(cursor.advance_left());
                }
                self.merged.push(*byte);
                cursor.advance_right()
            }
            (Some(byte), Some(Symbol::Gap)) => {
                if self.right.get(cursor.right + 1) == Some(byte) {
                    self.put_off(cursor.advance_right());
                }
                self.merged.push(*byte);
                cursor.advance_left()
            }
            (Some(left_byte), Some(right_byte)) if left_byte == right_byte => {
                self.merged.push(*left_byte);
                cursor.advance_left().advance_right()
            }
            _ => return Step::DeadEnd,
        };
        Step::MoveTo(next)
    }

    /// Two gaps leave a gap in the merge, and either of them may be the first to end.
    ///
    /// A gap at the end of its glob stays open, because it must cover what is left of the other.
    #[inline(always)]
    fn merge_gaps(&mut self, cursor: Cursor) -> Cursor {
        glob::push_gap(&mut self.merged);
        let left_has_more = cursor.left + 1 < self.left.len();
        let right_has_more = cursor.right + 1 < self.right.len();
        if left_has_more && right_has_more {
            self.put_off(cursor.advance_right());
            cursor.advance_left()
        } else if right_has_more {
            cursor.advance_right()
        } else {
            cursor.advance_left()
        }
    }

    #[inline(always)]
    fn put_off(&mut self, cursor: Cursor) {
        self.alternatives.push(Alternative {
            cursor,
            merged_length: self.merged.len(),
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use doorsign::Dialect;
    use doorsign::robots::Pattern;

    use super::*;

    fn glob_of(pattern: &str) -> Glob {
        glob::of_pattern(&Pattern::new(pattern, Dialect::Standard).unwrap()).remove(0)
    }

    fn merges(left: &str, right: &str) -> Vec<String> {
        let mut found = BTreeSet::new();
        let outcome = visit_merges(&glob_of(left), &glob_of(right), |merged| {
            found.insert(glob::show(merged));
            ControlFlow::Continue(())
        });
        assert!(!outcome.gave_up);
        found.into_iter().collect()
    }

    #[test]
    fn pieces_interleave_and_overlap() {
        assert_eq!(merges("/*a", "/*b"), ["/…a…b…", "/…b…a…"]);
        assert_eq!(merges("/*ab", "/*bc"), ["/…abc…", "/…ab…bc…", "/…bc…ab…"]);
        assert_eq!(merges("/docs/", "/*.pdf$"), ["/docs/….pdf"]);
        assert!(merges("/a", "/b").is_empty());
    }
}
