//! Decides what is asked for next, and when the crawl is over.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use doorsign::date::Timestamp;
use doorsign::page::Parts;
use doorsign_gate::Url;
use foldhash::{HashMap, HashSet};
use tokio::sync::mpsc;

use super::frontier::{Frontier, Hold, State};
use super::outbox::Outbox;
use super::site::{Site, Sitemaps};
use super::site_tasks::{self, Message};
use super::traps::Traps;
use super::visit::{Answer, Job};
use super::{Control, Options};
use crate::revisit::Earlier;
use crate::route::Id;
use crate::store::{Memory, Write};
use crate::{Event, FoundBy, Outcome, Source, Stop, Summary};

/// Well within the usual limit of 1,024 open files.
const MOST_TASKS: usize = 400;

pub(super) struct Scheduler {
    pub source: Source,
    pub options: Options,
    pub frontier: Frontier,
    pub sites: Vec<Site>,
    pub site_positions: HashMap<String, usize>,
    /// The sites that may have something to start.
    pub ready: VecDeque<usize>,
    pub earlier: HashMap<Id, Earlier>,
    pub traps: Traps,
    pub told: HashSet<String>,
    pub writes: Outbox,
    pub summary: Summary,
    pub pages_asked: u64,
    control: Arc<Control>,
    tasks: usize,
    messages: (mpsc::Sender<Message>, mpsc::Receiver<Message>),
}

impl Scheduler {
    pub fn new(source: Source, options: Options, control: Arc<Control>) -> Self {
        Self {
            source,
            options,
            control,
            frontier: Frontier::default(),
            sites: Vec::new(),
            site_positions: HashMap::default(),
            ready: VecDeque::new(),
            earlier: HashMap::default(),
            traps: Traps::default(),
            told: HashSet::default(),
            writes: Outbox::default(),
            summary: Summary::default(),
            pages_asked: 0,
            tasks: 0,
            messages: mpsc::channel(64),
        }
    }

    pub async fn run(mut self, seeds: Vec<Url>, memory: Memory, store: mpsc::Sender<Vec<Write>>) {
        self.begin(seeds, memory);
        let mut deadline = std::pin::pin!(tokio::time::sleep(
            self.options.max_time.unwrap_or(Duration::MAX)
        ));
        let control = self.control.clone();
        let mut interrupted = std::pin::pin!(control.stop.notified());
        let stop = loop {
            self.start_what_is_ready();
            control
                .settled
                .store(self.summary.counts.values().sum(), Relaxed);
            control.waiting.store(self.summary.waiting, Relaxed);
            if self.tasks == 0 {
                break if self.has_pages_left() {
                    Stop::Parked
                } else {
                    Stop::MaxPages
                };
            }
            let mut message = tokio::select! {
                biased;
                () = &mut interrupted => break Stop::Interrupted,
                () = &mut deadline => break Stop::MaxTime,
                room = store.reserve(), if !self.writes.is_empty() => {
                    let Ok(room) = room else { return };
                    room.send(self.writes.take());
                    continue;
                }
                message = self.messages.1.recv(), if !self.writes.is_full() => message,
            };
            while let Some(taken) = message {
                self.take(taken);
                message = (!self.writes.is_full())
                    .then(|| self.messages.1.try_recv().ok())
                    .flatten();
            }
        };
        // Requests that are still waiting for their turn must not go out while the rest is being stored.
        self.messages.1.close();
        for id in self.frontier.ids() {
            self.report_leftover(id, stop);
            if self.writes.is_full() && store.send(self.writes.take()).await.is_err() {
                return;
            }
        }
        let is_unfinished = self.summary.waiting > 0
            || self
                .sites
                .iter()
                .any(|site| site.sitemaps != Sitemaps::Done);
        self.summary.stop = is_unfinished.then_some(stop);
        self.writes
            .push(Write::Event(Event::Finished(self.summary)));
        let _ = store.send(self.writes.take()).await;
    }

    fn report_leftover(&mut self, id: Id, stop: Stop) {
        match self.frontier[id].state {
            State::Waiting if stop != Stop::Interrupted => {
                let (code, reason) = stop.describe();
                let visit = self.visit(id, Outcome::Skipped, code, reason.to_owned());
                self.writes.push(Write::Postponed(id, visit));
            }
            State::Held(hold) if hold != Hold::Earlier => {
                let (code, reason) = hold.describe();
                let visit = self.visit(id, Outcome::Skipped, code, reason);
                self.writes.push(Write::Event(Event::Visit(visit)));
            }
            _ => {}
        }
    }

    fn has_pages_left(&self) -> bool {
        self.options
            .max_pages
            .is_none_or(|most| self.pages_asked < most)
    }

    pub fn wake(&mut self, position: usize) {
        if !std::mem::replace(&mut self.sites[position].is_listed, true) {
            self.ready.push_back(position);
        }
    }

    fn spawn(&mut self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks += 1;
        let sender = self.messages.0.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = sender.closed() => {}
                () = work => {}
            }
        });
    }

    fn take(&mut self, message: Message) {
        self.tasks -= usize::from(!matches!(
            message,
            Message::Listed(..) | Message::Note(_) | Message::LocalFailure(_)
        ));
        match message {
            Message::Note(note) => self.note(note),
            Message::LocalFailure(cause) => {
                self.summary.local_failure.get_or_insert(cause);
            }
            Message::Listed(sitemap, entries) => entries
                .into_iter()
                .for_each(|entry| self.discover_listed(&sitemap, entry)),
            Message::Opened(position, robots) => {
                self.adopt_robots(position, robots);
                self.remember_pause(position);
                self.wake(position);
            }
            Message::Answered(position, id, answer, robots) => {
                self.sites[position].under_way -= 1;
                let has_delay = robots.rules.robots_txt().crawl_delay().is_some();
                self.adopt_robots(position, robots);
                if has_delay || matches!(answer, Answer::Status(429 | 503)) {
                    self.remember_pause(position);
                }
                self.settle_answer(position, id, answer);
                self.wake(position);
            }
            Message::SitemapsRead(position, findings, is_cut_short) => {
                self.remember_pause(position);
                let site = &mut self.sites[position];
                (site.sitemaps, site.is_parked) = (
                    if is_cut_short {
                        Sitemaps::Due
                    } else {
                        Sitemaps::Done
                    },
                    site.is_parked || is_cut_short,
                );
                if !is_cut_short {
                    self.writes
                        .push(Write::SitemapsRead(site.root.clone(), findings));
                }
                self.wake(position);
            }
        }
    }

    fn start_what_is_ready(&mut self) {
        while self.tasks < MOST_TASKS && self.has_pages_left() {
            let Some(position) = self.ready.pop_front() else {
                return;
            };
            self.sites[position].is_listed = false;
            match &self.sites[position] {
                Site {
                    is_parked: true, ..
                }
                | Site {
                    robots: None,
                    is_opening: true,
                    ..
                } => {}
                Site { robots: None, .. } => self.open(position),
                _ => self.start_on(position),
            }
        }
    }

    fn open(&mut self, position: usize) {
        let site = &mut self.sites[position];
        let wait =
            Duration::from_secs((site.paused_until - Timestamp::now().as_second()).max(0) as u64);
        let (source, root, out) = (
            self.source.clone(),
            site.root.clone(),
            self.messages.0.clone(),
        );
        site.is_opening = true;
        if !wait.is_zero() {
            site.is_parked = matches!(&source, Source::Web(gate) if wait > gate.max_wait());
            let (parked, what) = (
                site.is_parked,
                if site.is_parked {
                    "it stays parked"
                } else {
                    "waiting"
                },
            );
            self.note(format!(
                "{root} asked an earlier run for a pause that lasts another {} s; {what}",
                wait.as_secs()
            ));
            if parked {
                return;
            }
        }
        self.spawn(site_tasks::open(source, root, position, wait, out));
    }

    fn start_on(&mut self, position: usize) {
        let Some(robots) = self.sites[position].robots.clone() else {
            return;
        };
        let ignore_robots = self.options.ignore_robots && self.sites[position].is_seeded;
        if robots.failure().is_some()
            && self.sites[position].sitemaps == Sitemaps::Due
            && !ignore_robots
        {
            // The store is not told, so that a later run looks for them.
            self.sites[position].sitemaps = Sitemaps::Done;
        }
        let site = &self.sites[position];
        // What was fetched before cannot be judged until the sitemaps have said what changed.
        let needs_sitemaps = |scheduler: &Self, id: &Id| {
            scheduler.earlier.contains_key(id)
                && scheduler.sites[position].sitemaps != Sitemaps::Done
        };
        let is_seed =
            |id: &Id| self.frontier[*id].route.by == FoundBy::Seed && !needs_sitemaps(self, id);
        if site.sitemaps == Sitemaps::Due
            && site.under_way == 0
            && !site.queue.front().is_some_and(is_seed)
        {
            let root = site.root.clone();
            self.sites[position].sitemaps = Sitemaps::Reading;
            self.writes.push(Write::SitemapsBegun(root.clone()));
            self.spawn(site_tasks::read_sitemaps(
                self.source.clone(),
                root,
                position,
                self.options.guess_sitemap,
                ignore_robots,
                self.messages.0.clone(),
            ));
        }
        let is_paced = !ignore_robots
            && !robots
                .rules
                .robots_txt()
                .records()
                .interval_at(Timestamp::now().as_second() as u64)
                .is_zero();
        let connections = match &self.source {
            Source::Web(gate) => {
                if is_paced {
                    1
                } else {
                    gate.per_host()
                }
            }
            Source::Folder(_) => 16,
        };
        while self.sites[position].under_way < connections && self.has_pages_left() {
            let site = &self.sites[position];
            let is_next = |id: &Id| {
                !needs_sitemaps(self, id)
                    && (site.sitemaps != Sitemaps::Due
                        || self.frontier[*id].route.by == FoundBy::Seed)
            };
            let Some(id) = site.queue.front().copied().filter(is_next) else {
                let is_stalled = site.sitemaps == Sitemaps::Due && site.under_way == 0;
                if is_stalled {
                    self.wake(position);
                }
                return;
            };
            self.sites[position].queue.pop_front();
            let Some(url) = self.admit(position, id, &robots, ignore_robots) else {
                continue;
            };
            let parts = Parts {
                links: true,
                resources: true,
                text: self.options.keep_text || self.options.database.is_some(),
            };
            let (earlier, keep_body) = (self.earlier.get(&id).cloned(), self.options.keep_bodies);
            let job = Job {
                url,
                robots: robots.clone(),
                ignore_robots,
                earlier,
                parts,
                keep_body,
            };
            let (source, out) = (self.source.clone(), self.messages.0.clone());
            (self.sites[position].under_way, self.pages_asked) =
                (self.sites[position].under_way + 1, self.pages_asked + 1);
            self.spawn(async move {
                let (answer, robots) = job.run(&source).await;
                drop(
                    out.send(Message::Answered(position, id, answer, robots))
                        .await,
                );
            });
        }
    }
}
