"""The interface of `urllib.robotparser`, with doorsign's reading."""

import time
from collections.abc import Iterable
from urllib.robotparser import RequestRate

from . import _native
from .gate import Gate, _wait

# A program may send any number of User-Agent headers, so the cache starts afresh when it holds this many.
_MAX_AGENTS = 64


class RulesByAgent(dict[str | bytes, _native.Rules]):
    """One file, read once for each User-Agent that is asked about.

    It is a dict, not the core's cache, so that a lookup uses the hash that Python has stored in the string.
    """

    def __init__(self, body: str | bytes = b"") -> None:
        super().__init__()
        self.body = body

    def __missing__(self, agent: str | bytes) -> _native.Rules:
        if len(self) >= _MAX_AGENTS:
            self.clear()
        name = agent.decode(errors="replace") if isinstance(agent, bytes) else agent
        return self.setdefault(agent, _native.Rules(self.body, name))


class RobotFileParser:
    """Reads one robots.txt. Until it has, nothing may be fetched.

    `read` follows RFC 9309: 407, 408, 429, 5xx or no answer closes the site, and any other 4xx opens it.
    """

    def __init__(self, url: str = "", *, user_agent: str = f"doorsign/{_native.__version__}") -> None:
        self.url = url
        self.user_agent = user_agent
        self.allow_all = False
        self.disallow_all = False
        self.last_checked = 0.0
        self._rules = RulesByAgent()

    def set_url(self, url: str) -> None:
        self.url = url

    def mtime(self) -> float:
        return self.last_checked

    def modified(self) -> None:
        self.last_checked = time.time()

    def read(self) -> None:
        gate = Gate(self.user_agent, trust=self.url)
        body = _wait(gate._gate.robots_txt(self.url))
        self.disallow_all = body is None
        self._rules = RulesByAgent(body or b"")
        self.modified()

    def parse(self, lines: Iterable[str]) -> None:
        self._rules = RulesByAgent("\n".join(line.rstrip("\r\n") for line in lines))
        self.modified()

    def can_fetch(self, useragent: str, url: str) -> bool:
        if self.disallow_all:
            return False
        if self.allow_all:
            return True
        if not self.last_checked:
            return False
        return self._rules[useragent].allows(url)

    def crawl_delay(self, useragent: str) -> float | None:
        delay = self._rules[useragent].crawl_delay
        # The standard library gives whole seconds as an int.
        if delay is not None and delay.is_integer():
            return int(delay)
        return delay

    def request_rate(self, useragent: str) -> RequestRate | None:
        rates = self._rules[useragent].request_rates
        if not rates:
            return None
        slowest = max(rates, key=lambda rate: rate.seconds / rate.requests)
        return RequestRate(slowest.requests, round(slowest.seconds))

    def site_maps(self) -> list[str] | None:
        return _native.RobotsTxt(self._rules.body).sitemaps or None
