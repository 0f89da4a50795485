//! Page directives.

use std::collections::HashSet;

use doorsign::Agent;
use doorsign::assess::{Assessment, SiteSigns};
use doorsign::date::Timestamp;
use doorsign::page::{Page, Parts};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::convert::{self, Object, bytes, detach_if_large};

#[pyfunction]
pub fn read_page<'py>(
    body: &Object<'py>,
    url: &str,
    headers: Vec<(Object<'py>, Object<'py>)>,
    agent: &str,
    text: bool,
) -> PyResult<Object<'py>> {
    let (url, agent, mut html) = (convert::url(url)?, Agent::new(agent), bytes(body)?);
    let string = |value| bytes(value).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let headers = headers
        .iter()
        .map(|(name, value)| Ok((string(name)?, string(value)?)))
        .collect::<PyResult<Vec<_>>>()?;
    // A str is decoded already, and a byte order mark outranks whatever charset it declares.
    if body.is_instance_of::<PyString>() && !html.is_ascii() {
        html = ["\u{FEFF}".as_bytes(), &html].concat().into();
    }
    let page = detach_if_large(body.py(), html.len(), || {
        Page::read(
            &url,
            headers,
            &html,
            Parts {
                text,
                ..Parts::LINKS
            },
        )
    });
    let site = SiteSigns::default().for_robot(&agent);
    let assessment = site.assess(url.as_str(), Some(&page.signs), Some(Timestamp::now()));
    to_python(body.py(), &page, &assessment)
}

pub fn to_python<'py>(
    py: Python<'py>,
    page: &Page,
    assessment: &Assessment,
) -> PyResult<Object<'py>> {
    let may = assessment.permissions.as_ref().expect("the page was read");
    let links: Vec<String> = page
        .followable_links(may)
        .into_iter()
        .map(String::from)
        .collect();
    let mut seen: HashSet<String> = HashSet::new();
    let closed = page
        .links()
        .filter(|link| !may.follow || !link.qualifiers.is_empty())
        .filter_map(|link| page.resolve(link.href));
    let open: HashSet<&str> = links.iter().map(String::as_str).collect();
    let closed: Vec<String> = closed
        .map(String::from)
        .filter(|url| !open.contains(&**url) && seen.insert(url.clone()))
        .collect();
    let reasons: Vec<String> = may.reasons.iter().map(ToString::to_string).collect();
    let (canonical, expiry) = (
        page.canonical().map(|url| url.as_str()),
        may.unavailable_after.map(|moment| moment.to_string()),
    );
    let first = (
        page.url.as_str(),
        may.index,
        may.follow,
        may.archive,
        may.snippet,
        may.max_snippet,
        expiry,
        reasons,
        canonical,
    )
        .into_pyobject(py)?;
    let alternates: Vec<_> = page
        .alternates
        .iter()
        .map(|other| (&other.hreflang, other.url.as_str()))
        .collect();
    let refresh = page
        .refresh
        .as_ref()
        .map(|refresh| (refresh.seconds, refresh.url.as_str()));
    let usage = convert::usage(py, &assessment.usage)?;
    let rest = (
        alternates,
        refresh,
        usage,
        &page.title,
        &page.description,
        page.cut,
        &links,
        closed,
        &page.text.content,
    )
        .into_pyobject(py)?;
    convert::result(
        py,
        "Page",
        PyTuple::new(py, first.iter().chain(rest.iter()).collect::<Vec<_>>())?,
    )
}
