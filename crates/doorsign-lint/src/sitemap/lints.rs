//! The codes, explanations and remedies of the sitemap lints.

use doorsign::sitemap::FaultKind;

use crate::Lint;
use crate::Severity::{Error, Note, Warning};

// The reader finds these faults itself.

static NOT_A_SITEMAP: Lint = Lint::new(
    "not-a-sitemap",
    Error,
    "The file is an HTML page or something else that is not a URL set, index, feed or list of URLs.",
    "serve the sitemap itself at this address",
);

static TOO_LARGE: Lint = Lint::new(
    "sitemap-too-large",
    Error,
    "The sitemap is larger than the protocol's limit of 50 MiB after decompression.",
    "split it, and list the parts in an index",
);

static TOO_MANY_ENTRIES: Lint = Lint::new(
    "sitemap-too-many-entries",
    Error,
    "The sitemap or index has more than the protocol's limit of 50,000 entries.",
    "split it, and list the parts in an index",
);

static UNREADABLE: Lint = Lint::new(
    "sitemap-unreadable",
    Error,
    "The gzip data is damaged or cut short, or the XML is broken beyond recovery.",
    "write the file again",
);

static COMPRESSED_TWICE: Lint = Lint::new(
    "sitemap-compressed-twice",
    Warning,
    "The file is gzipped more than once. Search engines unpack one layer.",
    "compress it once",
);

static ENCODING: Lint = Lint::new(
    "sitemap-encoding",
    Warning,
    "The file is not in UTF-8, which the protocol requires, or its XML declaration names another encoding.",
    "save the file as UTF-8, and declare that encoding",
);

static LEADING_TEXT: Lint = Lint::new(
    "sitemap-leading-text",
    Warning,
    "White space or other text comes before the XML declaration, or a byte order mark before a text\n\
sitemap's first URL. Strict parsers refuse the file.",
    "remove the text or the byte order mark",
);

static ILL_FORMED: Lint = Lint::new(
    "sitemap-ill-formed",
    Error,
    "The XML is broken or cut short. Most readers stop at this point.",
    "close every element, and escape < as &lt;",
);

static DOCTYPE: Lint = Lint::new(
    "sitemap-doctype",
    Warning,
    "The file has a DTD. Readers ignore it, and never expand its entities.",
    "remove the DOCTYPE",
);

static NAMESPACE: Lint = Lint::new(
    "sitemap-namespace",
    Warning,
    "The namespace of the protocol or of an extension is missing or misspelt. It is a name, so `https` or\n\
a trailing slash makes it a different one.",
    "declare the namespace exactly as given",
);

static ESCAPING: Lint = Lint::new(
    "sitemap-escaping",
    Error,
    "A bare `&` or an HTML entity breaks the XML, and `&amp;amp;` gives a wrong URL.",
    "escape each & once, as &amp;",
);

static EMPTY: Lint = Lint::new(
    "sitemap-empty",
    Warning,
    "The sitemap has no entries.",
    "list the pages, or remove the references to the file",
);

static MISSING_LOC: Lint = Lint::new(
    "sitemap-missing-loc",
    Error,
    "An entry has no `loc`, or a feed's item no `link`.",
    "put the URL in a loc element",
);

static BAD_URL: Lint = Lint::new(
    "sitemap-bad-url",
    Error,
    "A URL is not http or https, contains raw white space, or has more than 2,048 characters.",
    "give a complete, percent-encoded URL",
);

static RELATIVE_URL: Lint = Lint::new(
    "sitemap-relative-url",
    Error,
    "A URL is relative, but the protocol requires absolute URLs.",
    "start the URL with its scheme and host",
);

static PADDED_URL: Lint = Lint::new(
    "sitemap-padded-url",
    Note,
    "White space surrounds a URL. Most readers trim it, and some take the URL as relative.",
    "remove the white space",
);

static BAD_DATE: Lint = Lint::new(
    "sitemap-bad-date",
    Warning,
    "A date is invalid, or not in the W3C's form.",
    "write it as 2027-01-31 or 2027-01-31T08:30:00+01:00",
);

static BAD_VALUE: Lint = Lint::new(
    "sitemap-bad-value",
    Warning,
    "A changefreq is not one of the protocol's words, or a priority is not from 0.0 to 1.0.",
    "correct the value, or leave the element out",
);

static BAD_ELEMENT: Lint = Lint::new(
    "sitemap-bad-element",
    Warning,
    "An element is repeated, unknown, or out of the order that the schema fixes.",
    "give loc, lastmod, changefreq and priority in that order, each at most once",
);

static BAD_EXTENSION: Lint = Lint::new(
    "sitemap-bad-extension",
    Error,
    "An image, video, news or hreflang element lacks a required field, or has a value outside its limits.",
    "add or correct the field",
);

// These need the whole file, or facts about its site.

pub(super) static DUPLICATE: Lint = Lint::new(
    "sitemap-duplicate",
    Warning,
    "A URL is listed twice in one file.",
    "list it once",
);

pub(super) static OUT_OF_SCOPE: Lint = Lint::new(
    "sitemap-out-of-scope",
    Warning,
    "An entry is outside the sitemap's scope: its own scheme, host and port, in its own folder or below.\n\
If robots.txt names the sitemap, the scope is that whole site. If the sitemap's address is not given,\n\
the scope is the first entry's origin.",
    "move the entry to that site's own sitemap",
);

pub(super) static DISALLOWED: Lint = Lint::new(
    "sitemap-entry-disallowed",
    Warning,
    "robots.txt forbids Googlebot to fetch a URL that the sitemap lists. A sitemap does not override\n\
robots.txt.",
    "remove the entry or the rule",
);

pub(super) static FUTURE_DATE: Lint = Lint::new(
    "sitemap-future-date",
    Warning,
    "A lastmod is in the future. Google uses lastmod only from sites where it proves accurate.",
    "give the date of the last real change",
);

pub(super) static SAME_DATE: Lint = Lint::new(
    "sitemap-same-date",
    Note,
    "Ten or more entries all have the same lastmod, which is probably just the time when the file was\n\
written.",
    "give each page's own date, or none",
);

pub(super) static STALE_NEWS: Lint = Lint::new(
    "sitemap-stale-news",
    Warning,
    "A news article is older than two days, which is the limit for a news sitemap.",
    "remove the news element from older entries",
);

pub(super) static ONE_WAY: Lint = Lint::new(
    "sitemap-hreflang-one-way",
    Warning,
    "An hreflang link leads to a page that does not link back, so Google ignores it.",
    "list every version in every version's entry",
);

pub(super) static NESTED_INDEX: Lint = Lint::new(
    "sitemap-nested-index",
    Error,
    "An index lists another index, but it may list only sitemaps.",
    "list the sitemaps in the outer index, or name both indexes in robots.txt",
);

pub(super) static UNREACHABLE: Lint = Lint::new(
    "sitemap-unreachable",
    Error,
    "A sitemap that an index or robots.txt lists cannot be fetched, or is itself disallowed.",
    "serve the file, or remove the entry",
);

/// The lint that reports one of the reader's faults.
pub(super) fn of_fault(kind: FaultKind) -> &'static Lint {
    match kind {
        FaultKind::NotASitemap => &NOT_A_SITEMAP,
        FaultKind::TooLarge => &TOO_LARGE,
        FaultKind::TooManyEntries => &TOO_MANY_ENTRIES,
        FaultKind::Unreadable => &UNREADABLE,
        FaultKind::CompressedTwice => &COMPRESSED_TWICE,
        FaultKind::Encoding => &ENCODING,
        FaultKind::LeadingText => &LEADING_TEXT,
        FaultKind::IllFormed => &ILL_FORMED,
        FaultKind::Doctype => &DOCTYPE,
        FaultKind::Namespace => &NAMESPACE,
        FaultKind::Escaping => &ESCAPING,
        FaultKind::Empty => &EMPTY,
        FaultKind::MissingLoc => &MISSING_LOC,
        FaultKind::BadUrl => &BAD_URL,
        FaultKind::RelativeUrl => &RELATIVE_URL,
        FaultKind::PaddedUrl => &PADDED_URL,
        FaultKind::BadDate => &BAD_DATE,
        FaultKind::BadValue => &BAD_VALUE,
        FaultKind::BadElement => &BAD_ELEMENT,
        FaultKind::BadExtension => &BAD_EXTENSION,
        // A kind that a later reader adds must still be reported.
        _ => &UNREADABLE,
    }
}

/// Every sitemap lint, in the order of the manual.
pub(crate) fn all() -> impl Iterator<Item = &'static Lint> {
    [
        &NOT_A_SITEMAP,
        &TOO_LARGE,
        &TOO_MANY_ENTRIES,
        &UNREADABLE,
        &COMPRESSED_TWICE,
        &ENCODING,
        &LEADING_TEXT,
        &ILL_FORMED,
        &DOCTYPE,
        &NAMESPACE,
        &ESCAPING,
        &EMPTY,
        &MISSING_LOC,
        &BAD_URL,
        &RELATIVE_URL,
        &PADDED_URL,
        &BAD_DATE,
        &BAD_VALUE,
        &BAD_ELEMENT,
        &BAD_EXTENSION,
        &DUPLICATE,
        &OUT_OF_SCOPE,
        &DISALLOWED,
        &FUTURE_DATE,
        &SAME_DATE,
        &STALE_NEWS,
        &ONE_WAY,
        &NESTED_INDEX,
        &UNREACHABLE,
    ]
    .into_iter()
}
