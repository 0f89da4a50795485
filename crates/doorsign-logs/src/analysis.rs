//! Reads the files on one thread and counts them on all.

use std::io;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

use doorsign::agent::Robot;
use doorsign_files::table::{Block, Table};
use foldhash::HashMap;

use crate::Settings;
use crate::counter::{Counter, Totals, Visitor};
use crate::formats::{Fields, Line, Parser, describe_bad};

/// Each thread has tables of its own, so more would cost memory and outrun the reader.
const MOST_THREADS: usize = 4;

/// Logs that have been counted.
pub struct Analysis<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) visitors: Vec<Visitor>,
    pub(crate) requests: u64,
    pub(crate) remarks: Vec<String>,
}

struct Work {
    block: Block,
    file: usize,
    fields: Option<Fields>,
}

impl<'a> Analysis<'a> {
    /// Reads the files, in any order, plain or compressed. `-` is standard input. `lines_read` counts up meanwhile.
    pub fn read(
        files: &[PathBuf],
        settings: &'a Settings,
        lines_read: &AtomicU64,
    ) -> io::Result<Self> {
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MOST_THREADS);
        let (sender, receiver) = mpsc::sync_channel::<Work>(2 * threads);
        let (receiver, mut remarks) = (Mutex::new(receiver), Vec::new());
        let count = || {
            let mut counter = Counter::new(settings);
            while let Some(Work {
                block,
                file,
                fields,
            }) = receiver
                .lock()
                .ok()
                .and_then(|receiver| receiver.recv().ok())
            {
                counter.parser.fields = fields;
                let text = str::from_utf8(block.bytes())
                    .map_or_else(|_| String::from_utf8_lossy(block.bytes()), Into::into);
                counter.add_block(&text, file, block.first_line());
            }
            (counter.visitors, counter.totals)
        };
        let counted = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(count)).collect();
            let read = files.iter().enumerate().try_for_each(|(file, path)| {
                feed(
                    Table::of_lines(path)?,
                    file,
                    &sender,
                    lines_read,
                    &mut remarks,
                )
            });
            drop(sender);
            read.map(|()| {
                workers
                    .into_iter()
                    .map(|worker| worker.join().expect("counting does not panic"))
                    .collect::<Vec<_>>()
            })
        })?;
        let (visitors, totals) = combine(counted);
        let gaps = [
            (
                2 * totals.nameless > totals.requests,
                "most lines have no User-Agent, so robots cannot be told by name; log in the combined format"
                    .to_owned(),
            ),
            (
                totals.requests > 0
                    && settings.host.is_some()
                    && totals.hosts.is_empty()
                    && settings.robots.is_none(),
                "no line names its site, so all are counted".to_owned(),
            ),
            (
                totals.unverifiable > 0,
                format!(
                    "{} robots' requests cannot be verified: they have no IP address, or come past the limit of 50,000 addresses",
                    totals.unverifiable
                ),
            ),
        ];
        remarks.extend(
            gaps.into_iter()
                .filter_map(|(holds, remark)| holds.then_some(remark)),
        );
        if settings.robots.is_some() && totals.hosts.len() > 1 {
            let hosts = Vec::from_iter(totals.hosts).join(", ");
            return Err(io::Error::other(format!(
                "the log holds several sites, such as {hosts}, and a robots.txt is for one; name it with --host"
            )));
        }
        if let Some((file, line, text)) = totals.first_bad {
            let name = doorsign_files::display_name(&files[file]);
            remarks.push(format!(
                "lines that could not be read: {}; the first is {name}, line {line}: {text}",
                totals.bad_lines
            ));
        }
        remarks.extend(totals.dropped_strangers.then(|| {
            "past the limit of 10,000 unknown agents, so their counts may be too low".to_owned()
        }));
        remarks.extend(totals.dropped_paths.then(|| {
            "past the limit of 100,000 paths, so the counts of top paths may be too low".to_owned()
        }));
        Ok(Self {
            settings,
            visitors,
            requests: totals.requests,
            remarks,
        })
    }

    /// Each known robot with the addresses that came under its name, if they were kept apart.
    pub fn claims(&self) -> Vec<(&'a Robot, Vec<IpAddr>)> {
        let claim = |visitor: &Visitor| {
            Some((
                self.settings.catalogue.find(&visitor.name)?,
                visitor.tallies.keys().flatten().copied().collect(),
            ))
        };
        self.visitors
            .iter()
            .filter(|visitor| visitor.is_known)
            .filter_map(claim)
            .collect()
    }
}

fn feed(
    mut table: Table,
    file: usize,
    out: &mpsc::SyncSender<Work>,
    lines_read: &AtomicU64,
    remarks: &mut Vec<String>,
) -> io::Result<()> {
    let (mut fields, mut is_recognised, mut first_bad, before) =
        (None, false, None, lines_read.load(Relaxed));
    loop {
        let block = match table.next_block() {
            Ok(block) => block.filter(|block| is_recognised || block.first_line() < 1000),
            Err(error) if is_recognised => {
                remarks.push(format!("{error}; what came before is counted"));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let Some(block) = block else { break };
        if !is_recognised {
            let (text, mut parser) = (String::from_utf8_lossy(block.bytes()), Parser::default());
            parser.fields.clone_from(&fields);
            for line in text
                .split(['\n', '\r'])
                .map(str::trim)
                .filter(|line| !line.is_empty())
            {
                match parser.parse(line) {
                    Line::Bad => first_bad = first_bad.or_else(|| Some(describe_bad(line))),
                    _ => is_recognised |= !line.starts_with('#'),
                }
            }
        }
        // IIS declares its fields anew whenever it restarts, and the next block needs the last of them.
        let declared = memchr::memmem::find_iter(block.bytes(), b"#Fields:")
            .filter(|&at| at == 0 || block.bytes()[at - 1] <= b'\r')
            .last();
        let line = declared.and_then(|at| {
            block.bytes()[at..]
                .split(|byte| matches!(byte, b'\n' | b'\r'))
                .next()
        });
        let next = line
            .and_then(|line| Fields::parse(&String::from_utf8_lossy(line)))
            .or_else(|| fields.clone());
        lines_read.store(before + block.first_line(), Relaxed);
        let _ = out.send(Work {
            block,
            file,
            fields: std::mem::replace(&mut fields, next),
        });
    }
    match first_bad.filter(|_| !is_recognised) {
        Some(line) => Err(io::Error::other(format!(
            "{} is in no known log format (common, combined, W3C extended, or Caddy's or Cloudflare's JSON); it starts: {line}",
            table.name()
        ))),
        None => Ok(()),
    }
}

fn combine(counted: Vec<(Vec<Visitor>, Totals)>) -> (Vec<Visitor>, Totals) {
    let (mut by_name, mut all) = (HashMap::<_, Visitor>::default(), Totals::default());
    for (visitors, totals) in counted {
        for visitor in visitors {
            let Some(known) = by_name.get_mut(&visitor.name) else {
                by_name.insert(visitor.name.clone(), visitor);
                continue;
            };
            known.is_declared |= visitor.is_declared;
            visitor.tallies.into_iter().for_each(|(address, tally)| {
                known.tallies.entry(address).or_default().absorb(tally)
            });
            visitor
                .paths
                .into_iter()
                .for_each(|(path, count)| *known.paths.entry(path).or_default() += count);
        }
        (all.requests, all.bad_lines) = (
            all.requests + totals.requests,
            all.bad_lines + totals.bad_lines,
        );
        all.first_bad = all.first_bad.into_iter().chain(totals.first_bad).min();
        (all.nameless, all.unverifiable) = (
            all.nameless + totals.nameless,
            all.unverifiable + totals.unverifiable,
        );
        all.hosts.extend(totals.hosts);
        all.dropped_strangers |= totals.dropped_strangers;
        all.dropped_paths |= totals.dropped_paths;
    }
    (
        by_name.into_values().filter(Visitor::is_robot).collect(),
        all,
    )
}
