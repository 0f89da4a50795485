//! The gate. Each method starts a [`Call`] on the gate's runtime, which both threads and event loops can wait for.

use std::sync::{Mutex, OnceLock};

use doorsign::page::MAX_PAGE_BYTES;
use doorsign_gate::{Error, GateBuilder};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use tokio::runtime::Runtime;

use crate::call::{Call, Finished};
use crate::convert::{self, Object, invalid, seconds};

#[pyclass(frozen, module = "doorsign._native")]
pub struct Gate {
    pub builder: GateBuilder,
    gate: doorsign_gate::Gate,
    runtime: OnceLock<Runtime>,
    /// The one that started the runtime, whose threads a fork leaves behind.
    process: OnceLock<u32>,
}

/// Leave to make one request to a host. Release it, or leave its `with` block, once the answer has been read.
#[pyclass(frozen, module = "doorsign")]
pub struct Permit(Mutex<Option<doorsign_gate::Permit>>);

#[pymethods]
impl Permit {
    /// Tells the gate how the site answered, so that it can slow down or pause the host.
    #[pyo3(signature = (status, retry_after = None))]
    fn report(&self, status: u16, retry_after: Option<&str>) {
        self.0
            .lock()
            .iter()
            .flat_map(|permit| permit.as_ref())
            .for_each(|permit| permit.report(status, retry_after));
    }

    /// Ends the turn.
    fn release(&self) {
        self.0
            .lock()
            .into_iter()
            .for_each(|mut permit| *permit = None);
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_details))]
    fn __exit__(&self, _details: &Object<'_>) {
        self.release();
    }
}

fn exception(py: Python<'_>, error: Error) -> PyErr {
    let advice = if matches!(error, Error::PrivateAddress(_)) {
        "; list its origin in trust="
    } else {
        ""
    };
    let message = format!("{error}{advice}");
    let made = match error {
        Error::InvalidUrl(_) | Error::Setup(_) => return invalid(message),
        Error::Disallowed(verdict) => convert::verdict(py, &verdict)
            .and_then(|verdict| convert::result(py, "Disallowed", (message, verdict))),
        Error::Unreachable(_) | Error::PrivateAddress(_) => {
            convert::result(py, "Disallowed", (message,))
        }
        _ => convert::result(py, "GateError", (message,)),
    };
    made.map_or_else(|error| error, PyErr::from_value)
}

impl Gate {
    fn start<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
        to_python: for<'py> fn(Python<'py>, T) -> PyResult<Object<'py>>,
    ) -> PyResult<Call> {
        if *self.process.get_or_init(std::process::id) != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "the gate was in use before this process forked; make a new one",
            ));
        }
        if self.runtime.get().is_none() {
            let _ = self.runtime.set(
                tokio::runtime::Builder::new_multi_thread()
                    .worker_threads(2)
                    .enable_all()
                    .build()?,
            );
        }
        let finish = async move {
            let result = work.await;
            let finished: Finished = Box::new(move |py| match result {
                Ok(value) => to_python(py, value),
                Err(error) => Err(exception(py, error)),
            });
            finished
        };
        Ok(Call::start(self.runtime.get().expect("set above"), finish))
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}

#[pymethods]
impl Gate {
    #[new]
    fn new(settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        let item = |name: &str| settings.as_any().get_item(name);
        let mut builder = doorsign_gate::Gate::builder(&item("user_agent")?.extract::<String>()?)
            .allow_private(item("allow_private")?.extract()?)
            .per_host(item("per_host")?.extract()?)
            .timeout(seconds(item("timeout")?.extract()?)?)
            .max_wait(seconds(item("max_wait")?.extract()?)?);
        if let Some(delay) = item("delay")?.extract()? {
            builder = builder.delay(seconds(delay)?);
        }
        for origin in item("trust")?.extract::<Vec<String>>()? {
            builder = builder.trust(&convert::url(&origin)?);
        }
        Ok(Self {
            gate: builder.clone().build().map_err(invalid)?,
            builder,
            runtime: OnceLock::new(),
            process: OnceLock::new(),
        })
    }

    fn check(&self, url: String) -> PyResult<Call> {
        let gate = self.gate.clone();
        self.start(async move { Ok(gate.check(&url).await) }, |py, verdict| {
            convert::verdict(py, &verdict)
        })
    }

    fn permit(&self, url: &str) -> PyResult<Call> {
        let (gate, url) = (self.gate.clone(), convert::url(url)?);
        self.start(async move { gate.permit(&url).await }, |py, permit| {
            Ok(Bound::new(py, Permit(Some(permit).into()))?.into_any())
        })
    }

    /// The body of the robots.txt at this address: empty if there is none, and `None` if the site does not say.
    fn robots_txt(&self, url: &str) -> PyResult<Call> {
        let (gate, url) = (self.gate.clone(), convert::url(url)?);
        let work = async move {
            let robots = gate.robots_at(&url).await;
            Ok(robots
                .failure()
                .is_none()
                .then(|| robots.file().body().to_vec()))
        };
        self.start(work, |py, body| body.into_pyobject(py))
    }

    fn get(&self, url: &str) -> PyResult<Call> {
        let (gate, url) = (self.gate.clone(), convert::url(url)?);
        let work = async move {
            let response = gate.get(&url).follow_redirects().await?;
            Ok((
                response.url().to_string(),
                response.status(),
                response.header_pairs(),
                response.body(MAX_PAGE_BYTES).await?,
            ))
        };
        self.start(work, |py, (url, status, headers, body)| {
            convert::result(
                py,
                "Response",
                (
                    url,
                    status,
                    headers,
                    PyBytes::new(py, &body.bytes),
                    body.cut,
                ),
            )
        })
    }
}
