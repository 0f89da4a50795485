//! The limit on the work of proofs. It counts steps rather than time, so results are repeatable.

use std::cell::Cell;

/// This is about two seconds of work.
const DEFAULT_STEPS: usize = 200_000_000;

/// Work that may still be done, in steps of roughly ten nanoseconds.
pub(crate) struct Budget {
    /// This is `None` once the budget has run out.
    steps_left: Cell<Option<usize>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            steps_left: Cell::new(Some(DEFAULT_STEPS)),
        }
    }
}

impl Budget {
    /// Takes steps from the budget, and returns whether there were enough. Once it has failed, it always does.
    pub fn spend(&self, steps: usize) -> bool {
        let Some(before) = self.steps_left.get() else {
            return false;
        };
        let after = before.checked_sub(steps);
        self.steps_left.set(after);
        after.is_some()
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left.get().is_none()
    }
}
