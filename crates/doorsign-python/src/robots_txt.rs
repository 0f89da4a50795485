//! `doorsign.RobotsTxt`.

use std::borrow::Cow;

use doorsign::robots::{Group, Record};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{self, Object};
use crate::results::{GROUP, RECORD};
use crate::rules::Rules;
use crate::waiting::detach_if_large;

/// A whole robots.txt, for tools and for questions about many robots.
#[pyclass(frozen, module = "doorsign")]
pub struct RobotsTxt(doorsign::RobotsTxt);

fn record_to_python<'py>(py: Python<'py>, record: Record) -> PyResult<Object<'py>> {
    // A known key has its usual spelling, and any other is given as it was written.
    let key = match record.key().name() {
        "" => record.name(),
        usual_spelling => Cow::Borrowed(usual_spelling),
    };
    RECORD
        .builder(py)?
        .field("line", record.line())?
        .field("key", key)?
        .field("value", record.value())?
        .build()
}

fn group_to_python<'py>(py: Python<'py>, group: Group) -> PyResult<Object<'py>> {
    let agents: Vec<_> = group.agents().collect();
    let mut records = Vec::new();
    for record in group.records() {
        records.push(record_to_python(py, record)?);
    }
    GROUP
        .builder(py)?
        .field("agents", agents)?
        .field("records", records)?
        .build()
}

#[pymethods]
impl RobotsTxt {
    #[new]
    fn new(body: &Object<'_>) -> PyResult<Self> {
        let bytes = convert::bytes(body)?;
        let file = detach_if_large(body.py(), bytes.len(), || {
            doorsign::RobotsTxt::parse(&bytes)
        });
        Ok(Self(file))
    }

    /// What binds one robot.
    #[pyo3(signature = (agent, dialect = None))]
    fn rules(&self, py: Python<'_>, agent: &str, dialect: Option<&str>) -> PyResult<Rules> {
        Rules::new(py, &PyBytes::new(py, self.0.body()), agent, dialect)
    }

    /// The URL without the parameters that Clean-param names.
    fn clean_url(&self, url: &str) -> String {
        self.0.clean_params().apply(url).into_owned()
    }

    /// Every record in order, unknown ones too.
    #[getter]
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let records = self.0.records();
        records.map(|record| record_to_python(py, record)).collect()
    }

    /// The groups in order.
    #[getter]
    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let groups = self.0.groups();
        groups.map(|group| group_to_python(py, group)).collect()
    }

    /// The Sitemap values as written, each once.
    #[getter]
    fn sitemaps(&self) -> Vec<String> {
        self.0.sitemaps()
    }

    /// The URLs of Visit lines.
    #[getter]
    fn visits(&self) -> Vec<String> {
        self.0.visits()
    }

    /// The addresses of RSL licences.
    #[getter]
    fn licenses(&self) -> Vec<String> {
        self.0.licenses()
    }

    /// The preferred mirror.
    #[getter]
    fn host(&self) -> Option<String> {
        self.0.host()
    }

    fn __getnewargs__(&self) -> (&[u8],) {
        (self.0.body(),)
    }

    fn __repr__(&self) -> String {
        format!(
            "<doorsign.RobotsTxt: {} groups, {} records>",
            self.0.groups().count(),
            self.0.records().len()
        )
    }
}
