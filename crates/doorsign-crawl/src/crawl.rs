//! A running crawl, as its caller sees it.

use std::any::Any;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::thread::JoinHandle;

use doorsign::Progress;
use doorsign::urls::Url;
use tokio::sync::{Notify, mpsc};

use crate::scheduler::Scheduler;
use crate::store::{NoStore, Store, run_writer};
use crate::{CrawlError, Event, Options, Source};

/// Watches and stops a crawl from any thread.
#[derive(Debug, Default)]
pub struct Control {
    pub(crate) stop: Notify,
    progress: Progress,
}

impl Control {
    /// Asks the crawl to save what it has and finish.
    pub fn stop(&self) {
        self.stop.notify_one();
    }

    /// Counts the URLs that have been dealt with. The total grows as more are queued.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

/// A running crawl, as a `Stream` of events.
///
/// It runs on threads of its own, and pauses if its events are not taken. Dropping it stops it.
#[derive(Debug)]
pub struct Crawl {
    batches: mpsc::Receiver<Result<Vec<Event>, CrawlError>>,
    current_batch: std::vec::IntoIter<Event>,
    control: Arc<Control>,
    /// The writer thread owns the store, and returns it unless it failed.
    writer: Option<JoinHandle<Option<Box<dyn Any + Send>>>>,
}

impl Crawl {
    /// Starts a crawl that saves nothing. The gate of a web source must trust any seed whose address is private.
    pub fn start(source: Source, seeds: Vec<Url>, options: Options) -> Result<Self, CrawlError> {
        Self::with_store(source, seeds, options, NoStore)
    }

    /// Starts a crawl that saves into a store. An event is given out only after what it reports has been saved.
    ///
    /// An unfinished crawl in the store is resumed, and a finished one is revisited.
    pub fn with_store(
        source: Source,
        seeds: Vec<Url>,
        mut options: Options,
        mut store: impl Store,
    ) -> Result<Self, CrawlError> {
        let stored = store.load().map_err(CrawlError::store)?;
        options.keep_text |= store.keeps_text();
        tracing::debug!(
            seeds = seeds.len(),
            stored_urls = stored.urls.len(),
            "starting a crawl"
        );

        let runtime = tokio::runtime::Builder::new_multi_thread()
            .enable_all()
            .build()
            .map_err(CrawlError::Start)?;
        // The channels are short, so that a slow caller holds up the writer, and a slow writer the scheduler.
        let (to_writer, from_scheduler) = mpsc::channel(1);
        let (to_caller, batches) = mpsc::channel(2);
        let control = Arc::new(Control::default());
        let scheduler = Scheduler::new(source, options, control.clone());
        runtime.spawn(scheduler.run(seeds, stored, to_writer));

        let writer = std::thread::Builder::new().spawn(move || {
            let store = run_writer(store, from_scheduler, &to_caller);
            runtime.shutdown_background();
            Some(Box::new(store?) as Box<dyn Any + Send>)
        });
        Ok(Self {
            batches,
            current_batch: Vec::new().into_iter(),
            control,
            writer: Some(writer.map_err(CrawlError::Start)?),
        })
    }

    /// A handle to watch or stop the crawl.
    pub fn control(&self) -> Arc<Control> {
        self.control.clone()
    }

    /// Whether the next event can be taken without waiting. A printer should flush when it cannot.
    pub fn has_event_ready(&self) -> bool {
        self.current_batch.len() > 0
    }

    /// Waits for the next event, for programs that are not async.
    pub fn blocking_next(&mut self) -> Option<Result<Event, CrawlError>> {
        while !self.has_event_ready() {
            match self.batches.blocking_recv()? {
                Ok(events) => self.current_batch = events.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.current_batch.next().map(Ok)
    }

    /// Stops the crawl and gives its store back. `None` means that the store failed, or is not an `S`.
    pub fn into_store<S: Store>(mut self) -> Option<S> {
        let store = self.stop_and_wait()?.downcast().ok()?;
        Some(*store)
    }

    fn stop_and_wait(&mut self) -> Option<Box<dyn Any + Send>> {
        self.control.stop();
        // Nobody takes events from now on, so the writer must not wait to deliver them.
        self.batches.close();
        self.writer.take()?.join().ok()?
    }
}

impl futures_core::Stream for Crawl {
    type Item = Result<Event, CrawlError>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        while !self.has_event_ready() {
            match ready!(self.batches.poll_recv(context)) {
                Some(Ok(events)) => self.current_batch = events.into_iter(),
                Some(Err(error)) => return Poll::Ready(Some(Err(error))),
                None => return Poll::Ready(None),
            }
        }
        Poll::Ready(self.current_batch.next().map(Ok))
    }
}

impl Drop for Crawl {
    fn drop(&mut self) {
        self.stop_and_wait();
    }
}
