//! Streams a sitemap of any format.
//!
//! The [`Window`] decompresses and decodes the input a step at a time. Its first text decides between
//! the [`XmlParser`] and the [`LineParser`]. The parser consumes what is complete in each window, and
//! queues entries and faults in the [`Output`], from which the [`Reader`] hands them out.

mod lines;
mod output;
mod position;
mod urls;
mod values;
mod window;
mod xml;

use std::fmt;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use lines::LineParser;
use output::Output;
use url::Url;
use window::{Window, declared_encoding};
use xml::XmlParser;

use super::fault::quoted;
use super::{Entry, Fault, FaultKind, Position};

/// What a [`Reader`] finds.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A page.
    Url(Entry),
    /// A sitemap that an index lists.
    Sitemap(Entry),
    /// Something wrong. A fault within an entry comes before the entry.
    Fault(Fault),
}

/// The kinds of sitemap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `<urlset>`.
    UrlSet,
    /// `<sitemapindex>`.
    Index,
    /// RSS 1.0 or 2.0.
    Rss,
    /// Atom.
    Atom,
    /// One URL a line.
    Text,
    /// ALIWEB's site.idx.
    Aliweb,
}

enum State {
    NotStarted,
    Xml(Box<XmlParser>),
    Lines(LineParser),
    Finished,
}

/// Streams a sitemap in memory that does not grow with the file. It never fails and never expands a DTD's entities.
pub struct Reader<'a> {
    window: Window<'a>,
    /// How many bytes of the window's text the parser has consumed.
    consumed: usize,
    state: State,
    output: Output,
}

impl<'a> Reader<'a> {
    /// `url` is the sitemap's own address, against which relative entries are resolved.
    pub fn new(input: impl Read + Send + 'a, url: Option<Url>) -> Self {
        Self {
            window: Window::new(Box::new(input)),
            consumed: 0,
            state: State::NotStarted,
            output: Output::new(url),
        }
    }

    /// The format, once enough has been read to tell.
    pub fn format(&self) -> Option<Format> {
        self.output.format
    }

    fn read_next_window(&mut self) {
        self.window.advance(self.consumed);
        if let State::NotStarted = self.state {
            self.check_compression_and_encoding();
            self.state = self.choose_parser();
        }
        self.consumed = match &mut self.state {
            State::Xml(parser) => parser.read(&mut self.window, &mut self.output),
            State::Lines(parser) => parser.read(&mut self.window, &mut self.output),
            State::NotStarted | State::Finished => 0,
        };
        if self.window.is_last || self.output.is_stopped || self.is_finished() {
            let end = self.window.position_of(self.window.text.len());
            self.output.finish(self.window.error.take(), end);
            self.state = State::Finished;
        }
    }

    fn is_finished(&self) -> bool {
        matches!(self.state, State::Finished)
    }

    fn check_compression_and_encoding(&mut self) {
        if self.window.gzip_layers > 1 {
            let message = "the file is compressed more than once";
            self.output
                .add_fault(FaultKind::CompressedTwice, Position::START, message);
        }
        if let Some(message) = encoding_problem(&self.window) {
            self.output
                .add_fault(FaultKind::Encoding, Position::START, message);
        }
    }

    /// Looks at the first window. The state is `Finished` if the file is in no known format.
    fn choose_parser(&mut self) -> State {
        let start = self.window.text.trim_start();
        if looks_like_xml(start) {
            return State::Xml(Box::default());
        }
        if start.contains('\0') {
            let message = "this is not a sitemap, nor any kind of text";
            self.output
                .add_fault(FaultKind::NotASitemap, Position::START, message);
            return State::Finished;
        }
        if self.window.has_byte_order_mark {
            let message = "there is a byte order mark before the first URL";
            self.output
                .add_fault(FaultKind::LeadingText, Position::START, message);
        }
        self.output.format = lines::detect_format(start);
        match self.output.format {
            Some(_) => State::Lines(LineParser::default()),
            None => State::Finished,
        }
    }
}

fn encoding_problem(first_window: &Window) -> Option<String> {
    if first_window.encoding != UTF_8 {
        return Some(format!(
            "the file is {}, not UTF-8",
            first_window.encoding.name()
        ));
    }
    let label = declared_encoding(first_window.text.as_bytes())?;
    if Encoding::for_label(label) == Some(UTF_8) {
        return None;
    }
    let label = quoted(&String::from_utf8_lossy(label));
    Some(format!(
        "the file is UTF-8 but declares {label}, so strict parsers refuse or misread it"
    ))
}

/// The XML need not come first, because servers sometimes print a warning before it.
fn looks_like_xml(start: &str) -> bool {
    start.starts_with('<')
        || start.contains("<?xml")
        || start.contains("<urlset")
        || start.contains("<sitemapindex")
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        while self.output.items.is_empty() && !self.is_finished() {
            self.read_next_window();
        }
        self.output.items.pop_front()
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.format())
            .finish_non_exhaustive()
    }
}
