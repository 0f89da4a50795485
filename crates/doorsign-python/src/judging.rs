//! `lint` and `diff`.

use doorsign::{Agent, RobotsTxt};
use doorsign_lint::{Change, Finding, Options, Safety, SitemapContext, robots_to_compare};
use pyo3::prelude::*;

use crate::convert::{self, Object, bytes, interruptible, invalid};

fn findings(py: Python<'_>, findings: Vec<Finding>) -> PyResult<Vec<Object<'_>>> {
    let finding = |Finding {
                       code,
                       severity,
                       message,
                       place,
                       help,
                       example,
                       fix,
                       ..
                   }| {
        let fix = fix.map(|fix| {
            if fix.safety == Safety::Safe {
                "safe"
            } else {
                "unsafe"
            }
        });
        convert::result(
            py,
            "Finding",
            (
                code,
                severity.name(),
                message,
                place.line,
                place.column,
                help,
                example,
                fix,
            ),
        )
    };
    findings.into_iter().map(finding).collect()
}

/// The findings on a robots.txt, less those with the codes in `ignore`.
#[pyfunction]
#[pyo3(signature = (body, *, ignore = None))]
pub fn lint<'py>(body: &Object<'py>, ignore: Option<Vec<String>>) -> PyResult<Vec<Object<'py>>> {
    let (py, body, options) = (
        body.py(),
        bytes(body)?.into_owned(),
        Options::ignoring(ignore.unwrap_or_default()).map_err(invalid)?,
    );
    findings(
        py,
        interruptible(py, body.len(), move || {
            doorsign_lint::lint_robots(&body, &options)
        })?,
    )
}

/// The findings on a sitemap. `url` is its address, for its scope.
#[pyfunction]
#[pyo3(signature = (body, url = None, *, ignore = None))]
pub fn lint_sitemap<'py>(
    body: &Object<'py>,
    url: Option<&str>,
    ignore: Option<Vec<String>>,
) -> PyResult<Vec<Object<'py>>> {
    let (py, body, options) = (
        body.py(),
        bytes(body)?.into_owned(),
        Options::ignoring(ignore.unwrap_or_default()).map_err(invalid)?,
    );
    let mut context = SitemapContext::default();
    (context.url, context.now) = (
        url.map(convert::url).transpose()?,
        Some(doorsign::date::Timestamp::now()),
    );
    findings(
        py,
        interruptible(py, body.len(), move || {
            doorsign_lint::lint_sitemap(&body, &context, &options)
        })?,
    )
}

#[derive(FromPyObject)]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

/// What differs between two robots.txt files. An empty list is a proof that nothing does.
#[pyfunction]
#[pyo3(signature = (old, new, agents = None))]
pub fn diff<'py>(
    old: &Object<'py>,
    new: &Object<'py>,
    agents: Option<Names>,
) -> PyResult<Vec<Object<'py>>> {
    let (py, old, new) = (
        old.py(),
        RobotsTxt::parse(bytes(old)?),
        RobotsTxt::parse(bytes(new)?),
    );
    let given = agents.map(|agents| match agents {
        Names::One(one) => vec![one],
        Names::Many(many) => many,
    });
    let names = match &given {
        Some(given) => convert::names(given)?
            .into_iter()
            .map(String::from)
            .collect(),
        None => robots_to_compare(&old, &new),
    };
    let robots: Vec<Agent> = names.iter().map(|name| Agent::new(name)).collect();
    let found = interruptible(py, old.body().len() + new.body().len(), move || {
        doorsign_lint::diff(&old, &new, &robots)
    })?;
    let change = |agent: Option<&String>, change: &Change| match change {
        Change::Verdict { path, old, new } => convert::result(
            py,
            "Change",
            (
                "verdict",
                agent,
                path,
                old.allowed,
                new.allowed,
                py.None(),
                old.line,
                new.line,
            ),
        ),
        Change::Record { key, old, new } => {
            convert::result(py, "Change", ("record", agent, py.None(), old, new, key))
        }
        Change::Undecided => convert::result(py, "Change", ("undecided", agent)),
    };
    found
        .rows()
        .map(|(robot, one)| change(robot.map(|at| &names[at]), one))
        .collect()
}
