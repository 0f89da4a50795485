"""Arrow tables of WARC files, for `arrow` and `spark`."""

import datetime
import warnings
from collections.abc import Iterable
from typing import Protocol

from . import _native
from ._arguments import Path, path_list


class ArrowStream(Protocol):
    """A table or column of pyarrow, Polars, DuckDB or any library that exports Arrow."""

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...


class ArrowArray(Protocol):
    """A column in one piece."""

    def __arrow_c_array__(self, requested_schema: object | None = None) -> tuple[object, object]: ...


class DamagedRecordWarning(UserWarning):
    """A WARC record could not be read, and was skipped."""


def read_table(
    paths: Path | Iterable[Path], as_of: str | datetime.date | None, *, follow_redirects: bool
) -> ArrowStream:
    """A row for each capture of an origin or, without `follow_redirects`, for each record."""
    if isinstance(as_of, datetime.date):
        as_of = as_of.isoformat()
    table, damage = _native.read_warc(path_list(paths), as_of, follow_redirects)
    for message in damage:
        warnings.warn(message, DamagedRecordWarning, stacklevel=3)
    return table
