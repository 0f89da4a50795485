//! `doorsign.RobotsTxt`.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{self, Object, bytes, detach_if_large};
use crate::rules::Rules;

/// A whole robots.txt, for tools and for questions about many robots.
#[pyclass(frozen, module = "doorsign")]
pub struct RobotsTxt(doorsign::RobotsTxt);

fn record<'py>(py: Python<'py>, record: doorsign::robots::Record) -> PyResult<Object<'py>> {
    let key = Some(record.key().name())
        .filter(|known| !known.is_empty())
        .map_or_else(|| record.name(), Cow::from);
    convert::result(py, "Record", (record.line(), key, record.value()))
}

#[pymethods]
impl RobotsTxt {
    #[new]
    fn new(body: &Object<'_>) -> PyResult<Self> {
        let text = bytes(body)?;
        Ok(Self(detach_if_large(body.py(), text.len(), || {
            doorsign::RobotsTxt::parse(&text)
        })))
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
        self.0.records().map(|found| record(py, found)).collect()
    }

    /// The groups in order.
    #[getter]
    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let group = |group: doorsign::robots::Group| {
            let records = group
                .records()
                .map(|found| record(py, found))
                .collect::<PyResult<Vec<_>>>()?;
            convert::result(py, "Group", (group.agents().collect::<Vec<_>>(), records))
        };
        self.0.groups().map(group).collect()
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
