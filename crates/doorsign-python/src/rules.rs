//! `doorsign.Rules`.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::{Agent, RobotsOutcome, RobotsTxt};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString};

use crate::convert::{self, Object, bytes};
use crate::results::{self, REQUEST_RATE};
use crate::waiting::detach_if_large;

/// `allows_many` looks for Ctrl-C after this many URLs.
const URLS_PER_BATCH: usize = 4096;
const TYPICAL_URL_BYTES: usize = 64;

/// What a robots.txt says to one robot.
#[pyclass(frozen, module = "doorsign")]
pub struct Rules {
    rules: doorsign::Rules,
    robot: Arc<Robot>,
    /// The body is kept for pickling, and for the records that belong to the whole file.
    body: Py<PyAny>,
    /// Reading the whole file costs more than reading the rules, so that waits until it is needed.
    site: OnceLock<Box<SiteRules>>,
}

/// A robot, with the arguments that it was made from.
struct Robot {
    name: String,
    dialect: Option<String>,
    agent: Agent,
}

thread_local! {
    /// A crawler parses thousands of files under one name, and finding the name costs as much as parsing a small file.
    static LAST_ROBOT: RefCell<Option<Arc<Robot>>> = const { RefCell::new(None) };
}

impl Robot {
    fn get(name: &str, dialect: Option<&str>) -> PyResult<Arc<Self>> {
        LAST_ROBOT.with_borrow_mut(|last| {
            if let Some(robot) = last
                && robot.name == name
                && robot.dialect.as_deref() == dialect
            {
                return Ok(robot.clone());
            }
            let robot = Arc::new(Self {
                name: name.to_owned(),
                dialect: dialect.map(str::to_owned),
                agent: convert::agent(name, dialect)?,
            });
            *last = Some(robot.clone());
            Ok(robot)
        })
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
        let text = bytes(body)?;
        let robot = Robot::get(agent, dialect)?;
        let rules = detach_if_large(py, text.len(), || {
            doorsign::Rules::parse(&text, &robot.agent)
        });
        // A bytearray can change later, so it is copied.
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
        results::verdict(url.py(), &self.rules.check(bytes(url)?))
    }

    /// `allows` for each of many URLs.
    fn allows_many<'py>(
        &self,
        py: Python<'py>,
        urls: &Object<'py>,
    ) -> PyResult<Bound<'py, PyList>> {
        if urls.is_instance_of::<PyString>() || urls.is_instance_of::<PyBytes>() {
            return Err(PyTypeError::new_err(
                "expected many URLs; for one, call allows",
            ));
        }
        let mut remaining = urls.try_iter()?;
        let mut answers = Vec::new();
        loop {
            let batch: Vec<Object> = remaining
                .by_ref()
                .take(URLS_PER_BATCH)
                .collect::<PyResult<_>>()?;
            let texts: Vec<_> = batch.iter().map(bytes).collect::<PyResult<_>>()?;
            detach_if_large(py, TYPICAL_URL_BYTES * batch.len(), || {
                answers.extend(texts.iter().map(|url| self.rules.allows(url)));
            });
            if batch.len() < URLS_PER_BATCH {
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
            let signs = SiteSigns::new(RobotsOutcome::of_file(body));
            Box::new(signs.for_robot(&self.robot.agent))
        });
        results::usage(py, &site.usage(url))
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

    /// The Crawl-delay, in seconds.
    #[getter]
    fn crawl_delay(&self) -> Option<f64> {
        self.rules.crawl_delay().map(|delay| delay.as_secs_f64())
    }

    /// Each Request-rate.
    #[getter]
    fn request_rates<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let mut rates = Vec::new();
        for rate in self.rules.records().request_rates() {
            let window = rate.window.map(|window| window.to_string());
            let rate = REQUEST_RATE
                .builder(py)?
                .field("requests", rate.requests)?
                .field("seconds", rate.period.as_secs_f64())?
                .field("window", window)?
                .build()?;
            rates.push(rate);
        }
        Ok(rates)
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

    /// The Revisit-after period, in seconds.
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
        let body = bytes(self.body.bind(py))?;
        Ok(RobotsTxt::parse(body).sitemaps())
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, &str, Option<&str>) {
        (
            self.body.clone_ref(py),
            &self.robot.name,
            self.robot.dialect.as_deref(),
        )
    }

    fn __repr__(&self) -> String {
        let count = self.rules.iter().len();
        let group = self.rules.group().name();
        format!(
            "<doorsign.Rules for {} in {}: {count} rules, group {group}>",
            self.agent(),
            self.dialect()
        )
    }
}
