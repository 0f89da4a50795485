//! Reasons about all URLs at once. `diff`, the safety of fixes, and the lints about meaning all rest on this.
//!
//! Suppose that on some URL rule `a` decides under one reading and rule `b` under another. Replace each stretch of the
//! URL that neither pattern's literal text covers with a symbol that occurs in no pattern. `a` and `b` still match,
//! and no rule matches that did not before, so they still decide. It is therefore enough to try, for each pair of
//! rules, the finitely many ways in which their literal pieces can interleave or overlap. These are the *witnesses*.
//!
//! Witnesses range over more strings than URLs do, so finding none is a proof. One that is found is turned into a
//! real path and confirmed with the matcher; if that fails, or the budget runs out, the answer is "undecided".

mod glob;
mod model;
mod search;

use std::cell::Cell;

pub(crate) use model::{Model, Reading};
pub(crate) use search::{Found, Search, Winners};

/// Work that may still be done, in steps of roughly ten nanoseconds.
pub(crate) struct Budget(Cell<Option<usize>>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(Some(200_000_000)))
    }
}

impl Budget {
    /// False from when it has run out.
    pub fn spend(&self, steps: usize) -> bool {
        self.0
            .set(self.0.get().and_then(|left| left.checked_sub(steps)));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }
}
