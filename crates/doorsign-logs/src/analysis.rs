//! Reads the files on one thread, counts them on several, and merges the counts.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use doorsign::Progress;
use doorsign_files::{display_name, parallel};
use foldhash::HashMap;

use crate::count::{Counter, Totals, Visitor};
use crate::reader::LogReader;
use crate::{LogError, LogReport, Remark, RobotClaim, RobotReport, Settings, TimeScale, Verdicts};

/// Each thread has tables of its own, so more would cost memory and outrun the reader.
const MAX_THREADS: usize = 4;

/// Logs that have been counted.
pub struct Analysis<'a> {
    settings: &'a Settings,
    robots: Vec<Visitor>,
    requests: u64,
    remarks: Vec<Remark>,
}

impl<'a> Analysis<'a> {
    /// Reads the files, which may be in any order, plain or compressed. `-` is standard input.
    ///
    /// `progress` counts the lines that have been read.
    pub fn read(
        files: &[PathBuf],
        settings: &'a Settings,
        progress: &Progress,
    ) -> Result<Self, LogError> {
        let mut reader = LogReader::new(files, progress);
        let counters = parallel::accumulate(
            &mut reader,
            MAX_THREADS,
            || Counter::new(settings),
            |counter, block| counter.add_block(&block),
        )?;

        let mut totals = Totals::default();
        let mut visitors = HashMap::default();
        for counter in counters {
            totals.merge(counter.totals);
            merge_visitors(&mut visitors, counter.visitors.into_vec());
        }
        if settings.signs.is_some() && totals.hosts.len() > 1 {
            let hosts = totals.hosts.into_iter().collect();
            return Err(LogError::SeveralSites { hosts });
        }

        let mut remarks = reader.remarks;
        remarks.extend(remarks_on(&totals, settings, files));
        // Only now is it known who is a robot, because any thread may have seen the request for robots.txt.
        let robots: Vec<Visitor> = visitors.into_values().filter(Visitor::is_robot).collect();
        tracing::debug!(
            requests = totals.requests,
            robots = robots.len(),
            "counted the logs"
        );
        Ok(Self {
            settings,
            robots,
            requests: totals.requests,
            remarks,
        })
    }

    /// Each known robot, with the addresses that used its name. Those are kept only [for verification](Settings::with_verification).
    pub fn claims(&self) -> Vec<RobotClaim<'a>> {
        let mut claims = Vec::new();
        for visitor in &self.robots {
            if let Some(robot) = visitor.catalogue_robot(&self.settings.catalogue) {
                let addresses = visitor.tallies.keys().flatten().copied().collect();
                claims.push(RobotClaim { robot, addresses });
            }
        }
        claims.sort_by_key(|claim| &claim.robot.name);
        claims
    }

    /// Sums up each robot, with its impostors apart. An address that has no verdict counts as the robot's.
    pub fn report(self, verdicts: &Verdicts) -> LogReport {
        let time_scale = TimeScale::covering(self.robots.iter().flat_map(Visitor::times));
        let mut robots: Vec<RobotReport> = self
            .robots
            .into_iter()
            .map(|visitor| RobotReport::of(visitor, self.settings, verdicts, time_scale))
            .collect();
        robots.sort_by(|one, other| {
            let busiest_first = other.requests.cmp(&one.requests);
            busiest_first.then_with(|| one.bot.cmp(&other.bot))
        });
        LogReport {
            requests: self.requests,
            robots,
            has_rules: self.settings.signs.is_some(),
            is_verified: self.settings.is_verifying,
            time_scale,
            remarks: self.remarks,
        }
    }
}

fn merge_visitors(by_name: &mut HashMap<Arc<str>, Visitor>, visitors: Vec<Visitor>) {
    for visitor in visitors {
        match by_name.entry(visitor.name.clone()) {
            Entry::Occupied(mut entry) => entry.get_mut().merge(visitor),
            Entry::Vacant(entry) => {
                entry.insert(visitor);
            }
        }
    }
}

fn remarks_on(totals: &Totals, settings: &Settings, files: &[PathBuf]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    if 2 * totals.requests_without_agent > totals.requests {
        remarks.push(Remark::FewUserAgents);
    }
    // The host may have come from the address of the robots.txt, and then a log that names no site is no surprise.
    let was_host_asked_for = settings.host.is_some() && settings.signs.is_none();
    if was_host_asked_for && totals.requests > 0 && totals.hosts.is_empty() {
        remarks.push(Remark::NoSiteNames);
    }
    if totals.unverifiable_requests > 0 {
        let count = totals.unverifiable_requests;
        remarks.push(Remark::UnverifiableRequests { count });
    }
    if let Some(first) = &totals.first_bad_line {
        remarks.push(Remark::BadLines {
            count: totals.bad_lines,
            file: display_name(&files[first.file]),
            line: first.number,
            excerpt: first.excerpt.clone(),
        });
    }
    if totals.has_dropped_agents {
        remarks.push(Remark::TooManyUnknownAgents);
    }
    if totals.has_dropped_paths {
        remarks.push(Remark::TooManyPaths);
    }
    remarks
}
