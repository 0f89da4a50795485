//! A crawl, as an iterator.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use doorsign_crawl::{Event, Options, Source, Visit};
use futures_util::StreamExt;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::convert::{self, Object, invalid, seconds};
use crate::gate::Gate;

#[pyclass(frozen, module = "doorsign._native")]
pub struct Crawl {
    crawl: Mutex<Option<doorsign_crawl::Crawl>>,
    /// Only to wait with a time limit; the crawl has its own threads.
    clock: tokio::runtime::Runtime,
}

#[pymethods]
impl Crawl {
    #[new]
    fn new(
        py: Python<'_>,
        gate: &Gate,
        seeds: Vec<String>,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let item = |name: &str| settings.as_any().get_item(name);
        let urls = |texts: Vec<String>| {
            texts
                .iter()
                .map(|text| convert::url(text))
                .collect::<PyResult<Vec<_>>>()
        };
        let (seeds, mut options) = (urls(seeds)?, Options::default());
        (options.database, options.other_origins) = (
            item("db")?.extract::<Option<PathBuf>>()?,
            urls(item("also")?.extract()?)?,
        );
        (options.max_pages, options.max_depth) =
            (item("max_pages")?.extract()?, item("max_depth")?.extract()?);
        options.max_time = item("max_time")?
            .extract::<Option<f64>>()?
            .map(seconds)
            .transpose()?;
        (
            options.ignore_robots,
            options.keep_bodies,
            options.keep_text,
        ) = (item("ignore_robots")?.extract()?, true, true);
        let builder = seeds
            .iter()
            .chain(&options.other_origins)
            .fold(gate.builder.clone(), doorsign_gate::GateBuilder::trust);
        let source = Source::Web(builder.build().map_err(invalid)?);
        let crawl = py
            .detach(|| doorsign_crawl::Crawl::start(source, seeds, options))
            .map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Self {
            crawl: Some(crawl).into(),
            clock: tokio::runtime::Builder::new_current_thread()
                .enable_time()
                .build()?,
        })
    }

    /// A visit, a note as a str, or `None` at the end.
    fn next_event<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        loop {
            let wait = || {
                let mut crawl = self.crawl.lock().ok()?;
                let crawl = crawl.as_mut()?;
                Some(self.clock.block_on(async {
                    tokio::time::timeout(Duration::from_millis(50), crawl.next()).await
                }))
            };
            match py.detach(wait) {
                Some(Ok(Some(Ok(Event::Visit(visit))))) => return self.visit(py, visit).map(Some),
                Some(Ok(Some(Ok(Event::Note(note))))) => {
                    return Ok(Some(note.into_pyobject(py)?.into_any()));
                }
                Some(Ok(Some(Err(error)))) => return Err(PyOSError::new_err(error.to_string())),
                None | Some(Ok(None)) => return Ok(None),
                Some(_) => py.check_signals()?,
            }
        }
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| {
            self.crawl
                .lock()
                .into_iter()
                .for_each(|mut crawl| *crawl = None)
        });
    }
}

impl Crawl {
    fn visit<'py>(&self, py: Python<'py>, visit: Visit) -> PyResult<Object<'py>> {
        let Visit {
            url,
            outcome,
            status,
            code,
            reason,
            depth,
            found_on,
            permissions,
            assessment,
            page,
            body,
            ..
        } = visit;
        let (index, follow) = permissions.map(|may| (may.index, may.follow)).unzip();
        let page = page
            .zip(assessment)
            .map(|(page, assessment)| crate::page::to_python(py, &page, &assessment))
            .transpose()?;
        let body = body.map(|body| PyBytes::new(py, &body));
        convert::result(
            py,
            "Visit",
            (
                &*url,
                outcome.name(),
                status,
                index,
                follow,
                reason,
                code,
                depth,
                found_on.as_deref(),
                page,
                body,
            ),
        )
    }
}
