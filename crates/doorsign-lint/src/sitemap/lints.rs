//! The manual of the sitemap lints. Most of their checks are the reader's own.

use doorsign::sitemap::FaultKind;

use crate::Lint;
use crate::Severity::{Error, Note, Warning};

static OF_FAULTS: &[(FaultKind, Lint)] = &[
    (
        FaultKind::NotASitemap,
        Lint::new(
            "not-a-sitemap",
            Error,
            "The file is an HTML page or something else that is no URL set, index, feed or list of URLs.",
            "serve the sitemap itself at this address",
        ),
    ),
    (
        FaultKind::TooLarge,
        Lint::new(
            "sitemap-too-large",
            Error,
            "A sitemap may have 50 MiB after decompression.",
            "split it, and list the parts in an index",
        ),
    ),
    (
        FaultKind::TooManyEntries,
        Lint::new(
            "sitemap-too-many-entries",
            Error,
            "A sitemap or an index may have 50,000 entries.",
            "split it, and list the parts in an index",
        ),
    ),
    (
        FaultKind::Unreadable,
        Lint::new(
            "sitemap-unreadable",
            Error,
            "The gzip data is damaged or cut short, or the XML is broken beyond recovery.",
            "write the file again",
        ),
    ),
    (
        FaultKind::CompressedTwice,
        Lint::new(
            "sitemap-compressed-twice",
            Warning,
            "The file is gzipped more than once. Search engines unpack one layer.",
            "compress it once",
        ),
    ),
    (
        FaultKind::Encoding,
        Lint::new(
            "sitemap-encoding",
            Warning,
            "The protocol requires UTF-8, and the XML declaration must not name another encoding.",
            "save the file as UTF-8, and declare it as that",
        ),
    ),
    (
        FaultKind::LeadingText,
        Lint::new(
            "sitemap-leading-text",
            Warning,
            "White space or other text stands before the XML declaration, or a byte order mark before a text\n\
sitemap's first URL. Strict parsers refuse the file.",
            "remove what comes first",
        ),
    ),
    (
        FaultKind::IllFormed,
        Lint::new(
            "sitemap-ill-formed",
            Error,
            "The XML is broken or cut short. Most readers stop at this point.",
            "close every element, and escape < as &lt;",
        ),
    ),
    (
        FaultKind::Doctype,
        Lint::new(
            "sitemap-doctype",
            Warning,
            "The file has a DTD. Readers ignore it, and never expand its entities.",
            "remove the DOCTYPE",
        ),
    ),
    (
        FaultKind::Namespace,
        Lint::new(
            "sitemap-namespace",
            Warning,
            "The namespace of the protocol or of an extension is missing or misspelt. It is a name, so `https` or\n\
a trailing slash makes it another.",
            "declare the namespace exactly as given",
        ),
    ),
    (
        FaultKind::Escaping,
        Lint::new(
            "sitemap-escaping",
            Error,
            "A bare `&` or an HTML entity breaks the XML, and `&amp;amp;` gives a wrong URL.",
            "escape each & once, as &amp;",
        ),
    ),
    (
        FaultKind::Empty,
        Lint::new(
            "sitemap-empty",
            Warning,
            "The sitemap has no entries.",
            "list the pages, or stop naming the file",
        ),
    ),
    (
        FaultKind::MissingLoc,
        Lint::new(
            "sitemap-missing-loc",
            Error,
            "An entry has no `loc`, or a feed's item no `link`.",
            "put the URL in a loc element",
        ),
    ),
    (
        FaultKind::BadUrl,
        Lint::new(
            "sitemap-bad-url",
            Error,
            "A URL is not http or https, holds raw white space, or has more than 2,048 characters.",
            "give a whole, percent-encoded URL",
        ),
    ),
    (
        FaultKind::RelativeUrl,
        Lint::new(
            "sitemap-relative-url",
            Error,
            "URLs in a sitemap must be absolute.",
            "start the URL with its scheme and host",
        ),
    ),
    (
        FaultKind::PaddedUrl,
        Lint::new(
            "sitemap-padded-url",
            Note,
            "White space surrounds a URL. Most readers trim it, and some take the URL as relative.",
            "remove the white space",
        ),
    ),
    (
        FaultKind::BadDate,
        Lint::new(
            "sitemap-bad-date",
            Warning,
            "A date is invalid, or not in the W3C's form.",
            "write it as 2027-01-31 or 2027-01-31T08:30:00+01:00",
        ),
    ),
    (
        FaultKind::BadValue,
        Lint::new(
            "sitemap-bad-value",
            Warning,
            "A changefreq is not one of the protocol's words, or a priority is not from 0.0 to 1.0.",
            "correct the value, or leave the element out",
        ),
    ),
    (
        FaultKind::BadElement,
        Lint::new(
            "sitemap-bad-element",
            Warning,
            "An element is repeated, unknown, or out of the order that the schema fixes.",
            "give loc, lastmod, changefreq and priority in that order, each at most once",
        ),
    ),
    (
        FaultKind::BadExtension,
        Lint::new(
            "sitemap-bad-extension",
            Error,
            "An image, video, news or hreflang element lacks a required field, or has a value outside its limits.",
            "add or correct the field",
        ),
    ),
];

pub(super) static DUPLICATE: Lint = Lint::new(
    "sitemap-duplicate",
    Warning,
    "A URL is listed twice in one file.",
    "list it once",
);
pub(super) static OUT_OF_SCOPE: Lint = Lint::new(
    "sitemap-out-of-scope",
    Warning,
    "A sitemap may list only URLs of its own scheme, host and port, in its own folder or below. If\n\
robots.txt names it, it may list that whole site. With no address given, entries are held to the\n\
first entry's origin.",
    "move the entry to that site's own sitemap",
);
pub(super) static DISALLOWED: Lint = Lint::new(
    "sitemap-entry-disallowed",
    Warning,
    "robots.txt forbids Googlebot a URL that the sitemap lists. A listing gives no leave to fetch.",
    "remove the entry or the rule",
);
pub(super) static FUTURE_DATE: Lint = Lint::new(
    "sitemap-future-date",
    Warning,
    "A lastmod lies in the future. Google uses lastmod only from sites where it proves accurate.",
    "give the date of the last real change",
);
pub(super) static SAME_DATE: Lint = Lint::new(
    "sitemap-same-date",
    Note,
    "Ten or more entries all have one lastmod, which is then the time when the file was written.",
    "give each page's own date, or none",
);
pub(super) static STALE_NEWS: Lint = Lint::new(
    "sitemap-stale-news",
    Warning,
    "A news sitemap is for articles of the last two days.",
    "remove the news element from older entries",
);
pub(super) static ONE_WAY: Lint = Lint::new(
    "sitemap-hreflang-one-way",
    Warning,
    "Google ignores an hreflang link unless the other page links back.",
    "list every version in every version's entry",
);
pub(super) static NESTED_INDEX: Lint = Lint::new(
    "sitemap-nested-index",
    Error,
    "An index may list sitemaps, but not other indexes.",
    "list the sitemaps in the outer index, or name both indexes in robots.txt",
);
pub(super) static UNREACHABLE: Lint = Lint::new(
    "sitemap-unreachable",
    Error,
    "A sitemap that an index or robots.txt lists cannot be fetched, or is itself disallowed.",
    "serve the file, or remove the entry",
);

pub(super) fn of_fault(kind: FaultKind) -> &'static Lint {
    OF_FAULTS
        .iter()
        .find(|(own, _)| *own == kind)
        .map_or(&UNREACHABLE, |(_, lint)| lint)
}

pub(crate) fn all() -> impl Iterator<Item = &'static Lint> {
    OF_FAULTS.iter().map(|(_, lint)| lint).chain([
        &DUPLICATE,
        &OUT_OF_SCOPE,
        &DISALLOWED,
        &FUTURE_DATE,
        &SAME_DATE,
        &STALE_NEWS,
        &ONE_WAY,
        &NESTED_INDEX,
        &UNREACHABLE,
    ])
}
