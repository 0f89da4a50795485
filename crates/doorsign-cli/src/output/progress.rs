//! A progress bar on standard error, shown only on a terminal.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> Option<ProgressBar> {
    SHOWN.lock().ok()?.clone()
}

/// Prints without tearing the bar.
pub fn beside_progress<T>(print: impl FnOnce() -> T) -> T {
    match shown() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// The bar stays until this is dropped.
pub struct Progress;

impl Progress {
    /// With a counter for the work to set.
    pub fn counting(template: &str, all: u64) -> (Self, Arc<AtomicU64>) {
        let done = Arc::new(AtomicU64::new(0));
        let shown = done.clone();
        (
            Self::show(template, move || (shown.load(Relaxed), all)),
            done,
        )
    }

    /// For a crawl, which Ctrl-C then stops in good order.
    pub fn of_crawl(control: Arc<doorsign_crawl::Control>) -> Self {
        let stopper = control.clone();
        // If a handler is in place already, Ctrl-C is as good as a kill, which loses nothing that is stored.
        let _ = ctrlc::set_handler(move || stopper.stop());
        Self::show("{bar:30} {pos} of {len} URLs", move || {
            let (settled, waiting) = control.progress();
            (settled, settled + waiting)
        })
    }

    /// `position` gives how much is done and how much there is in all. `template` is indicatif's.
    fn show(template: &str, position: impl Fn() -> (u64, u64) + Send + 'static) -> Self {
        if let (true, Ok(style), Ok(mut slot)) = (
            std::io::stderr().is_terminal(),
            ProgressStyle::with_template(&format!("{template}  {{elapsed}}")),
            SHOWN.lock(),
        ) {
            *slot = Some(
                ProgressBar::new(0)
                    .with_style(style)
                    .with_finish(ProgressFinish::AndClear),
            );
            std::thread::spawn(move || {
                while let Some(bar) = shown() {
                    let (done, all) = position();
                    bar.update(|state| {
                        state.set_len(all);
                        state.set_pos(done);
                    });
                    std::thread::sleep(Duration::from_millis(100));
                }
            });
        }
        Self
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        SHOWN
            .lock()
            .into_iter()
            .flat_map(|mut slot| slot.take())
            .for_each(|bar| bar.finish_and_clear());
    }
}
