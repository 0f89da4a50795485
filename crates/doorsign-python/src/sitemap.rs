//! Reading and writing sitemaps.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Mutex;

use doorsign::date::Date;
use doorsign::sitemap::{ChangeFrequency, Entry, Item, Reader};
use doorsign_crawl::sitemaps::SitemapSet;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{self, Object, bytes, invalid, plain};

#[pyclass(frozen, module = "doorsign._native")]
pub struct SitemapReader(Mutex<Reader<'static>>);

#[pymethods]
impl SitemapReader {
    #[new]
    fn new(source: &Object<'_>, url: Option<&str>) -> PyResult<Self> {
        let url = url.map(convert::url).transpose()?;
        let reader = match bytes(source) {
            Ok(body) => Reader::new(Cursor::new(body.into_owned()), url),
            Err(_) => Reader::new(
                doorsign_files::open_raw(&source.extract::<PathBuf>()?)?,
                url,
            ),
        };
        Ok(Self(reader.into()))
    }

    /// The next entries, as tuples, and the faults among them. Both are empty at the end.
    fn next_batch<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Vec<Bound<'py, PyTuple>>, Vec<Object<'py>>)> {
        let items: Vec<Item> = py.detach(|| {
            self.0
                .lock()
                .map(|mut reader| reader.by_ref().take(512).collect())
                .unwrap_or_default()
        });
        let (mut entries, mut faults, empty) =
            (Vec::new(), Vec::new(), PyTuple::empty(py).into_any());
        let frequencies = ChangeFrequency::ALL
            .map(|frequency| pyo3::types::PyString::intern(py, frequency.name()));
        for item in &items {
            let (Item::Url(entry) | Item::Sitemap(entry)) = item else {
                let Item::Fault(fault) = item else { continue };
                faults.push(convert::result(
                    py,
                    "SitemapFault",
                    (
                        &fault.message,
                        fault.position.line,
                        fault.position.column,
                        fault.kind.is_fatal(),
                    ),
                )?);
                continue;
            };
            let Entry {
                loc,
                lastmod,
                changefreq,
                priority,
                images,
                videos,
                news,
                alternates,
                ..
            } = entry;
            let images = if images.is_empty() {
                empty.clone()
            } else {
                PyTuple::new(py, images)?.into_any()
            };
            let videos = if videos.is_empty() {
                empty.clone()
            } else {
                plain(py, videos)?
            };
            let pairs = alternates
                .iter()
                .map(|other| (&other.hreflang, &other.href));
            let hreflang = if alternates.is_empty() {
                empty.clone()
            } else {
                PyTuple::new(py, pairs)?.into_any()
            };
            let (lastmod, changefreq) = (
                lastmod.as_ref().map(Date::as_str),
                changefreq.map(|frequency| &frequencies[frequency as usize]),
            );
            let news = news.as_ref().map(|news| plain(py, news)).transpose()?;
            entries.push(
                (
                    loc,
                    lastmod,
                    changefreq,
                    priority,
                    matches!(item, Item::Sitemap(_)),
                    images,
                    videos,
                    news,
                    hreflang,
                )
                    .into_pyobject(py)?,
            );
        }
        Ok((entries, faults))
    }
}

type Fields = (
    String,
    Option<String>,
    Option<String>,
    Option<f64>,
    Vec<String>,
    Vec<(String, String)>,
);

#[pyfunction]
pub fn write_sitemaps(
    py: Python<'_>,
    entries: &Object<'_>,
    out: PathBuf,
    base: &str,
    gzip: bool,
) -> PyResult<Vec<PathBuf>> {
    let mut set = SitemapSet::new(&out, &convert::url(base)?, gzip);
    for fields in entries.try_iter()? {
        let (url, lastmod, changefreq, priority, images, hreflang): Fields = fields?.extract()?;
        let mut entry = Entry::new(url);
        entry.lastmod = lastmod
            .map(|text| {
                Date::parse(&text).ok_or_else(|| invalid(format_args!("{text:?} is not a date")))
            })
            .transpose()?;
        let frequency = |text: String| {
            ChangeFrequency::parse(&text)
                .ok_or_else(|| invalid(format_args!("{text:?} is not a changefreq")))
        };
        (entry.changefreq, entry.priority, entry.images) =
            (changefreq.map(frequency).transpose()?, priority, images);
        entry.alternates = hreflang
            .into_iter()
            .map(|(hreflang, href)| doorsign::sitemap::Alternate { hreflang, href })
            .collect();
        set.add(&entry)?
            .map_err(|cause| invalid(format_args!("{:?}: {cause}", entry.loc)))?;
    }
    Ok(py.detach(|| set.commit())?.files)
}
