//! Lets other Python threads run, and Ctrl-C through, while Rust works.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How long Ctrl-C, or the end of the program, waits for a blocked thread.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Giving up the GIL costs more than parsing fewer bytes than this.
const BYTES_WORTH_DETACHING: usize = 1 << 16;
/// Starting a thread costs more than linting or comparing fewer bytes than this.
const BYTES_WORTH_A_THREAD: usize = 1 << 12;

/// Runs quick work on an input of this many bytes, without the GIL if that pays.
pub fn detach_if_large<T: Send>(
    py: Python<'_>,
    input_bytes: usize,
    work: impl FnOnce() -> T + Send,
) -> T {
    if input_bytes > BYTES_WORTH_DETACHING {
        py.detach(work)
    } else {
        work()
    }
}

/// Runs slow work on an input of this many bytes, on a thread of its own if it may take seconds.
pub fn interruptible_if_large<T: Send + 'static>(
    py: Python<'_>,
    input_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if input_bytes < BYTES_WORTH_A_THREAD {
        Ok(py.detach(work))
    } else {
        interruptible(py, work)
    }
}

/// Runs work on a thread of its own, so that Ctrl-C need not wait for it.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    receive(py, receiver)
}

/// Waits for another thread's result, and raises `KeyboardInterrupt` on Ctrl-C.
pub fn receive<T: Send>(py: Python<'_>, mut receiver: Receiver<T>) -> PyResult<T> {
    loop {
        // A receiver is not `Sync`, so only an exclusive borrow can enter the closure.
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(POLL_INTERVAL)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => return Err(no_result()),
        }
    }
}

pub fn no_result() -> PyErr {
    PyRuntimeError::new_err("the call stopped without a result")
}

/// Locks a mutex even after a panic, which Python has already seen as an exception.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
