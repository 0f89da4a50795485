//! How far a long job has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A count that a job raises and any thread may watch. Clones share the count.
///
/// ```
/// let progress = doorsign::Progress::default();
/// let watcher = progress.clone();
/// progress.advance(3);
/// assert_eq!(watcher.done(), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// Counts more work as done.
    pub fn advance(&self, steps: u64) {
        self.0.done.fetch_add(steps, Ordering::Relaxed);
    }

    /// Says how much work there is in all. It may grow, as in a crawl.
    pub fn set_total(&self, total: u64) {
        self.0.total.store(total, Ordering::Relaxed);
    }

    /// How much is done.
    pub fn done(&self) -> u64 {
        self.0.done.load(Ordering::Relaxed)
    }

    /// How much there is in all, or zero if that is not known.
    pub fn total(&self) -> u64 {
        self.0.total.load(Ordering::Relaxed)
    }
}
