"""Arguments that may be one value or many."""

import os
from collections.abc import Iterable

Path = str | os.PathLike[str]
Names = str | Iterable[str]


def string_list(strings: Names) -> list[str]:
    if isinstance(strings, str):
        return [strings]
    return list(strings)


def path_list(paths: Path | Iterable[Path]) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths]
