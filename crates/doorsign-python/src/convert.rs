//! Between Python's values and ours.

use std::borrow::Cow;
use std::time::Duration;

use doorsign::usage::{Usage, Use};
use doorsign::{Agent, Verdict};
use doorsign_gate::Url;
use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyString};

pub type Object<'py> = Bound<'py, PyAny>;

/// Giving up the GIL costs more than a small input takes.
const LARGE_BYTES: usize = 1 << 16;

pub fn detach_if_large<T: Send>(py: Python<'_>, size: usize, work: impl FnOnce() -> T + Send) -> T {
    if size > LARGE_BYTES {
        py.detach(work)
    } else {
        work()
    }
}

/// Runs work that may take seconds on a thread of its own, so that Ctrl-C need not wait for it.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    size: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if size < LARGE_BYTES / 16 {
        return Ok(py.detach(work));
    }
    let (sender, mut receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(Duration::from_millis(50))) {
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => py.check_signals()?,
            result => {
                return result.map_err(|_| {
                    pyo3::exceptions::PyRuntimeError::new_err("the work stopped without a result")
                });
            }
        }
    }
}

#[inline(always)]
pub fn bytes<'a>(value: &'a Object<'_>) -> PyResult<Cow<'a, [u8]>> {
    match value
        .cast_exact::<PyString>()
        .ok()
        .and_then(|text| text.to_str().ok())
    {
        Some(text) => Ok(text.as_bytes().into()),
        None => other_bytes(value),
    }
}

fn other_bytes<'a>(value: &'a Object<'_>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().into());
    }
    match (value.cast::<PyByteArray>(), value.cast::<PyString>()) {
        (Ok(array), _) => Ok(array.to_vec().into()),
        (_, Ok(text)) => {
            // Such surrogates stand for the bytes that were not UTF-8.
            let restored = text
                .call_method1("encode", ("utf-8", "surrogateescape"))
                .and_then(|bytes| bytes.extract());
            Ok(restored
                .unwrap_or_else(|_| text.to_string_lossy().as_bytes().to_vec())
                .into())
        }
        _ => Err(PyTypeError::new_err(format!(
            "expected str or bytes, not {}",
            value.get_type().name()?
        ))),
    }
}

pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn url(text: &str) -> PyResult<Url> {
    doorsign_gate::parse_url(text).map_err(|error| invalid(format_args!("{text:?} is {error}")))
}

pub fn seconds(value: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(value.min(1e9))
        .ok()
        .filter(|_| !value.is_nan())
        .ok_or_else(|| invalid(format_args!("{value} is not a number of seconds")))
}

/// With purposes and lists spelled out.
pub fn names(given: &[String]) -> PyResult<Vec<&str>> {
    let each = given
        .iter()
        .map(|text| doorsign::agent::expand(text).map_err(invalid));
    Ok(each.collect::<PyResult<Vec<_>>>()?.concat())
}

pub fn agent(name: &str, dialect: Option<&str>) -> PyResult<Agent> {
    // Taken as an unknown robot's name, either would let nearly everything pass.
    if name.trim().contains('\n') {
        return Err(invalid(
            "the robot's name has several lines; are the arguments in the wrong order?",
        ));
    }
    if name.starts_with('@') && name.parse::<doorsign::agent::Purpose>().is_ok() {
        return Err(invalid(format_args!(
            "{name} stands for many robots, and one is wanted here; give its name"
        )));
    }
    Ok(dialect
        .map(str::parse)
        .transpose()
        .map_err(invalid)?
        .into_iter()
        .fold(Agent::new(name), Agent::with_dialect))
}

/// Calls a class of `doorsign.results`.
pub fn result<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    MODULE
        .get_or_try_init(py, || py.import("doorsign.results").map(Bound::unbind))?
        .bind(py)
        .getattr(class)?
        .call1(fields)
}

pub fn verdict<'py>(py: Python<'py>, verdict: &Verdict) -> PyResult<Object<'py>> {
    let Verdict {
        allowed,
        reason,
        line,
        rule,
        group,
        dialect,
        cut,
        ..
    } = verdict;
    result(
        py,
        "Verdict",
        (
            allowed,
            reason.name(),
            line,
            rule,
            group.name(),
            dialect.name(),
            cut,
        ),
    )
}

pub fn usage<'py>(py: Python<'py>, usage: &Usage) -> PyResult<Object<'py>> {
    let [search, input, training] = Use::ALL.map(|what| usage.allows(what));
    let sources: Vec<&str> = usage.signals().map(|signal| &*signal.source).collect();
    result(
        py,
        "Usage",
        (search, input, training, sources, usage.licenses()),
    )
}

/// Plain lists and dicts, for values that are rare enough to take the long way round.
pub fn plain<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Object<'py>> {
    py.import("json")?
        .call_method1("loads", (serde_json::to_string(value).map_err(invalid)?,))
}
