//! Turns entries into sitemap files, split at the protocol's limits.

use std::fmt::{Display, Write as _};
use std::io::Write as _;

use quick_xml::escape::escape;
use url::Url;

use super::namespaces::{EXTENSIONS, SITEMAP};
use super::{Entry, MAX_BYTES, MAX_ENTRIES, MAX_URL_CHARACTERS, Video};
use crate::date::Date;

/// More than the start and end of a file take.
const FRAME_BYTES: usize = 512;

/// A finished file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its name within the folder that the writer was given.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Writes `sitemap.xml` or, past 50,000 URLs or 50 MiB, `sitemap-1.xml` and so on with `sitemap.xml` as their index.
///
/// ```
/// use doorsign::sitemap::{Entry, Writer};
/// let mut writer = Writer::new(&"https://example.com/".parse().unwrap(), false);
/// assert_eq!(writer.add(&Entry::new("/é?a&b")), Ok(None));
/// let [file] = &writer.finish()[..] else { panic!() };
/// assert!(String::from_utf8_lossy(&file.bytes).contains("<loc>https://example.com/%C3%A9?a&amp;b</loc>"));
/// ```
#[derive(Debug)]
pub struct Writer {
    folder: Url,
    gzip: bool,
    body: Xml,
    entries: usize,
    newest: Option<Date>,
    index: Xml,
    parts: usize,
}

#[derive(Debug, Default)]
struct Xml(String);

impl Xml {
    fn raw(&mut self, markup: &str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    /// XML has no way to write most control characters.
    fn text(&mut self, text: &str) -> &mut Self {
        let is_unwritable =
            |c: char| c < ' ' && !matches!(c, '\t' | '\n') || matches!(c, '\u{FFFE}' | '\u{FFFF}');
        text.split(is_unwritable)
            .fold(self, |xml, piece| xml.raw(&escape(piece)))
    }

    fn element(&mut self, name: &str, text: Option<&str>) -> &mut Self {
        text.into_iter().fold(self, |xml, text| {
            xml.raw("<")
                .raw(name)
                .raw(">")
                .text(text)
                .raw("</")
                .raw(name)
                .raw(">")
        })
    }

    fn value(&mut self, name: &str, value: Option<impl Display>) -> &mut Self {
        self.element(name, value.map(|value| value.to_string()).as_deref())
    }
}

impl Writer {
    /// `folder` is the address under which the files will be served. With `gzip`, their names end in `.gz`.
    pub fn new(folder: &Url, gzip: bool) -> Self {
        let mut folder = folder.clone();
        folder.set_path(&format!("{}/", folder.path().trim_end_matches('/')));
        Self {
            folder,
            gzip,
            body: Xml::default(),
            entries: 0,
            newest: None,
            index: Xml::default(),
            parts: 0,
        }
    }

    /// An entry's URL as it will be written: absolute, percent-encoded, and without its fragment.
    pub fn address(&self, loc: &str) -> Result<Url, String> {
        let is_relative = loc.starts_with('/') && !loc.contains(char::is_control);
        let url = Url::options()
            .base_url(is_relative.then_some(&self.folder))
            .parse(loc)
            .ok();
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or("not an http or https URL, or a path")?;
        url.set_fragment(None);
        if url.as_str().len() >= MAX_URL_CHARACTERS {
            return Err("longer than the protocol's 2,048 characters".to_owned());
        }
        Ok(url)
    }

    /// Adds an entry. Gives the file that was full, if this entry starts another. A refused entry changes nothing.
    pub fn add(&mut self, entry: &Entry) -> Result<Option<File>, String> {
        if entry
            .priority
            .is_some_and(|priority| !(0.0..=1.0).contains(&priority))
        {
            return Err("the priority is not from 0.0 to 1.0".to_owned());
        }
        let xml = entry_xml(&self.address(&entry.loc)?, entry);
        if xml.0.len() + FRAME_BYTES > MAX_BYTES {
            return Err("the entry alone is longer than the limit of 50 MiB".to_owned());
        }
        let is_full = self.entries == MAX_ENTRIES
            || self.body.0.len() + xml.0.len() + FRAME_BYTES > MAX_BYTES;
        let full = is_full.then(|| self.next_part());
        self.body.raw(&xml.0);
        self.entries += 1;
        if entry.lastmod.as_ref().map(Date::timestamp) > self.newest.as_ref().map(Date::timestamp) {
            self.newest.clone_from(&entry.lastmod);
        }
        Ok(full)
    }

    /// The remaining files. The last is the one to name in robots.txt.
    pub fn finish(mut self) -> Vec<File> {
        if self.parts == 0 {
            return vec![self.file("sitemap", "urlset", &self.body)];
        }
        vec![
            self.next_part(),
            self.file("sitemap", "sitemapindex", &self.index),
        ]
    }

    /// The address of one of the files.
    pub fn url_of(&self, name: &str) -> String {
        format!("{}{name}", &self.folder[..url::Position::AfterPath])
    }

    fn next_part(&mut self) -> File {
        self.parts += 1;
        let file = self.file(&format!("sitemap-{}", self.parts), "urlset", &self.body);
        let (url, newest) = (self.url_of(&file.name), self.newest.take());
        self.index
            .raw("<sitemap>")
            .element("loc", Some(&url))
            .element("lastmod", newest.as_ref().map(Date::as_str))
            .raw("</sitemap>\n");
        (self.body, self.entries) = Default::default();
        file
    }

    fn file(&self, stem: &str, root: &str, body: &Xml) -> File {
        let mut text =
            format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} xmlns=\"{SITEMAP}\"");
        for (prefix, address) in EXTENSIONS
            .iter()
            .filter(|(prefix, _)| body.0.contains(&format!("<{prefix}:")))
        {
            let _ = write!(text, " xmlns:{prefix}=\"{address}\"");
        }
        let _ = write!(text, ">\n{}</{root}>\n", body.0);
        if !self.gzip {
            return File {
                name: format!("{stem}.xml"),
                bytes: text.into_bytes(),
            };
        }
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        let bytes = encoder
            .write_all(text.as_bytes())
            .and_then(|()| encoder.finish())
            .expect("writing to memory cannot fail");
        File {
            name: format!("{stem}.xml.gz"),
            bytes,
        }
    }
}

fn entry_xml(url: &Url, entry: &Entry) -> Xml {
    let mut xml = Xml(String::with_capacity(256));
    xml.raw("<url>")
        .element("loc", Some(url.as_str()))
        .element("lastmod", entry.lastmod.as_ref().map(Date::as_str));
    xml.element(
        "changefreq",
        entry.changefreq.map(|frequency| frequency.name()),
    )
    .value("priority", entry.priority);
    for alternate in &entry.alternates {
        xml.raw("<xhtml:link rel=\"alternate\" hreflang=\"")
            .text(&alternate.hreflang)
            .raw("\" href=\"")
            .text(&alternate.href)
            .raw("\"/>");
    }
    for image in &entry.images {
        xml.raw("<image:image>")
            .element("image:loc", Some(image))
            .raw("</image:image>");
    }
    entry
        .videos
        .iter()
        .for_each(|video| video_xml(video, &mut xml));
    if let Some(news) = &entry.news {
        xml.raw("<news:news><news:publication>")
            .element("news:name", news.name.as_deref());
        xml.element("news:language", news.language.as_deref())
            .raw("</news:publication>");
        xml.element(
            "news:publication_date",
            news.publication_date.as_ref().map(Date::as_str),
        );
        xml.element("news:title", news.title.as_deref())
            .raw("</news:news>");
    }
    xml.raw("</url>\n");
    xml
}

fn video_xml(video: &Video, xml: &mut Xml) {
    let word = |flag: Option<bool>| flag.map(|yes| if yes { "yes" } else { "no" });
    xml.raw("<video:video>")
        .element("video:thumbnail_loc", video.thumbnail_loc.as_deref());
    xml.element("video:title", video.title.as_deref())
        .element("video:description", video.description.as_deref());
    xml.element("video:content_loc", video.content_loc.as_deref())
        .element("video:player_loc", video.player_loc.as_deref());
    xml.value("video:duration", video.duration).element(
        "video:expiration_date",
        video.expiration_date.as_ref().map(Date::as_str),
    );
    xml.value("video:rating", video.rating)
        .value("video:view_count", video.view_count);
    xml.element(
        "video:publication_date",
        video.publication_date.as_ref().map(Date::as_str),
    );
    video
        .tags
        .iter()
        .fold(&mut *xml, |xml, tag| xml.element("video:tag", Some(tag)));
    xml.element("video:family_friendly", word(video.family_friendly));
    for (name, list) in [
        ("restriction", &video.restriction),
        ("platform", &video.platform),
    ] {
        if let Some((relationship, values)) = list {
            xml.raw("<video:")
                .raw(name)
                .raw(" relationship=\"")
                .text(relationship)
                .raw("\">")
                .text(values)
                .raw("</video:")
                .raw(name)
                .raw(">");
        }
    }
    xml.element(
        "video:requires_subscription",
        word(video.requires_subscription),
    )
    .element("video:uploader", video.uploader.as_deref());
    xml.element("video:live", word(video.live))
        .raw("</video:video>");
}
