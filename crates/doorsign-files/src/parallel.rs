//! Spreads a stream of large items, such as the blocks of a table, over the processor's cores.
//!
//! Only a few items are in memory at once, and a stream of one item starts no thread.
//!
//! Each call has a thread pool of its own, which ends before the call returns. Rayon's global pool would outlive
//! the call, and a Python program that then forked would wait for ever on threads that its child does not have.

use std::num::NonZero;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// Items are taken this far ahead, so that one slow item or one slow read leaves no thread idle.
const QUEUED_ITEMS_PER_THREAD: usize = 4;

/// Applies `work` to the items on all cores, and passes the results to `consume` in the order of the items.
///
/// `consume` runs on the calling thread. Its first error stops the work and is returned.
///
/// ```
/// let mut squares = Vec::new();
/// doorsign_files::parallel::map_in_order(1..=4, |number| number * number, |square| {
///     squares.push(square);
///     Ok::<(), std::io::Error>(())
/// })?;
/// assert_eq!(squares, [1, 4, 9, 16]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn map_in_order<T: Send, R: Send, E>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (mut items, threads) = count_useful_threads(items);
    let outcome = with_pool(threads, |pool| {
        map_on_pool(pool, &mut items, &work, &mut consume)
    });
    match outcome {
        Some(outcome) => outcome,
        None => items.map(work).try_for_each(consume),
    }
}

/// Adds each item to one of several accumulators, on at most `max_threads` threads, and returns the accumulators.
///
/// Each accumulator gets its share of the items in their order. The items are produced on the calling thread, and
/// the first error among them is returned.
///
/// ```
/// let numbers = (1..=100).map(Ok::<u32, std::io::Error>);
/// let sums = doorsign_files::parallel::accumulate(numbers, 4, || 0, |sum, number| *sum += number)?;
/// assert_eq!(sums.iter().sum::<u32>(), 5050);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn accumulate<T: Send, A: Send, E>(
    items: impl Iterator<Item = Result<T, E>>,
    max_threads: usize,
    new_accumulator: impl Fn() -> A + Sync,
    add: impl Fn(&mut A, T) + Sync,
) -> Result<Vec<A>, E> {
    let (mut items, threads) = count_useful_threads(items);
    let outcome = with_pool(threads.min(max_threads), |pool| {
        accumulate_on_pool(pool, &mut items, &new_accumulator, &add)
    });
    if let Some(outcome) = outcome {
        return outcome;
    }
    let mut accumulator = new_accumulator();
    for item in items {
        add(&mut accumulator, item?);
    }
    Ok(vec![accumulator])
}

/// Looks ahead to see how many threads the items can keep busy, and returns all the items with that number.
fn count_useful_threads<T>(items: impl Iterator<Item = T>) -> (impl Iterator<Item = T>, usize) {
    let mut items = items.fuse();
    let first_two: Vec<T> = items.by_ref().take(2).collect();
    let mut threads = 1;
    if first_two.len() == 2 {
        threads = thread::available_parallelism().map_or(1, NonZero::get);
    }
    let items = first_two.into_iter().chain(items);
    if let (_, Some(most_items)) = items.size_hint() {
        threads = threads.min(most_items);
    }
    (items, threads)
}

/// Runs `job` with a new pool. `None` means that the job did not run, and that the caller should work alone.
fn with_pool<R>(threads: usize, job: impl FnOnce(&ThreadPool) -> R) -> Option<R> {
    if threads < 2 {
        return None;
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    match builder.build_scoped(ThreadBuilder::run, job) {
        Ok(outcome) => Some(outcome),
        Err(error) => {
            tracing::debug!(threads, %error, "cannot start threads, so one does all the work");
            None
        }
    }
}

/// Every item gets a channel for its one result. The receiving ends wait in a queue, which keeps the results in
/// order and, because it is bounded, keeps the items from being read too far ahead.
fn map_on_pool<T: Send, R: Send, E>(
    pool: &ThreadPool,
    items: impl Iterator<Item = T> + Send,
    work: &(impl Fn(T) -> R + Sync),
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, pending_results) = sync_channel(queue_length(pool));
    thread::scope(|scope| {
        // Producing items and consuming results can both be slow, as with gzip, so they have a thread each.
        scope.spawn(move || start_jobs(pool, items, work, queue));
        for pending in pending_results {
            // A job that panicked sends nothing. The scope passes its panic on.
            let Ok(result) = pending.recv() else { break };
            consume(result)?;
        }
        Ok(())
    })
}

/// Starts a job for each item, until the items end or nobody takes results from the queue any more.
fn start_jobs<T: Send, R: Send>(
    pool: &ThreadPool,
    items: impl Iterator<Item = T>,
    work: &(impl Fn(T) -> R + Sync),
    queue: SyncSender<Receiver<R>>,
) {
    pool.in_place_scope(|scope| {
        for item in items {
            let (result_sender, pending) = sync_channel(1);
            if queue.send(pending).is_err() {
                break;
            }
            scope.spawn(move |_| {
                // This fails only if the consumer has stopped and no longer wants the result.
                let _ = result_sender.send(work(item));
            });
        }
    });
}

fn accumulate_on_pool<T: Send, A: Send, E>(
    pool: &ThreadPool,
    items: impl Iterator<Item = Result<T, E>>,
    new_accumulator: &(impl Fn() -> A + Sync),
    add: &(impl Fn(&mut A, T) + Sync),
) -> Result<Vec<A>, E> {
    let (queue, queued_items) = sync_channel(queue_length(pool));
    let mut accumulators = Vec::new();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            accumulators = queued_items
                .into_iter()
                .par_bridge()
                .fold(new_accumulator, |mut accumulator, item| {
                    add(&mut accumulator, item);
                    accumulator
                })
                .collect();
        });
        send_all(items, queue)
    })?;
    Ok(accumulators)
}

/// Takes the queue by value, because closing it is what tells the threads that the items have ended.
fn send_all<T, E>(
    items: impl Iterator<Item = Result<T, E>>,
    queue: SyncSender<T>,
) -> Result<(), E> {
    for item in items {
        if queue.send(item?).is_err() {
            // The threads have panicked. The scope passes their panic on.
            break;
        }
    }
    Ok(())
}

fn queue_length(pool: &ThreadPool) -> usize {
    QUEUED_ITEMS_PER_THREAD * pool.current_num_threads()
}
