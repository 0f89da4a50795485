//! Reading and writing sitemaps.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Mutex;

use doorsign::date::Date;
use doorsign::sitemap::{Alternate, ChangeFrequency, Entry, Fault, Item, Reader};
use doorsign_cli::describe_error;
use doorsign_site::{SitemapError, SitemapSet};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use pythonize::pythonize;

use crate::convert::{self, Object, value_error};
use crate::results::SITEMAP_FAULT;
use crate::waiting::lock;

/// This many items are read each time that the GIL is given up.
const ITEMS_PER_BATCH: usize = 512;

#[pyclass(frozen, module = "doorsign._native")]
pub struct SitemapReader(Mutex<Reader<'static>>);

#[pymethods]
impl SitemapReader {
    /// `source` is the content, or the path of a file.
    #[new]
    fn new(source: &Object<'_>, url: Option<&str>) -> PyResult<Self> {
        let url = url.map(convert::url).transpose()?;
        let reader = if let Ok(body) = convert::bytes(source) {
            Reader::new(Cursor::new(body.into_owned()), url)
        } else {
            let path: PathBuf = source.extract()?;
            Reader::new(doorsign_files::open_raw(&path)?, url)
        };
        Ok(Self(Mutex::new(reader)))
    }

    /// The next entries, and the faults among them. Both lists are empty at the end.
    fn next_batch<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Vec<EntryFields<'py>>, Vec<Object<'py>>)> {
        let items: Vec<Item> = py.detach(|| lock(&self.0).by_ref().take(ITEMS_PER_BATCH).collect());
        let converter = EntryConverter::new(py);
        let mut entries = Vec::new();
        let mut faults = Vec::new();
        for item in &items {
            match item {
                Item::Url(entry) => entries.push(converter.convert(entry, false)?),
                Item::Sitemap(entry) => entries.push(converter.convert(entry, true)?),
                Item::Fault(fault) => faults.push(fault_to_python(py, fault)?),
            }
        }
        Ok((entries, faults))
    }
}

/// The fields of a `SitemapEntry`, in its order. A sitemap has 50,000 entries, too many to match each by name.
type EntryFields<'py> = Bound<'py, PyTuple>;

/// Holds the Python values that most entries share.
struct EntryConverter<'py> {
    py: Python<'py>,
    empty_tuple: Object<'py>,
    /// The names of [`ChangeFrequency::ALL`], in its order.
    frequency_names: Vec<Bound<'py, PyString>>,
}

impl<'py> EntryConverter<'py> {
    fn new(py: Python<'py>) -> Self {
        let intern = |frequency: &ChangeFrequency| PyString::intern(py, frequency.name());
        Self {
            py,
            empty_tuple: PyTuple::empty(py).into_any(),
            frequency_names: ChangeFrequency::ALL.iter().map(intern).collect(),
        }
    }

    fn convert(&self, entry: &Entry, is_sitemap: bool) -> PyResult<EntryFields<'py>> {
        let py = self.py;
        let lastmod = entry.lastmod.as_ref().map(Date::as_str);
        let changefreq = entry
            .changefreq
            .map(|frequency| &self.frequency_names[frequency as usize]);
        let images = self.tuple(entry.images.iter())?;
        let videos = if entry.videos.is_empty() {
            self.empty_tuple.clone()
        } else {
            pythonize(py, &entry.videos)?
        };
        let news = pythonize(py, &entry.news)?;
        let alternates = entry.alternates.iter();
        let hreflang =
            self.tuple(alternates.map(|alternate| (&alternate.hreflang, &alternate.href)))?;
        let fields = (
            &entry.loc,
            lastmod,
            changefreq,
            entry.priority,
            is_sitemap,
            images,
            videos,
            news,
            hreflang,
        );
        fields.into_pyobject(py)
    }

    fn tuple(
        &self,
        items: impl ExactSizeIterator<Item: IntoPyObject<'py>>,
    ) -> PyResult<Object<'py>> {
        if items.len() == 0 {
            return Ok(self.empty_tuple.clone());
        }
        Ok(PyTuple::new(self.py, items)?.into_any())
    }
}

fn fault_to_python<'py>(py: Python<'py>, fault: &Fault) -> PyResult<Object<'py>> {
    SITEMAP_FAULT.builder(py)?.build_from(fault)
}

/// The attributes of a `SitemapEntry` that can be written.
#[derive(FromPyObject)]
struct EntryToWrite {
    url: String,
    lastmod: Option<String>,
    changefreq: Option<String>,
    priority: Option<f64>,
    images: Vec<String>,
    hreflang: Vec<(String, String)>,
}

impl EntryToWrite {
    fn into_entry(self) -> PyResult<Entry> {
        let mut entry = Entry::new(self.url);
        if let Some(text) = self.lastmod {
            let date =
                Date::parse(&text).ok_or_else(|| value_error(format!("{text:?} is not a date")))?;
            entry.lastmod = Some(date);
        }
        if let Some(text) = self.changefreq {
            let frequency = ChangeFrequency::parse(&text)
                .ok_or_else(|| value_error(format!("{text:?} is not a changefreq")))?;
            entry.changefreq = Some(frequency);
        }
        entry.priority = self.priority;
        entry.images = self.images;
        for (hreflang, href) in self.hreflang {
            entry.alternates.push(Alternate { hreflang, href });
        }
        Ok(entry)
    }
}

/// `entries` gives a URL or a `SitemapEntry` for each page.
#[pyfunction]
pub fn write_sitemaps(
    py: Python<'_>,
    entries: &Object<'_>,
    out: PathBuf,
    base: &str,
    gzip: bool,
) -> PyResult<Vec<PathBuf>> {
    let mut sitemaps = SitemapSet::with_gzip(&out, &convert::url(base)?, gzip);
    for given in entries.try_iter()? {
        let given = given?;
        let entry = if given.is_instance_of::<PyString>() {
            Entry::new(given.extract::<String>()?)
        } else {
            convert::fields::<EntryToWrite>(&given)?.into_entry()?
        };
        sitemaps.add(&entry).map_err(sitemap_error)?;
    }
    let written = py.detach(|| sitemaps.commit()).map_err(sitemap_error)?;
    Ok(written.files)
}

fn sitemap_error(error: SitemapError) -> PyErr {
    match error {
        SitemapError::Refused(refused) => value_error(describe_error(&refused)),
        SitemapError::Io(error) => error.into(),
        other => convert::os_error(other),
    }
}
