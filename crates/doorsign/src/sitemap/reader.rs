//! Tells the formats apart and hands out what their parsers find.

use std::io::Read;

use url::Url;

use super::fault::quoted;
use super::fields::Output;
use super::lines::Lines;
use super::window::{Window, declared_label};
use super::xml::Xml;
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

enum Parser {
    Unopened,
    Xml(Box<Xml>),
    Lines(Lines),
    Finished,
}

/// Streams a sitemap in memory that does not grow with the file. It never fails and never expands a DTD's entities.
pub struct Reader<'a> {
    window: Window<'a>,
    used: usize,
    parser: Parser,
    output: Output,
}

impl<'a> Reader<'a> {
    /// `url` is the sitemap's own address, against which relative entries are resolved.
    pub fn new(input: impl Read + Send + 'a, url: Option<Url>) -> Self {
        Self {
            window: Window::new(Box::new(input)),
            used: 0,
            parser: Parser::Unopened,
            output: Output::new(url),
        }
    }

    /// The format, once enough has been read to tell.
    pub fn format(&self) -> Option<Format> {
        self.output.format
    }

    fn open(&mut self) -> Parser {
        let (window, start) = (&self.window, Position { line: 1, column: 1 });
        if window.gzip_layers > 1 {
            self.output.fault(
                FaultKind::CompressedTwice,
                start,
                "the file is compressed more than once",
            );
        }
        if window.encoding != encoding_rs::UTF_8 {
            self.output.fault(
                FaultKind::Encoding,
                start,
                format!("the file is {}, not UTF-8", window.encoding.name()),
            );
        } else if let Some(label) = declared_label(window.text.as_bytes())
            && encoding_rs::Encoding::for_label(label) != Some(encoding_rs::UTF_8)
        {
            let label = quoted(&String::from_utf8_lossy(label));
            let message = format!(
                "the file is UTF-8 but declares {label}, so strict parsers refuse or misread it"
            );
            self.output.fault(FaultKind::Encoding, start, message);
        }
        let text = window.text.trim_start();
        if text.starts_with('<')
            || ["<?xml", "<urlset", "<sitemapindex"]
                .iter()
                .any(|mark| text.contains(mark))
        {
            return Parser::Xml(Box::default());
        }
        if text.contains('\0') {
            self.output.fault(
                FaultKind::NotASitemap,
                start,
                "this is not a sitemap, nor any kind of text",
            );
            return Parser::Finished;
        }
        if window.has_mark {
            self.output.fault(
                FaultKind::LeadingText,
                start,
                "a byte order mark stands before the first URL",
            );
        }
        Parser::Lines(Lines::new(text, &mut self.output))
    }

    fn read_window(&mut self) {
        self.window.advance(self.used);
        if let Parser::Unopened = self.parser {
            self.parser = self.open();
        }
        self.used = match &mut self.parser {
            Parser::Xml(xml) => xml.read(&mut self.window, &mut self.output),
            Parser::Lines(lines) => lines.read(&mut self.window, &mut self.output),
            Parser::Unopened | Parser::Finished => 0,
        };
        if self.window.ended || self.output.stopped {
            let end = self
                .window
                .counter
                .position_of(&self.window.text, self.window.text.len());
            self.output.finish(self.window.failure.take(), end);
            self.parser = Parser::Finished;
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        while self.output.items.is_empty() && !matches!(self.parser, Parser::Finished) {
            self.read_window();
        }
        self.output.items.pop_front()
    }
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.format())
            .finish_non_exhaustive()
    }
}
