"""Opt-outs for columns of URLs, through the Arrow C interface. It needs no Arrow library of its own."""

import datetime
from collections.abc import Iterable

from . import _native
from ._arguments import Names, Path, string_list
from ._tables import ArrowArray, ArrowStream, DamagedRecordWarning, read_table

__all__ = ["ArrowArray", "ArrowStream", "DamagedRecordWarning", "Judge", "check", "read_warc"]


def read_warc(paths: Path | Iterable[Path], *, as_of: str | datetime.date | None = None) -> ArrowStream:
    """A table with a row for each capture up to `as_of`: origin, status, date and body. Redirects are followed."""
    return read_table(paths, as_of, follow_redirects=True)


class Judge:
    """Parses a table from `read_warc` once, for any number of URL columns."""

    def __init__(self, captures: ArrowStream, agents: Names, *, use: Names = (), dialect: str | None = None) -> None:
        if not hasattr(captures, "__arrow_c_stream__") and not hasattr(captures, "__arrow_c_array__"):
            raise TypeError("captures must be a table from read_warc")
        self._judge = _native.Judge(captures, string_list(agents), string_list(use), dialect, follow_redirects=False)

    def check(self, urls: ArrowStream | ArrowArray, *, details: bool = False) -> ArrowStream:
        """A table of allowed and reason, row for row; with `details`, also rule, captured and agent."""
        if isinstance(urls, list | tuple | str):
            raise TypeError("urls must be an Arrow column, such as pyarrow.array(urls) or a Polars series")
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
