//! The crawler.
//!
//! One task, the scheduler, knows every URL and decides what is asked for next. Other tasks fetch and parse. All that
//! the scheduler learns goes in batches to one thread, which commits each batch and only then hands out its events.

mod discovery;
mod frontier;
mod options;
mod outbox;
mod resuming;
mod scheduler;
mod settling;
mod site;
mod site_tasks;
mod traps;
mod visit;

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::thread::JoinHandle;

use doorsign_gate::Url;
pub use options::Options;

use tokio::sync::{Notify, mpsc};

use crate::store::Store;
use crate::{CrawlError, Event, Source};

/// Watches and stops a crawl from any thread.
#[derive(Debug, Default)]
pub struct Control {
    stop: Notify,
    settled: AtomicU64,
    waiting: AtomicU64,
}

impl Control {
    /// Asks the crawl to store what it has and finish.
    pub fn stop(&self) {
        self.stop.notify_one();
    }

    /// How many URLs have been dealt with, and how many are waiting.
    pub fn progress(&self) -> (u64, u64) {
        (self.settled.load(Relaxed), self.waiting.load(Relaxed))
    }
}

/// A running crawl, as a `Stream` of events. It runs on threads of its own, and pauses if its events are not taken.
///
/// With a database, an event is given out only once what it reports is stored. Dropping the crawl stops it.
#[derive(Debug)]
pub struct Crawl {
    batches: mpsc::Receiver<Result<Vec<Event>, CrawlError>>,
    batch: std::vec::IntoIter<Event>,
    control: Arc<Control>,
    writer: Option<JoinHandle<Option<Store>>>,
}

impl Crawl {
    /// Starts, resumes or revisits. The gate of a web source must trust the seeds, if their addresses are private.
    pub fn start(source: Source, seeds: Vec<Url>, options: Options) -> Result<Self, CrawlError> {
        let store = options
            .database
            .as_deref()
            .map(|path| Store::for_crawl(path, source.agent()))
            .transpose()?;
        Self::with_store(source, seeds, options, store)
    }

    pub(crate) fn with_store(
        source: Source,
        seeds: Vec<Url>,
        options: Options,
        store: Option<Store>,
    ) -> Result<Self, CrawlError> {
        let memory = store
            .as_ref()
            .map(Store::recall)
            .transpose()?
            .unwrap_or_default();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .enable_all()
            .build()?;
        let ((writes, written), (events, batches)) = (mpsc::channel(1), mpsc::channel(2));
        let control = Arc::new(Control::default());
        runtime.spawn(
            scheduler::Scheduler::new(source, options, control.clone()).run(seeds, memory, writes),
        );
        let writer = std::thread::Builder::new().spawn(move || {
            let store = crate::store::write_all(store, written, &events);
            runtime.shutdown_background();
            store
        })?;
        Ok(Self {
            batches,
            batch: Vec::new().into_iter(),
            control,
            writer: Some(writer),
        })
    }

    /// A handle to watch or stop it.
    pub fn control(&self) -> Arc<Control> {
        self.control.clone()
    }

    /// Whether the next event is at hand, so that a printer knows when to flush.
    pub fn has_event_ready(&self) -> bool {
        self.batch.len() > 0
    }

    /// Waits for the next event, for programs that are not async.
    pub fn blocking_next(&mut self) -> Option<Result<Event, CrawlError>> {
        while !self.has_event_ready() {
            match self.batches.blocking_recv()? {
                Ok(events) => self.batch = events.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.batch.next().map(Ok)
    }

    /// Stops the crawl and waits until its store is free.
    pub(crate) fn close(&mut self) -> Option<Store> {
        self.control.stop();
        self.batches.close();
        self.writer.take()?.join().ok()?
    }
}

impl futures_core::Stream for Crawl {
    type Item = Result<Event, CrawlError>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        while !self.has_event_ready() {
            match std::task::ready!(self.batches.poll_recv(context)) {
                Some(Ok(events)) => self.batch = events.into_iter(),
                other => return Poll::Ready(other.and_then(Result::err).map(Err)),
            }
        }
        Poll::Ready(self.batch.next().map(Ok))
    }
}

impl Drop for Crawl {
    fn drop(&mut self) {
        self.close();
    }
}
