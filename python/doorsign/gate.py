"""Fetching, caching and obeying robots.txt, with pacing per host."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from . import _native
from .results import Response, Verdict

T = TypeVar("T")
Call = Callable[[str, "Future[T]"], _native.Task]


class _Settings:
    def __init__(
        self,
        user_agent: str,
        *,
        trust: Iterable[str] = (),
        allow_private: bool = False,
        delay: float | None = None,
        per_host: int = 1,
        timeout: float = 30.0,
        max_wait: float = 600.0,
    ) -> None:
        """`user_agent` is sent, and names the robot whose rules are obeyed.

        `trust` lists origins that may have private addresses. `delay` and `per_host` replace the gate's own pace, and
        never the site's.
        """
        self.__setstate__(
            {
                "user_agent": user_agent,
                "trust": [trust] if isinstance(trust, str) else list(trust),
                "allow_private": allow_private,
                "delay": delay,
                "per_host": per_host,
                "timeout": timeout,
                "max_wait": max_wait,
            }
        )

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the same settings, with a cache and a pace of its own."""
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._gate = _native.Gate(settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._settings['user_agent']!r})"


def _start(call: "Call[T]", url: str) -> "Future[T]":
    future: Future[T] = Future()
    task = call(url, future)
    future.add_done_callback(lambda _: task.abort())
    return future


def _wait(call: "Call[T]", url: str) -> T:
    future = _start(call, url)
    try:
        return future.result()
    finally:
        future.cancel()


async def _await(call: "Call[T]", url: str) -> T:
    # Importing asyncio takes longer than all the rest of this package.
    import asyncio

    return await asyncio.wrap_future(_start(call, url))


class Gate(_Settings):
    """Says whether and when a robot may fetch a URL. Threads can share one."""

    def check(self, url: str) -> Verdict:
        """The verdict, from the site's robots.txt. It takes no turn."""
        return _wait(self._gate.check, url)

    def permit(self, url: str) -> _native.Permit:
        """Waits for the host's turn, for callers with an HTTP client of their own. Raises Disallowed or GateError."""
        return _wait(self._gate.permit, url)

    def get(self, url: str) -> Response:
        """Fetches a URL, checking and pacing each redirect. Raises Disallowed or GateError."""
        return _wait(self._gate.get, url)


class AsyncGate(_Settings):
    """A `Gate` for asyncio."""

    async def check(self, url: str) -> Verdict:
        """As `Gate.check`."""
        return await _await(self._gate.check, url)

    async def permit(self, url: str) -> _native.Permit:
        """As `Gate.permit`."""
        return await _await(self._gate.permit, url)

    async def get(self, url: str) -> Response:
        """As `Gate.get`."""
        return await _await(self._gate.get, url)
