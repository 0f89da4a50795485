//! `doorsign.lint`, `lint_sitemap` and `diff`.

use doorsign::date::Timestamp;
use doorsign::{Agent, RobotsTxt};
use doorsign_lint::{Finding, Options, SitemapContext, robots_to_compare};
use pyo3::prelude::*;

use crate::convert::{self, Object, bytes, value_error};
use crate::results::{CHANGE, FINDING};
use crate::waiting::interruptible_if_large;

/// The findings on a robots.txt, less those with the codes in `ignore`.
#[pyfunction]
#[pyo3(signature = (body, *, ignore = None))]
pub fn lint<'py>(body: &Object<'py>, ignore: Option<Vec<String>>) -> PyResult<Vec<Object<'py>>> {
    let py = body.py();
    let body = bytes(body)?.into_owned();
    let options = lint_options(ignore)?;
    let findings = interruptible_if_large(py, body.len(), move || {
        doorsign_lint::lint_robots(&body, &options)
    })?;
    findings_to_python(py, &findings)
}

/// The findings on a sitemap. `url` is its address, for its scope.
#[pyfunction]
#[pyo3(signature = (body, url = None, *, ignore = None))]
pub fn lint_sitemap<'py>(
    body: &Object<'py>,
    url: Option<&str>,
    ignore: Option<Vec<String>>,
) -> PyResult<Vec<Object<'py>>> {
    let py = body.py();
    let body = bytes(body)?.into_owned();
    let options = lint_options(ignore)?;
    let mut context = SitemapContext::default().with_now(Timestamp::now());
    if let Some(url) = url {
        context = context.with_url(convert::url(url)?);
    }
    let findings = interruptible_if_large(py, body.len(), move || {
        doorsign_lint::lint_sitemap(&body, &context, &options)
    })?;
    findings_to_python(py, &findings)
}

fn lint_options(ignore: Option<Vec<String>>) -> PyResult<Options> {
    Options::ignoring(ignore.unwrap_or_default()).map_err(value_error)
}

fn findings_to_python<'py>(py: Python<'py>, findings: &[Finding]) -> PyResult<Vec<Object<'py>>> {
    let mut values = Vec::new();
    for finding in findings {
        values.push(FINDING.builder(py)?.build_from(finding)?);
    }
    Ok(values)
}

/// An argument that names one robot or several.
#[derive(FromPyObject)]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    /// The robots' names, with purposes and lists spelled out.
    fn expand(self) -> PyResult<Vec<String>> {
        let given = match self {
            Self::One(name) => vec![name],
            Self::Many(names) => names,
        };
        let names = convert::robot_names(&given)?;
        Ok(names.into_iter().map(str::to_owned).collect())
    }
}

/// What differs between two robots.txt files. An empty list is a proof that nothing does.
#[pyfunction]
#[pyo3(signature = (old, new, agents = None))]
pub fn diff<'py>(
    old: &Object<'py>,
    new: &Object<'py>,
    agents: Option<Names>,
) -> PyResult<Vec<Object<'py>>> {
    let py = old.py();
    let old = RobotsTxt::parse(bytes(old)?);
    let new = RobotsTxt::parse(bytes(new)?);
    let names = match agents {
        Some(agents) => agents.expand()?,
        None => robots_to_compare(&old, &new),
    };
    let robots: Vec<Agent> = names.iter().map(|name| Agent::new(name)).collect();
    let input_bytes = old.body().len() + new.body().len();
    let differences = interruptible_if_large(py, input_bytes, move || {
        doorsign_lint::diff(&old, &new, &robots)
    })?;

    // Two file names or two tables have no rules, and must not be proved to mean the same.
    if !differences.files_without_records.is_empty() {
        return Err(value_error(
            "a text holds no robots.txt record; give the contents of two robots.txt files",
        ));
    }

    let mut changes = Vec::new();
    for row in differences.rows(&names) {
        changes.push(CHANGE.builder(py)?.build_from(&row)?);
    }
    Ok(changes)
}
