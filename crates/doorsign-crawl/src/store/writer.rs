//! The one thread that writes to the store. It passes events on only after it has committed what they report.

use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::{Change, Store};
use crate::{CrawlError, Event};

/// At full speed, one transaction takes in batches for this long. Each commit has a fixed cost.
const MAX_TRANSACTION_TIME: Duration = Duration::from_millis(50);
/// A transaction waits this long for another batch before it commits.
const BATCH_WAIT: Duration = Duration::from_millis(1);

/// What the scheduler sends to the writer. Changes and events share one queue, which keeps them in order.
pub(crate) enum Output {
    Change(Change),
    /// An event for which there is nothing to save.
    Event(Event),
}

/// Runs until the scheduler has finished, and returns the store unless it failed.
pub(crate) fn run_writer<S: Store>(
    mut store: S,
    mut batches: mpsc::Receiver<Vec<Output>>,
    to_caller: &mpsc::Sender<Result<Vec<Event>, CrawlError>>,
) -> Option<S> {
    while let Some(first) = batches.blocking_recv() {
        // Sending fails once the caller has left, but the batches that are on their way are still worth saving.
        match save_in_one_transaction(&mut store, first, &mut batches) {
            Ok(events) => {
                let _ = to_caller.blocking_send(Ok(events));
            }
            Err(error) => {
                let _ = to_caller.blocking_send(Err(CrawlError::store(error)));
                return None;
            }
        }
    }
    Some(store)
}

/// Saves a batch and those that closely follow it, and returns their events.
fn save_in_one_transaction<S: Store>(
    store: &mut S,
    mut batch: Vec<Output>,
    batches: &mut mpsc::Receiver<Vec<Output>>,
) -> Result<Vec<Event>, S::Error> {
    let started = Instant::now();
    let mut events = Vec::new();
    store.begin()?;
    loop {
        save_batch(store, batch, &mut events)?;
        if started.elapsed() >= MAX_TRANSACTION_TIME {
            break;
        }
        match next_batch_soon(batches) {
            Some(next) => batch = next,
            None => break,
        }
    }
    store.commit()?;
    tracing::trace!(events = events.len(), elapsed = ?started.elapsed(), "committed a transaction");
    Ok(events)
}

fn save_batch<S: Store>(
    store: &mut S,
    batch: Vec<Output>,
    events: &mut Vec<Event>,
) -> Result<(), S::Error> {
    for output in batch {
        match output {
            Output::Event(event) => events.push(event),
            Output::Change(change) => {
                store.save(&change)?;
                if let Change::Settled { visit, .. } | Change::Postponed { visit, .. } = change {
                    events.push(Event::Visit(visit));
                }
            }
        }
    }
    Ok(())
}

fn next_batch_soon(batches: &mut mpsc::Receiver<Vec<Output>>) -> Option<Vec<Output>> {
    if let Ok(batch) = batches.try_recv() {
        return Some(batch);
    }
    std::thread::sleep(BATCH_WAIT);
    batches.try_recv().ok()
}
