//! A call that runs on a gate's runtime, and the ways in which Python waits for it.
//!
//! No thread of ours ever attaches to the interpreter, because one that does so during its shutdown aborts the
//! process. A result stays in Rust until Python's own thread fetches it, so a cancelled call cannot leak a permit.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};

use pyo3::prelude::*;
use tokio::runtime::Runtime;
use tokio::task::AbortHandle;

use crate::convert::Object;
use crate::waiting::{self, POLL_INTERVAL, lock};

/// A finished call's result, still to be turned into a Python value.
pub type Finished = Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<Object<'py>> + Send>;

/// Tells an event loop which of its calls have finished.
#[pyclass(frozen, module = "doorsign._native")]
pub struct Completions {
    sender: Sender<u64>,
    receiver: Mutex<Receiver<u64>>,
}

#[pymethods]
impl Completions {
    #[new]
    fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            sender,
            receiver: Mutex::new(receiver),
        }
    }

    /// The numbers of the calls that have finished since last time. It waits briefly for the first.
    fn take(&self, py: Python<'_>) -> Vec<u64> {
        py.detach(|| {
            let receiver = lock(&self.receiver);
            let Ok(first) = receiver.recv_timeout(POLL_INTERVAL) else {
                return Vec::new();
            };
            let mut finished = vec![first];
            finished.extend(receiver.try_iter());
            finished
        })
    }
}

/// Reports a call as finished when it is dropped, so that a task which panics is reported too.
struct Notice {
    completions: Sender<u64>,
    number: u64,
}

impl Drop for Notice {
    fn drop(&mut self) {
        // The event loop may be gone, and then nobody is waiting.
        let _ = self.completions.send(self.number);
    }
}

/// A call under way.
#[pyclass(frozen, module = "doorsign._native")]
pub struct Call {
    runtime: tokio::runtime::Handle,
    task: AbortHandle,
    /// Wakes its receivers by closing, when the task ends in any way.
    running: tokio::sync::watch::Receiver<()>,
    result: Mutex<Option<Receiver<Finished>>>,
}

impl Call {
    pub fn start(runtime: &Runtime, work: impl Future<Output = Finished> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let (is_running, running) = tokio::sync::watch::channel(());
        let task = runtime.spawn(async move {
            let _is_running = is_running;
            // If the caller has cancelled, the result is dropped here, which releases any permit.
            let _ = sender.send(work.await);
        });
        Self {
            runtime: runtime.handle().clone(),
            task: task.abort_handle(),
            running,
            result: Mutex::new(Some(result)),
        }
    }
}

#[pymethods]
impl Call {
    /// Has `number` added to `completions` once the call has finished.
    fn notify(&self, completions: &Completions, number: u64) {
        let notice = Notice {
            completions: completions.sender.clone(),
            number,
        };
        let mut running = self.running.clone();
        self.runtime.spawn(async move {
            let _notice = notice;
            let _ = running.changed().await;
        });
    }

    /// Waits for the result, and gives it or raises its error. It can be asked for once.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let receiver = lock(&self.result).take().ok_or_else(waiting::no_result)?;
        let finished = waiting::receive(py, receiver)?;
        finished(py)
    }

    /// Stops the call, and drops a result that nobody has taken.
    fn cancel(&self) {
        self.task.abort();
        lock(&self.result).take();
    }
}
