"""Reading and writing sitemaps."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from . import _native
from .results import SitemapEntry, SitemapFault

# The class's own constructor is written in Python, and would take longer than reading the entry.
_as_entry = partial(tuple.__new__, SitemapEntry)


def _raise_or_log(fault: SitemapFault) -> None:
    text = f"line {fault.line}, column {fault.column}: {fault.message}"
    if fault.is_fatal:
        raise ValueError(text)
    logging.getLogger("doorsign").warning("sitemap, %s", text)


def read_sitemap(
    source: str | bytes | os.PathLike[str],
    url: str | None = None,
    *,
    on_fault: Callable[[SitemapFault], object] = _raise_or_log,
) -> Iterator[SitemapEntry]:
    """Streams the entries of a sitemap in any format, gzipped or not. It makes no request.

    `source` is the content, or a `Path`. `url` is the sitemap's address, for relative entries. By default a fault is
    logged, and one that ends the reading raises ValueError once the entries before it have been given.
    """
    reader = _native.SitemapReader(source, url)
    while True:
        entries, faults = reader.next_batch()
        if not entries and not faults:
            return
        yield from map(_as_entry, entries)
        for fault in faults:
            on_fault(fault)


def write_sitemaps(
    entries: Iterable[str | SitemapEntry], out: str | os.PathLike[str], base: str, *, gzip: bool = False
) -> list[Path]:
    """Writes sitemaps into the folder `out`, to be served under `base`, and gives their paths, any index last.

    Old files are replaced only if every entry is good.
    """
    if isinstance(entries, str):
        entries = [entries]
    return _native.write_sitemaps(map(_require_writable, entries), out, base, gzip)


def _require_writable(entry: str | SitemapEntry) -> str | SitemapEntry:
    if not isinstance(entry, str) and (entry.videos or entry.news):
        raise ValueError(f"{entry.url}: video and news entries cannot be written from Python")
    return entry
