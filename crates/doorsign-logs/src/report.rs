//! From counts to what is reported of each robot.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use crate::counter::Visitor;
use crate::tally::{Example, Tally, date};
use crate::{Analysis, Authenticity, Verdicts};

const TOP_PATHS: usize = 5;
const MOST_PERIODS: u32 = 120;

/// What the logs show.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// All requests in the period, people's too.
    pub requests: u64,
    /// The robots, busiest first.
    pub robots: Vec<RobotReport>,
    /// When each robot's `timeline` starts, and the length of its periods, in seconds.
    pub periods: (u32, u32),
    /// Lines that were not read, files that were cut, and limits that were reached.
    pub remarks: Vec<String>,
}

/// One robot. Impostors' requests are in `impostor_requests` and `impostor_violations` only.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RobotReport {
    /// Its name, or its address if it sent none.
    pub bot: String,
    /// Whether it is in the catalogue. If not, it is a likely robot.
    pub known: bool,
    /// Who runs it.
    pub operator: Option<String>,
    /// What it comes for.
    pub purpose: Option<&'static str>,
    /// How many requests it made.
    pub requests: u64,
    /// How many bytes it was sent.
    pub bytes: u64,
    /// How often it got each status.
    pub statuses: BTreeMap<u16, u64>,
    /// Its first visit.
    pub first: Option<String>,
    /// Its last.
    pub last: Option<String>,
    /// How often it asked for robots.txt.
    pub robots_txt_requests: u64,
    /// The most requests that it made within 60 seconds.
    pub peak_per_minute: usize,
    /// What it asked for most.
    pub top_paths: Vec<(String, u64)>,
    /// How many of its requests the rules forbid.
    pub violations: u64,
    /// Those requests, by rule.
    pub rules: Vec<RuleReport>,
    /// The Crawl-delay that binds it, in seconds.
    pub crawl_delay: Option<f64>,
    /// How many requests surely came sooner than that after the one before.
    pub delay_breaches: usize,
    /// How many of its requests were verified as its own.
    pub genuine_requests: u64,
    /// How many requests came under its name from others.
    pub impostor_requests: u64,
    /// How many of those the rules forbid.
    pub impostor_violations: u64,
    /// Its requests in each period.
    pub timeline: Vec<u32>,
}

/// The traffic of one robot that one rule forbids.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleReport {
    /// The rule's line.
    pub line: Option<u32>,
    /// The rule.
    pub rule: String,
    /// How many requests it would remove.
    pub requests: u64,
    /// How many bytes.
    pub bytes: u64,
    /// The earliest of them.
    pub examples: Vec<Example>,
}

/// Logs give whole seconds, so only gaps that must have been too short count.
fn delay_breaches(times: &[u32], delay: Duration) -> usize {
    if delay.as_secs() >= 1 {
        return times
            .windows(2)
            .filter(|pair| u64::from(pair[1] - pair[0]) < delay.as_secs())
            .count();
    }
    let most_in_a_second = (1.0 / delay.as_secs_f64()).ceil() as usize;
    times
        .chunk_by(|one, next| one == next)
        .map(|second| second.len().saturating_sub(most_in_a_second))
        .sum()
}

fn peak_per_minute(times: &[u32]) -> usize {
    let within = times.iter().enumerate().scan(0, |start, (end, time)| {
        *start += times[*start..]
            .iter()
            .take_while(|&&earlier| time - earlier >= 60)
            .count();
        Some(end + 1 - *start)
    });
    within.max().unwrap_or(0)
}

impl Analysis<'_> {
    /// Sums up, with impostors apart. An address that has no verdict counts as the robot's.
    pub fn report(self, verdicts: &Verdicts) -> Report {
        let times = || {
            self.visitors
                .iter()
                .flat_map(|visitor| visitor.tallies.values())
                .flat_map(|tally| &tally.times)
                .copied()
        };
        let (first, last) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
        let span = (last - first) / MOST_PERIODS;
        let step = [60, 600, 3600, 6 * 3600]
            .into_iter()
            .find(|&step| step > span)
            .unwrap_or((span / 86_400 + 1) * 86_400);
        let start = first / step * step;
        let report = |visitor: Visitor| {
            let robot = self
                .settings
                .catalogue
                .find(&visitor.name)
                .filter(|_| visitor.is_known);
            let (mut report, times) = summarise(visitor, verdicts);
            (report.operator, report.purpose) = robot.map_or((None, None), |robot| {
                (
                    robot.operator.clone(),
                    robot.purposes.first().map(|purpose| purpose.name()),
                )
            });
            report.timeline = vec![0; ((last - start) / step + 1) as usize];
            times
                .iter()
                .for_each(|time| report.timeline[((time - start) / step) as usize] += 1);
            report
        };
        let mut robots: Vec<RobotReport> = self.visitors.into_iter().map(report).collect();
        robots.sort_by(|one, other| {
            other
                .requests
                .cmp(&one.requests)
                .then_with(|| one.bot.cmp(&other.bot))
        });
        Report {
            requests: self.requests,
            robots,
            periods: (start, step),
            remarks: self.remarks,
        }
    }
}

fn summarise(
    Visitor {
        name,
        is_known,
        rules,
        tallies,
        paths,
        ..
    }: Visitor,
    verdicts: &Verdicts,
) -> (RobotReport, Vec<u32>) {
    let verdict = |address: Option<_>| {
        address.and_then(|address| verdicts.get(&*name)?.get(&address).copied())
    };
    let (mut report, mut own) = (
        RobotReport {
            bot: name.to_string(),
            known: is_known,
            ..RobotReport::default()
        },
        Tally::default(),
    );
    let violations = |tally: &Tally| {
        tally
            .breaches
            .values()
            .map(|breaches| breaches.requests)
            .sum::<u64>()
    };
    for (address, tally) in tallies {
        if verdict(address) == Some(Authenticity::Impostor) {
            report.impostor_requests += tally.times.len() as u64;
            report.impostor_violations += violations(&tally);
        } else {
            report.genuine_requests += if verdict(address) == Some(Authenticity::Genuine) {
                tally.times.len() as u64
            } else {
                0
            };
            own.absorb(tally);
        }
    }
    let mut by_path = foldhash::HashMap::<String, u64>::default();
    let own_paths = paths
        .into_iter()
        .filter(|((address, _), _)| verdict(*address) != Some(Authenticity::Impostor));
    own_paths.for_each(|((_, path), count)| *by_path.entry(path.into()).or_default() += count);
    report.top_paths = by_path.into_iter().collect();
    report
        .top_paths
        .sort_unstable_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
    report.top_paths.truncate(TOP_PATHS);
    report.top_paths.shrink_to_fit();

    own.times.sort();
    let delay = rules
        .as_ref()
        .and_then(|rules| rules.crawl_delay())
        .filter(|delay| !delay.is_zero());
    (report.crawl_delay, report.delay_breaches) = (
        delay.map(|delay| delay.as_secs_f64()),
        delay.map_or(0, |delay| delay_breaches(&own.times, delay)),
    );
    (report.requests, report.bytes, report.violations) =
        (own.times.len() as u64, own.bytes, violations(&own));
    (report.first, report.last) = (
        own.times.first().copied().map(date),
        own.times.last().copied().map(date),
    );
    (
        report.peak_per_minute,
        report.robots_txt_requests,
        report.statuses,
    ) = (
        peak_per_minute(&own.times),
        own.robots_txt_requests,
        own.statuses,
    );
    for (position, breaches) in own.breaches {
        let rule = rules
            .as_ref()
            .zip(position)
            .and_then(|(rules, position)| rules.iter().nth(position));
        let text = rule.map_or_else(
            || doorsign::Reason::UrlTooLong.to_string(),
            |rule| rule.to_string(),
        );
        let (requests, bytes, examples) = (breaches.requests, breaches.bytes, breaches.examples);
        report.rules.push(RuleReport {
            line: rule.map(|rule| rule.line()),
            rule: text,
            requests,
            bytes,
            examples,
        });
    }
    report.rules.sort_by_key(|rule| Reverse(rule.requests));
    (report, own.times)
}
