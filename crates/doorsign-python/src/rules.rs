//! `doorsign.Rules`.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use doorsign::Agent;
use doorsign::RobotsOutcome;
use doorsign::assess::{SiteRules, SiteSigns};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString};

use crate::convert::{self, Object, bytes, detach_if_large};

/// What a robots.txt says to one robot.
#[pyclass(frozen, module = "doorsign")]
pub struct Rules {
    rules: doorsign::Rules,
    robot: Arc<Robot>,
    /// For pickling, and for the records that belong to the file.
    body: Py<PyAny>,
    /// Reading the whole file costs more than reading the rules, so that waits until it is needed.
    site: OnceLock<Box<SiteRules>>,
}

struct Robot {
    typed: (String, Option<String>),
    agent: Agent,
}

/// A crawler parses thousands of files under one name, and finding the name costs as much as parsing a small file.
fn robot(name: &str, dialect: Option<&str>) -> PyResult<Arc<Robot>> {
    thread_local!(static LAST: RefCell<Option<Arc<Robot>>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| match last {
        Some(robot) if robot.typed.0 == name && robot.typed.1.as_deref() == dialect => {
            Ok(robot.clone())
        }
        _ => Ok(last
            .insert(Arc::new(Robot {
                typed: (name.into(), dialect.map(String::from)),
                agent: convert::agent(name, dialect)?,
            }))
            .clone()),
    })
}

impl Rules {
    fn file(&self, py: Python<'_>) -> PyResult<doorsign::RobotsTxt> {
        Ok(doorsign::RobotsTxt::parse(bytes(self.body.bind(py))?))
    }
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (body, agent, dialect = None))]
    pub fn new(
        py: Python<'_>,
        body: &Object<'_>,
        agent: &str,
        dialect: Option<&str>,
    ) -> PyResult<Self> {
        let (text, robot) = (bytes(body)?, robot(agent, dialect)?);
        let rules = detach_if_large(py, text.len(), || {
            doorsign::Rules::parse(&text, &robot.agent)
        });
        let body = if body.is_instance_of::<PyByteArray>() {
            PyBytes::new(py, &text).into_any()
        } else {
            body.clone()
        };
        Ok(Self {
            rules,
            robot,
            body: body.unbind(),
            site: OnceLock::new(),
        })
    }

    /// Whether the robot may fetch a URL or a bare path.
    fn allows(&self, url: &Object<'_>) -> PyResult<bool> {
        Ok(self.rules.allows(bytes(url)?))
    }

    /// The verdict on a URL, with what decided it.
    fn check<'py>(&self, url: &Object<'py>) -> PyResult<Object<'py>> {
        convert::verdict(url.py(), &self.rules.check(bytes(url)?))
    }

    /// `allows` for each of many URLs.
    fn allows_many<'py>(
        &self,
        py: Python<'py>,
        urls: &Object<'py>,
    ) -> PyResult<Bound<'py, PyList>> {
        const BATCH: usize = 4096;
        if urls.is_instance_of::<PyString>() || urls.is_instance_of::<PyBytes>() {
            return Err(pyo3::exceptions::PyTypeError::new_err(
                "expected many URLs; for one, call allows",
            ));
        }
        let (mut items, mut answers) = (urls.try_iter()?, Vec::new());
        loop {
            let batch = items.by_ref().take(BATCH).collect::<PyResult<Vec<_>>>()?;
            let texts = batch.iter().map(bytes).collect::<PyResult<Vec<_>>>()?;
            detach_if_large(py, 64 * batch.len(), || {
                answers.extend(texts.iter().map(|url| self.rules.allows(url)))
            });
            if batch.len() < BATCH {
                return PyList::new(py, answers);
            }
            py.check_signals()?;
        }
    }

    /// Whether a Noindex record covers a URL.
    fn noindex(&self, url: &str) -> bool {
        self.rules.records().noindex(url).is_some()
    }

    /// What the file says about the use of a URL's content.
    fn usage<'py>(&self, py: Python<'py>, url: &str) -> PyResult<Object<'py>> {
        let body = bytes(self.body.bind(py))?;
        let site = self.site.get_or_init(|| {
            Box::new(SiteSigns::new(RobotsOutcome::of_file(body)).for_robot(&self.robot.agent))
        });
        convert::usage(py, &site.usage(url))
    }

    /// The robot's product token.
    #[getter]
    fn agent(&self) -> &str {
        self.robot.agent.name()
    }

    /// The dialect in which the file was read.
    #[getter]
    fn dialect(&self) -> &'static str {
        self.rules.dialect().name()
    }

    /// In seconds.
    #[getter]
    fn crawl_delay(&self) -> Option<f64> {
        self.rules.crawl_delay().map(|delay| delay.as_secs_f64())
    }

    /// Each Request-rate.
    #[getter]
    fn request_rates<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let rate = |rate: doorsign::records::RequestRate| {
            convert::result(
                py,
                "RequestRate",
                (
                    rate.requests,
                    rate.period.as_secs_f64(),
                    rate.window.map(|window| window.to_string()),
                ),
            )
        };
        self.rules.records().request_rates().map(rate).collect()
    }

    /// Each Visit-time, as `HHMM-HHMM` in UTC.
    #[getter]
    fn visit_times(&self) -> Vec<String> {
        self.rules
            .records()
            .visit_times()
            .map(|window| window.to_string())
            .collect()
    }

    /// In seconds.
    #[getter]
    fn revisit_after(&self) -> Option<f64> {
        self.rules
            .records()
            .revisit_after()
            .map(|period| period.as_secs_f64())
    }

    /// The file's sitemaps.
    #[getter]
    fn sitemaps(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(self.file(py)?.sitemaps())
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, &str, Option<&str>) {
        (
            self.body.clone_ref(py),
            &self.robot.typed.0,
            self.robot.typed.1.as_deref(),
        )
    }

    fn __repr__(&self) -> String {
        let (count, group) = (self.rules.iter().len(), self.rules.group().name());
        format!(
            "<doorsign.Rules for {} in {}: {count} rules, group {group}>",
            self.agent(),
            self.dialect()
        )
    }
}

/// `rules`, `open` or `closed`: what the status of the answer for robots.txt makes of its body.
#[pyfunction]
pub fn access(status: u16) -> &'static str {
    match doorsign::Dialect::Standard.access(status).reason() {
        None => "rules",
        Some(reason) if reason.allows() => "open",
        Some(_) => "closed",
    }
}

/// The seconds that a Retry-After header asks for. `date` is the same response's Date header.
#[pyfunction]
pub fn retry_after(value: &str, date: Option<&str>) -> Option<f64> {
    doorsign_gate::retry_after(value, date).map(|pause| pause.as_secs_f64())
}
