//! Streams a table through a judge on all cores, keeping the order of its rows.

mod annotation;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::mpsc::sync_channel;
use std::thread;

use doorsign::Reason;
use doorsign_files::table::{Block, Layout, Table};

use crate::{Decision, Judge};
use annotation::Annotation;

/// How many rows had each reason.
pub type Tally = BTreeMap<Reason, u64>;

/// Which rows are written, and how.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// Decides each row's URL.
    pub judge: &'a Judge,
    /// Keep rows whose URL is invalid or whose origin has no capture.
    pub keep_unknown: bool,
    /// Write every row, with the decision added.
    pub annotate: bool,
}

struct Judged {
    bytes: Vec<u8>,
    tally: Tally,
    faults: Vec<(u64, String)>,
}

impl Filter<'_> {
    /// Whether a row with this reason passes.
    pub fn keeps(&self, reason: Reason) -> bool {
        reason.allows()
            || self.keep_unknown && matches!(reason, Reason::NoCapture | Reason::InvalidUrl)
    }

    /// Writes the header and the rows. `progress` gets the number of rows judged so far, and `malformed` the line
    /// and the fault of each row that cannot be read, which counts as an invalid URL.
    pub fn run(
        &self,
        mut table: Table,
        out: &mut dyn Write,
        progress: impl Fn(u64),
        mut malformed: impl FnMut(u64, String),
    ) -> io::Result<Tally> {
        let layout = &table.layout().clone();
        let annotation = &self.annotate.then(|| Annotation::new(layout));
        out.write_all(
            &annotation
                .as_ref()
                .map_or_else(|| layout.preamble.clone(), Annotation::header),
        )?;
        thread::scope(|scope| {
            // Blocks are dealt out and collected in the same rotation.
            let worker = |_| {
                let ((to_worker, blocks), (results, from_worker)) =
                    (sync_channel::<Block>(4), sync_channel(4));
                let judged = move |block| self.block(&block, layout, annotation.as_ref());
                scope.spawn(move || {
                    blocks
                        .iter()
                        .try_for_each(|block| results.send(judged(block)).ok())
                });
                (to_worker, from_worker)
            };
            let cores = thread::available_parallelism().map_or(1, usize::from);
            let (senders, receivers): (Vec<_>, Vec<_>) = (0..cores).map(worker).unzip();
            let reader = scope.spawn(move || {
                for sender in senders.iter().cycle() {
                    if table
                        .next_block()?
                        .is_none_or(|block| sender.send(block).is_err())
                    {
                        break;
                    }
                }
                io::Result::Ok(())
            });
            let mut total = Tally::new();
            for Judged {
                bytes,
                tally,
                faults,
            } in receivers
                .iter()
                .cycle()
                .map_while(|receiver| receiver.recv().ok())
            {
                out.write_all(&bytes)?;
                faults
                    .into_iter()
                    .for_each(|(line, cause)| malformed(line, cause));
                tally
                    .into_iter()
                    .for_each(|(reason, rows)| *total.entry(reason).or_default() += rows);
                progress(total.values().sum());
            }
            drop(receivers);
            reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map(|()| total)
        })
    }

    fn block(&self, block: &Block, layout: &Layout, annotation: Option<&Annotation>) -> Judged {
        let (mut bytes, mut tally, mut faults) = (
            Vec::with_capacity(block.bytes().len()),
            Tally::new(),
            Vec::new(),
        );
        for row in block.rows(layout) {
            let decision = row
                .key()
                .map_err(|cause| faults.push((row.line, cause)))
                .map_or(Decision::without_capture(Reason::InvalidUrl), |url| {
                    self.judge.decide(&url)
                });
            *tally.entry(decision.reason).or_default() += 1;
            match annotation {
                Some(annotation) => {
                    annotation.push(&mut bytes, row, self.keeps(decision.reason), &decision)
                }
                None if self.keeps(decision.reason) => bytes.extend_from_slice(row.raw),
                None => {}
            }
        }
        Judged {
            bytes,
            tally,
            faults,
        }
    }
}
