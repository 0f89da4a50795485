//! Times contestants against one another, and prints the result.

use std::hint::black_box;
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 40;
const TIME_BUDGET: Duration = Duration::from_secs(6);
/// With one run a turn, a contestant would be timed only in the caches and heap that another has left.
const RUNS_PER_TURN: usize = 2;

/// The best time of each contestant, in nanoseconds per item. They take turns, so that noise hits all alike.
pub fn race<const N: usize>(
    items: usize,
    mut contestants: [&mut dyn FnMut() -> usize; N],
) -> [f64; N] {
    let mut best_times = [Duration::MAX; N];
    let race_start = Instant::now();
    for round in 0..MAX_ROUNDS {
        if round >= MIN_ROUNDS && race_start.elapsed() >= TIME_BUDGET {
            break;
        }
        for (contestant, best) in contestants.iter_mut().zip(&mut best_times) {
            for _ in 0..RUNS_PER_TURN {
                let start = Instant::now();
                black_box(contestant());
                *best = start.elapsed().min(*best);
            }
        }
    }
    best_times.map(|time| time.as_nanos() as f64 / items as f64)
}

/// Prints doorsign's figure, each peer's, and the ratio to the best peer.
pub fn report(work: &str, unit: &str, ours: f64, peers: &[(&str, f64)], target: f64) {
    let mut best_peer = f64::MAX;
    let mut peer_figures = Vec::new();
    for (name, figure) in peers {
        best_peer = best_peer.min(*figure);
        peer_figures.push(format!("{name} {figure:.0}"));
    }
    let ratio = best_peer / ours;
    let outcome = if ratio >= target { "met" } else { "MISSED" };
    println!(
        "{work:<52} {ratio:>7.2}x  target {target}x {outcome:<6}  doorsign {ours:.0} {unit}; {}",
        peer_figures.join(", ")
    );
}
