"""Page directives."""

from collections.abc import Iterable, Mapping

from . import _native
from .results import Page

Headers = Mapping[str, str] | Iterable[tuple[str | bytes, str | bytes]]


def read_page(body: str | bytes, url: str, *, headers: Headers = (), agent: str = "*", text: bool = False) -> Page:
    """Reads a response's meta tags, headers and links for one robot.

    Give repeated headers as separate pairs. The page's text is collected only if `text` is true.
    """
    pairs = headers.items() if hasattr(headers, "items") else headers
    return _native.read_page(body, url, [(name, value) for name, value in pairs], agent, text)
