//! What the times of a robot's requests show. All times are in seconds since 1970.

use std::time::Duration;

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
const DAY: u32 = 24 * HOUR;
/// A chart has room for about this many bars.
const MAX_INTERVALS: u32 = 120;

/// Equal intervals that cover all the robots' requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeScale {
    /// When the first interval starts, in seconds since 1970.
    pub start: u32,
    /// The length of each interval, in seconds.
    pub step: u32,
    /// How many intervals there are.
    pub intervals: usize,
}

impl TimeScale {
    pub(crate) fn covering(times: impl Iterator<Item = u32>) -> Self {
        let mut first = u32::MAX;
        let mut last = 0;
        times.for_each(|time| {
            first = first.min(time);
            last = last.max(time);
        });
        // With no times at all, this makes both ends zero.
        first = first.min(last);

        let step = round_step_above((last - first) / MAX_INTERVALS);
        let start = first - first % step;
        Self {
            start,
            step,
            intervals: ((last - start) / step + 1) as usize,
        }
    }

    /// Counts the times in each interval.
    pub(super) fn timeline(self, times: &[u32]) -> Vec<u32> {
        let mut counts = vec![0; self.intervals];
        for time in times {
            let interval = (time - self.start) / self.step;
            counts[interval as usize] += 1;
        }
        counts
    }
}

/// The shortest step that is longer than `seconds` and reads well on a chart.
fn round_step_above(seconds: u32) -> u32 {
    for step in [MINUTE, 10 * MINUTE, HOUR, 6 * HOUR] {
        if step > seconds {
            return step;
        }
    }
    (seconds / DAY + 1) * DAY
}

/// The most of the sorted times that lie within any 60 seconds.
pub(super) fn peak_per_minute(times: &[u32]) -> usize {
    let mut peak = 0;
    let mut window_start = 0;
    for (window_end, &time) in times.iter().enumerate() {
        while time - times[window_start] >= MINUTE {
            window_start += 1;
        }
        peak = peak.max(window_end + 1 - window_start);
    }
    peak
}

/// Counts the requests among the sorted times that surely came sooner after the one before than `delay` allows.
///
/// Logs give whole seconds, so a gap that may have been long enough does not count.
pub(super) fn delay_breaches(times: &[u32], delay: Duration) -> usize {
    let whole_seconds = delay.as_secs();
    if whole_seconds > 0 {
        let gaps = times.windows(2).map(|pair| pair[1] - pair[0]);
        return gaps.filter(|&gap| u64::from(gap) < whole_seconds).count();
    }
    // A shorter delay shows only in how many requests share one second.
    let allowed_per_second = (1.0 / delay.as_secs_f64()).ceil() as usize;
    times
        .chunk_by(|one, next| one == next)
        .map(|same_second| same_second.len().saturating_sub(allowed_per_second))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_is_over_a_sliding_minute() {
        assert_eq!(peak_per_minute(&[]), 0);
        assert_eq!(peak_per_minute(&[0, 50, 59, 60, 109, 110]), 4);
    }

    #[test]
    fn only_gaps_that_were_surely_too_short_are_breaches() {
        assert_eq!(
            delay_breaches(&[0, 2, 3, 3], Duration::from_millis(2500)),
            2
        );
        assert_eq!(
            delay_breaches(&[0, 0, 1, 1, 1], Duration::from_millis(500)),
            1
        );
    }

    #[test]
    fn a_long_span_gets_round_steps() {
        let times = [HOUR + 5, HOUR + 9, 3 * DAY];
        let scale = TimeScale::covering(times.into_iter());
        assert_eq!((scale.start, scale.step, scale.intervals), (HOUR, HOUR, 72));
        let timeline = scale.timeline(&times);
        assert_eq!((timeline[0], timeline[71]), (2, 1));
    }
}
