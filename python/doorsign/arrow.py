"""Opt-outs for columns of URLs, through the Arrow C interface. It needs no Arrow library of its own."""

import datetime
import os
import warnings
from collections.abc import Iterable
from typing import Protocol

from . import _native

Path = str | os.PathLike[str]
Names = str | Iterable[str]


class ArrowStream(Protocol):
    """A table or column of pyarrow, Polars, DuckDB or any library that exports Arrow."""

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: object | None = None) -> tuple[object, object]: ...


class DamagedRecordWarning(UserWarning):
    """A WARC record could not be read, and was skipped."""


def read_warc(paths: Path | Iterable[Path], *, as_of: str | datetime.date | None = None) -> ArrowStream:
    """A table with a row for each capture up to `as_of`: origin, status, date and body. Redirects are followed."""
    return _read(paths, as_of, resolve=True)


class Judge:
    """Parses a table from `read_warc` once, for any number of URL columns."""

    def __init__(self, captures: ArrowStream, agents: Names, *, use: Names = (), dialect: str | None = None) -> None:
        self._judge = _native.Judge(captures, _names(agents), _names(use), dialect, False)

    def check(self, urls: ArrowStream | ArrowArray, *, details: bool = False) -> ArrowStream:
        """A table of allowed and reason, row for row; with `details`, also rule, captured and agent."""
        return self._judge.check(urls, details)


def check(
    urls: ArrowStream | ArrowArray,
    captures: ArrowStream,
    agents: Names,
    *,
    use: Names = (),
    dialect: str | None = None,
    details: bool = False,
) -> ArrowStream:
    """Whether every one of the robots may fetch each URL, and why. A null URL gives nulls."""
    return Judge(captures, agents, use=use, dialect=dialect).check(urls, details=details)


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _paths(paths: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _read(paths: Path | Iterable[Path], as_of: str | datetime.date | None, *, resolve: bool) -> ArrowStream:
    table, damage = _native.read_warc(
        _paths(paths), as_of.isoformat() if isinstance(as_of, datetime.date) else as_of, resolve
    )
    for message in damage:
        warnings.warn(message, DamagedRecordWarning, stacklevel=3)
    return table
