//! The tasks that open a site and read its sitemaps.

use std::sync::Arc;
use std::time::Duration;

use doorsign::sitemap::Entry;
use doorsign_gate::{Robots, Url};
use doorsign_lint::Finding;
use tokio::sync::mpsc;

use crate::Source;
use crate::route::Id;
use crate::sitemaps::{Linting, SkipReason, Step, Walk};

/// When to ask again for a robots.txt that could not be read. Each is just past the gate's own back-off.
const ROBOTS_RETRIES: [Duration; 2] = [Duration::from_millis(2100), Duration::from_millis(4100)];
const ENTRIES_PER_MESSAGE: usize = 500;

/// What the other tasks tell the scheduler. The number is the site's position.
pub(super) enum Message {
    Opened(usize, Arc<Robots>),
    Answered(usize, Id, super::visit::Answer, Arc<Robots>),
    Listed(Arc<str>, Vec<Entry>),
    /// With each file's findings, and whether a long wait cut the walk short.
    SitemapsRead(usize, Vec<(Url, Vec<Finding>)>, bool),
    Note(String),
    LocalFailure(String),
}

pub(super) async fn open(
    source: Source,
    root: Url,
    position: usize,
    wait: Duration,
    out: mpsc::Sender<Message>,
) {
    if !wait.is_zero() {
        tokio::time::sleep(wait).await;
    }
    let mut robots = source.robots(&root).await;
    for pause in ROBOTS_RETRIES {
        let may_pass = !matches!(robots.outcome, doorsign::RobotsOutcome::PrivateAddress)
            && !matches!(robots.status, Err(doorsign_gate::Error::LongWait(_)));
        if let Some(failure) = robots.failure().filter(|_| may_pass) {
            let _ = out
                .send(Message::Note(format!("{root}: {failure}; asking again")))
                .await;
            tokio::time::sleep(pause).await;
            robots = source.robots(&root).await;
        }
    }
    let _ = out.send(Message::Opened(position, robots)).await;
}

pub(super) async fn read_sitemaps(
    source: Source,
    root: Url,
    position: usize,
    guess: bool,
    ignore_robots: bool,
    out: mpsc::Sender<Message>,
) {
    let (mut walk, mut linting) = (Walk::new(source.clone()), Linting::new(Default::default()));
    if ignore_robots {
        walk.ignore_robots_on(&root);
    }
    let mut guessed = !walk.add_named(&root).await && guess;
    if guessed {
        walk.add(&root).await;
    }
    let (mut sitemap, mut entries, mut is_cut_short) = (Arc::<str>::from(""), Vec::new(), false);
    loop {
        let step = walk.next_in_file();
        if !entries.is_empty() && (step.is_none() || entries.len() >= ENTRIES_PER_MESSAGE) {
            let _ = out
                .send(Message::Listed(
                    sitemap.clone(),
                    std::mem::take(&mut entries),
                ))
                .await;
        }
        let Some(step) = (if step.is_some() {
            step
        } else {
            walk.next().await
        }) else {
            break;
        };
        let note = match &step {
            // A site that never promised a sitemap is not at fault for having none.
            // Nothing was learnt of this file, so it gets no finding, and the next run reads the sitemaps again.
            Step::Skipped(url, SkipReason::Fetch(doorsign_gate::Error::Local(cause))) => {
                let _ = out
                    .send(Message::LocalFailure(format!(
                        "cannot ask for {url}: {cause}"
                    )))
                    .await;
                return drop(
                    out.send(Message::SitemapsRead(position, Vec::new(), true))
                        .await,
                );
            }
            Step::Skipped(_, trouble)
                if guessed
                    && !matches!(
                        trouble,
                        SkipReason::Fetch(doorsign_gate::Error::LongWait(_))
                    ) =>
            {
                return drop(
                    out.send(Message::SitemapsRead(position, Vec::new(), false))
                        .await,
                );
            }
            Step::Fault(fault) if guessed && fault.kind.is_fatal() => {
                return drop(
                    out.send(Message::SitemapsRead(position, Vec::new(), false))
                        .await,
                );
            }
            Step::Opened { url, .. } => {
                sitemap = url.as_str().into();
                None
            }
            Step::Url(entry) | Step::Sitemap(entry) => {
                entries.extend(matches!(step, Step::Url(_)).then(|| entry.clone()));
                guessed = false;
                None
            }
            Step::Fault(fault) => fault.kind.is_fatal().then(|| format!("{sitemap}, {fault}")),
            Step::Skipped(url, trouble) => {
                is_cut_short |= matches!(
                    trouble,
                    SkipReason::Fetch(doorsign_gate::Error::LongWait(_))
                );
                Some(format!("the sitemap {url} is skipped: {trouble}"))
            }
        };
        if let Some(note) = note {
            let _ = out.send(Message::Note(note)).await;
        }
        linting.add(step, &source).await;
    }
    let _ = out
        .send(Message::SitemapsRead(
            position,
            linting.finish(),
            is_cut_short,
        ))
        .await;
}
