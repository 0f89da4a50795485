//! `doorsign.read_page`.

use std::borrow::Cow;
use std::collections::HashSet;

use doorsign::Agent;
use doorsign::assess::{Assessment, PageReport, SiteSigns};
use doorsign::date::Timestamp;
use doorsign::page::{Page, Parts};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{self, Object};
use crate::results::{self, PAGE};
use crate::waiting::detach_if_large;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

#[pyfunction]
pub fn read_page<'py>(
    body: &Object<'py>,
    url: &str,
    headers: Vec<(Object<'py>, Object<'py>)>,
    agent: &str,
    text: bool,
) -> PyResult<Object<'py>> {
    let py = body.py();
    let url = convert::url(url)?;
    let mut header_texts = Vec::new();
    for (name, value) in &headers {
        header_texts.push((convert::text(name)?, convert::text(value)?));
    }
    let mut html = convert::bytes(body)?;
    // A str is decoded already, and a byte order mark outranks whatever charset it declares.
    if body.is_instance_of::<PyString>() && !html.is_ascii() {
        html = Cow::Owned([BYTE_ORDER_MARK, &html].concat());
    }
    let parts = Parts {
        text,
        ..Parts::LINKS
    };
    let page = detach_if_large(py, html.len(), || {
        Page::read(&url, header_texts, &html, parts)
    });

    let site = SiteSigns::default().for_robot(&Agent::new(agent));
    let assessment = site.assess(url.as_str(), Some(&page.signs), Some(Timestamp::now()));
    to_python(py, &page, &assessment)
}

/// A `doorsign.Page`. `assessment` is that of `page`.
pub fn to_python<'py>(
    py: Python<'py>,
    page: &Page,
    assessment: &Assessment,
) -> PyResult<Object<'py>> {
    // Python's class has no field for the robot's name.
    let report = PageReport::new(page.url.as_str(), "", Some(page), assessment);
    let hreflang: Vec<(&str, &str)> = page
        .alternates
        .iter()
        .map(|alternate| (alternate.hreflang.as_str(), alternate.url.as_str()))
        .collect();
    let refresh = page.refresh.as_ref();
    let refresh = refresh.map(|refresh| (refresh.seconds, refresh.url.as_str()));
    PAGE.builder(py)?
        .field("hreflang", hreflang)?
        .field("refresh", refresh)?
        .field("usage", results::usage(py, &assessment.usage)?)?
        .field("cut", page.cut)?
        .field("nofollow_links", nofollow_links(page, &report))?
        .field("text", &page.text.content)?
        .build_from(&report)
}

/// The URLs that the page links to and that may not be followed, each once. One plain link makes a URL followable.
fn nofollow_links(page: &Page, report: &PageReport) -> Vec<String> {
    let followable: HashSet<&str> = report.links.iter().map(String::as_str).collect();
    let mut seen = HashSet::new();
    let mut urls = Vec::new();
    for link in page.links() {
        if report.follow && link.qualifiers.is_empty() {
            continue;
        }
        if let Some(url) = page.resolve(link.href)
            && !followable.contains(url.as_str())
            && seen.insert(url.clone())
        {
            urls.push(url.into());
        }
    }
    urls
}
