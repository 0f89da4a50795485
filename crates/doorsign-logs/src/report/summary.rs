//! Turns one visitor's counts into its row of the report.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;

use doorsign::Rules;
use foldhash::HashMap;

use super::timing::{delay_breaches, peak_per_minute};
use super::{PathCount, RobotReport, RuleReport, TimeScale, format_date};
use crate::count::{Ban, PathKey, Tally, Violations, Visitor};
use crate::{Authenticity, Settings, Verdicts};

const TOP_PATHS: usize = 5;

impl RobotReport {
    pub(crate) fn of(
        visitor: Visitor,
        settings: &Settings,
        verdicts: &Verdicts,
        time_scale: TimeScale,
    ) -> Self {
        let robot = visitor.catalogue_robot(&settings.catalogue);
        let traffic = Traffic::separate(visitor.tallies, &visitor.name, verdicts);
        let mut own = traffic.own;
        own.times.sort();

        let mut report = Self {
            bot: visitor.name.to_string(),
            requests: own.requests(),
            known: visitor.is_known,
            bytes: own.bytes,
            first: own.times.first().copied().map(format_date),
            last: own.times.last().copied().map(format_date),
            robots_txt_requests: own.robots_txt_requests,
            peak_per_minute: peak_per_minute(&own.times),
            top_paths: top_paths(visitor.paths, &visitor.name, verdicts),
            timeline: time_scale.timeline(&own.times),
            statuses: std::mem::take(&mut own.statuses),
            ..Self::default()
        };
        if let Some(robot) = robot {
            report.operator.clone_from(&robot.operator);
            report.purpose = robot.purposes.first().map(|purpose| purpose.name());
        }
        if let Some(rules) = &visitor.rules {
            report.add_violations(own, rules.robots_txt());
        }
        if settings.is_verifying {
            report.genuine_requests = Some(traffic.genuine_requests);
            report.unverified_requests = Some(report.requests - traffic.genuine_requests);
            report.impostor_requests = Some(traffic.impostor_requests);
            if visitor.rules.is_some() {
                report.impostor_violations = Some(traffic.impostor_violations);
            }
        }
        report
    }

    /// The tally's times must be sorted.
    fn add_violations(&mut self, own: Tally, rules: &Rules) {
        self.violations = Some(own.forbidden_requests());
        self.rules = rule_reports(own.violations, rules);
        if let Some(delay) = rules.crawl_delay()
            && !delay.is_zero()
        {
            self.crawl_delay = Some(delay.as_secs_f64());
            self.delay_breaches = Some(delay_breaches(&own.times, delay));
        }
    }
}

/// The requests under one name, with those of impostors apart.
#[derive(Default)]
struct Traffic {
    /// The requests that are not known to be an impostor's.
    own: Tally,
    genuine_requests: u64,
    impostor_requests: u64,
    impostor_violations: u64,
}

impl Traffic {
    fn separate(tallies: HashMap<Option<IpAddr>, Tally>, name: &str, verdicts: &Verdicts) -> Self {
        let mut traffic = Self::default();
        for (address, tally) in tallies {
            match authenticity(name, address, verdicts) {
                Authenticity::Impostor => {
                    traffic.impostor_requests += tally.requests();
                    traffic.impostor_violations += tally.forbidden_requests();
                }
                Authenticity::Genuine => {
                    traffic.genuine_requests += tally.requests();
                    traffic.own.merge(tally);
                }
                Authenticity::Unknown => traffic.own.merge(tally),
            }
        }
        traffic
    }
}

fn authenticity(name: &str, address: Option<IpAddr>, verdicts: &Verdicts) -> Authenticity {
    match address {
        Some(address) => verdicts.get(name, address),
        None => Authenticity::Unknown,
    }
}

/// The most requested paths over all addresses but the impostors'. Ties are in alphabetical order.
fn top_paths(paths: HashMap<PathKey, u64>, name: &str, verdicts: &Verdicts) -> Vec<PathCount> {
    let mut by_path = HashMap::<String, u64>::default();
    for (key, requests) in paths {
        if authenticity(name, key.address, verdicts) != Authenticity::Impostor {
            *by_path.entry(key.path.into()).or_default() += requests;
        }
    }
    let mut counts: Vec<PathCount> = by_path
        .into_iter()
        .map(|(path, requests)| PathCount { path, requests })
        .collect();
    counts.sort_unstable_by(|one, other| {
        let most_requested_first = other.requests.cmp(&one.requests);
        most_requested_first.then_with(|| one.path.cmp(&other.path))
    });
    counts.truncate(TOP_PATHS);
    counts.shrink_to_fit();
    counts
}

fn rule_reports(by_ban: BTreeMap<Ban, Violations>, rules: &Rules) -> Vec<RuleReport> {
    let mut reports = Vec::new();
    for (ban, violations) in by_ban {
        let mut report = RuleReport {
            line: None,
            rule: String::new(),
            requests: violations.requests,
            bytes: violations.bytes,
            examples: violations.examples,
        };
        match ban {
            Ban::WithoutRule(reason) => report.rule = reason.to_string(),
            Ban::Rule(position) => {
                if let Some(rule) = rules.iter().nth(position) {
                    report.line = Some(rule.line());
                    report.rule = rule.to_string();
                }
            }
        }
        reports.push(report);
    }
    reports.sort_by_key(|report| Reverse(report.requests));
    reports
}
