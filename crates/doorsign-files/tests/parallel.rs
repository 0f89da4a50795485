//! Work on several threads keeps its order, its bounds and its errors.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use doorsign_files::parallel::{accumulate, map_in_order};

#[test]
fn results_keep_their_order_when_some_items_are_slow() {
    let mut results = Vec::new();
    let outcome: Result<(), ()> = map_in_order(
        0..200,
        |number| {
            if number % 50 == 0 {
                thread::sleep(Duration::from_millis(10));
            }
            2 * number
        },
        |result| {
            results.push(result);
            Ok(())
        },
    );
    assert_eq!(outcome, Ok(()));
    assert!(results.into_iter().eq((0..400).step_by(2)));
}

#[test]
fn an_error_stops_an_endless_stream_that_was_read_only_a_little_ahead() {
    let produced = AtomicUsize::new(0);
    let items = std::iter::repeat_with(|| produced.fetch_add(1, Ordering::Relaxed));
    let outcome = map_in_order(
        items,
        |number| number,
        |first| {
            thread::sleep(Duration::from_millis(50));
            Err(first)
        },
    );
    assert_eq!(outcome, Err(0));
    let cores = thread::available_parallelism().unwrap().get();
    assert!(produced.into_inner() <= 4 * cores + 2);
}

#[test]
fn a_single_item_stays_on_the_calling_thread() {
    let caller = thread::current().id();
    let worker = map_in_order(std::iter::once(()), |()| thread::current().id(), Err);
    assert_eq!(worker, Err(caller));

    let one_item = std::iter::once(Ok::<(), ()>(()));
    let workers = accumulate(one_item, 4, || thread::current().id(), |_, ()| {});
    assert_eq!(workers, Ok(vec![caller]));
}

#[test]
fn every_item_is_accumulated_once_and_in_order() {
    let items = (0..1000).map(Ok::<u32, ()>);
    let shares = accumulate(items, 4, Vec::new, Vec::push).unwrap();
    assert!(shares.iter().all(|share| share.is_sorted()));
    let mut all = shares.concat();
    all.sort();
    assert!(all.into_iter().eq(0..1000));
}

#[test]
fn an_error_among_the_items_is_returned() {
    let items = [Ok(1), Ok(2), Ok(3), Err("unreadable"), Ok(5)];
    let outcome = accumulate(items.into_iter(), 4, Vec::new, Vec::push);
    assert_eq!(outcome, Err("unreadable"));
}

#[test]
#[should_panic]
fn a_panic_while_mapping_reaches_the_caller() {
    let _: Result<(), ()> = map_in_order(0..1000, |number| assert_ne!(number, 7), Ok);
}

#[test]
#[should_panic]
fn a_panic_while_accumulating_reaches_the_caller() {
    let items = (0..1000).map(Ok::<u32, ()>);
    let _ = accumulate(items, 4, || 0, |_, _| panic!("every thread fails"));
}
