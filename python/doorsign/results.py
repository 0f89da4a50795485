"""The values and exceptions that doorsign's calls give. The native module fills their fields by name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(slots=True)
class Verdict:
    """Whether a URL may be fetched, and why. It is true if it is allowed."""

    allowed: bool
    reason: str
    line: int | None
    rule: str | None
    group: str
    dialect: str
    cut: bool

    def __bool__(self) -> bool:
        return self.allowed


class RequestRate(NamedTuple):
    """So many requests in so many seconds, perhaps only within `HHMM-HHMM` UTC."""

    requests: int
    seconds: float
    window: str | None


class Record(NamedTuple):
    """One record of a robots.txt. A known key has its usual spelling."""

    line: int
    key: str
    value: str


class Group(NamedTuple):
    """Some robots' names, and all the records of their group."""

    agents: list[str]
    records: list[Record]


@dataclass(slots=True)
class Usage:
    """Yes, no or None (unstated) for each use of content, and the signs that say so."""

    search: bool | None
    ai_input: bool | None
    ai_training: bool | None
    sources: list[str]
    licenses: list[str]


@dataclass(slots=True)
class Page:
    """What one robot may do with a page. `links` may be followed, and `nofollow_links` may not."""

    url: str
    index: bool
    follow: bool
    archive: bool
    snippet: bool
    max_snippet: int | None
    unavailable_after: str | None
    reasons: list[str]
    canonical: str | None
    hreflang: list[tuple[str, str]]
    refresh: tuple[int, str] | None
    usage: Usage
    title: str | None
    description: str | None
    cut: bool
    links: list[str] = field(repr=False)
    nofollow_links: list[str] = field(repr=False)
    text: str = field(repr=False)


class SitemapEntry(NamedTuple):
    """A page or, in an index, a sitemap."""

    # The native module makes these as plain tuples, for speed, so the order of the fields must match its own.

    url: str
    lastmod: str | None = None
    changefreq: str | None = None
    priority: float | None = None
    is_sitemap: bool = False
    images: Sequence[str] = ()
    videos: Sequence[dict[str, Any]] = ()
    news: dict[str, Any] | None = None
    hreflang: Sequence[tuple[str, str]] = ()


class SitemapFault(NamedTuple):
    """Something wrong with a sitemap. After a fatal one, nothing more is read."""

    message: str
    line: int
    column: int
    is_fatal: bool


@dataclass(slots=True)
class Finding:
    """What a lint found. `fix` is "safe" or "unsafe" if `doorsign lint` can fix it."""

    code: str
    severity: str
    message: str
    line: int
    column: int
    help: str
    example: str | None
    fix: str | None


@dataclass(slots=True)
class Change:
    """A difference between two files, of the kind "verdict", "record" or "undecided". `url` is an example."""

    kind: str
    agent: str | None
    url: str | None = None
    old: bool | str | None = None
    new: bool | str | None = None
    record: str | None = None
    old_line: int | None = None
    new_line: int | None = None


@dataclass(slots=True)
class Response:
    """An answer, after redirects. `cut` says that the body was longer than 16 MiB."""

    url: str
    status: int
    headers: list[tuple[str, str]]
    body: bytes = field(repr=False)
    cut: bool


@dataclass(slots=True)
class Visit:
    """What became of one URL of a crawl."""

    url: str
    outcome: str
    status: int | None
    index: bool | None
    follow: bool | None
    reason: str
    code: str
    depth: int
    found_on: str | None
    page: Page | None = field(repr=False)
    body: bytes | None = field(repr=False)


class GateError(OSError):
    """A request was not made, or failed."""


class Disallowed(GateError):
    """The URL may not be fetched. `verdict` is there if the rules of robots.txt say so."""

    def __init__(self, message: str, verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.verdict = verdict
