//! The XML of entries and files.

use std::fmt::Display;

use quick_xml::escape::escape;
use url::Url;

use crate::date::Date;
use crate::sitemap::vocabulary::{Extension, SITEMAP_NAMESPACE};
use crate::sitemap::{Alternate, Entry, News, Restriction, Video};

/// A piece of XML that is being written.
#[derive(Debug, Default)]
pub(super) struct Markup {
    xml: String,
}

impl Markup {
    /// The `url` element of an entry. `url` takes the place of the entry's own `loc`.
    pub fn of_entry(url: &Url, entry: &Entry) -> Self {
        let mut markup = Self {
            xml: String::with_capacity(256),
        };
        markup.start_tag("url");
        markup.element("loc", url.as_str());
        markup.optional_date("lastmod", &entry.lastmod);
        if let Some(frequency) = entry.changefreq {
            markup.element("changefreq", frequency.name());
        }
        markup.optional_number("priority", entry.priority);
        for alternate in &entry.alternates {
            markup.alternate(alternate);
        }
        for image in &entry.images {
            markup.image(image);
        }
        for video in &entry.videos {
            markup.video(video);
        }
        if let Some(news) = &entry.news {
            markup.news(news);
        }
        markup.end_tag("url");
        markup.xml.push('\n');
        markup
    }

    /// Appends the `sitemap` element with which an index lists a file.
    pub fn add_index_entry(&mut self, url: &str, lastmod: &Option<Date>) {
        self.start_tag("sitemap");
        self.element("loc", url);
        self.optional_date("lastmod", lastmod);
        self.end_tag("sitemap");
        self.xml.push('\n');
    }

    pub fn append(&mut self, other: &Self) {
        self.xml.push_str(&other.xml);
    }

    /// The length in bytes.
    pub fn len(&self) -> usize {
        self.xml.len()
    }

    /// A whole file with this markup inside a `root` element, which declares the extensions in use.
    pub fn to_document(&self, root: &str) -> String {
        let mut document = Self::default();
        document
            .xml
            .push_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<");
        document.xml.push_str(root);
        document.attribute("xmlns", SITEMAP_NAMESPACE);
        for extension in Extension::ALL {
            let prefix = extension.usual_prefix();
            if self.xml.contains(&format!("<{prefix}:")) {
                document.attribute(&format!("xmlns:{prefix}"), extension.namespace());
            }
        }
        document.xml.push_str(">\n");
        document.append(self);
        document.end_tag(root);
        document.xml.push('\n');
        document.xml
    }

    fn alternate(&mut self, alternate: &Alternate) {
        self.xml.push_str("<xhtml:link rel=\"alternate\"");
        self.attribute("hreflang", &alternate.hreflang);
        self.attribute("href", &alternate.href);
        self.xml.push_str("/>");
    }

    fn image(&mut self, url: &str) {
        self.start_tag("image:image");
        self.element("image:loc", url);
        self.end_tag("image:image");
    }

    /// The extension's schema requires the fields in this order.
    fn video(&mut self, video: &Video) {
        self.start_tag("video:video");
        self.optional_text("video:thumbnail_loc", &video.thumbnail_loc);
        self.optional_text("video:title", &video.title);
        self.optional_text("video:description", &video.description);
        self.optional_text("video:content_loc", &video.content_loc);
        self.optional_text("video:player_loc", &video.player_loc);
        self.optional_number("video:duration", video.duration);
        self.optional_date("video:expiration_date", &video.expiration_date);
        self.optional_number("video:rating", video.rating);
        self.optional_number("video:view_count", video.view_count);
        self.optional_date("video:publication_date", &video.publication_date);
        for tag in &video.tags {
            self.element("video:tag", tag);
        }
        self.optional_yes_or_no("video:family_friendly", video.family_friendly);
        self.optional_restriction("video:restriction", &video.restriction);
        self.optional_restriction("video:platform", &video.platform);
        self.optional_yes_or_no("video:requires_subscription", video.requires_subscription);
        self.optional_text("video:uploader", &video.uploader);
        self.optional_yes_or_no("video:live", video.live);
        self.end_tag("video:video");
    }

    fn news(&mut self, news: &News) {
        self.start_tag("news:news");
        self.start_tag("news:publication");
        self.optional_text("news:name", &news.name);
        self.optional_text("news:language", &news.language);
        self.end_tag("news:publication");
        self.optional_date("news:publication_date", &news.publication_date);
        self.optional_text("news:title", &news.title);
        self.end_tag("news:news");
    }

    fn optional_text(&mut self, name: &str, text: &Option<String>) {
        if let Some(text) = text {
            self.element(name, text);
        }
    }

    fn optional_date(&mut self, name: &str, date: &Option<Date>) {
        if let Some(date) = date {
            self.unescaped_element(name, date.as_str());
        }
    }

    fn optional_number(&mut self, name: &str, number: Option<impl Display>) {
        if let Some(number) = number {
            self.unescaped_element(name, &number.to_string());
        }
    }

    fn optional_yes_or_no(&mut self, name: &str, value: Option<bool>) {
        match value {
            Some(true) => self.element(name, "yes"),
            Some(false) => self.element(name, "no"),
            None => {}
        }
    }

    fn optional_restriction(&mut self, name: &str, restriction: &Option<Restriction>) {
        let Some(restriction) = restriction else {
            return;
        };
        self.xml.push('<');
        self.xml.push_str(name);
        self.attribute("relationship", restriction.relationship.name());
        self.xml.push('>');
        self.escaped_text(&restriction.values);
        self.end_tag(name);
    }

    fn element(&mut self, name: &str, text: &str) {
        self.start_tag(name);
        self.escaped_text(text);
        self.end_tag(name);
    }

    /// Dates and numbers have nothing to escape, and searching them would only take time.
    fn unescaped_element(&mut self, name: &str, text: &str) {
        self.start_tag(name);
        self.xml.push_str(text);
        self.end_tag(name);
    }

    fn start_tag(&mut self, name: &str) {
        self.xml.push('<');
        self.xml.push_str(name);
        self.xml.push('>');
    }

    fn end_tag(&mut self, name: &str) {
        self.xml.push_str("</");
        self.xml.push_str(name);
        self.xml.push('>');
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.xml.push(' ');
        self.xml.push_str(name);
        self.xml.push_str("=\"");
        self.escaped_text(value);
        self.xml.push('"');
    }

    fn escaped_text(&mut self, text: &str) {
        for piece in text.split(is_unwritable) {
            self.xml.push_str(&escape(piece));
        }
    }
}

/// XML has no way to write most control characters, even escaped, so they are left out.
fn is_unwritable(character: char) -> bool {
    match character {
        '\t' | '\n' => false,
        '\u{FFFE}' | '\u{FFFF}' => true,
        _ => character < ' ',
    }
}
