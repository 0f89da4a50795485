"""Waits for the gate's calls on an asyncio event loop.

The gate's own threads never run Python code, because a native thread that takes the GIL during shutdown aborts the
process. A short-lived Python thread asks which calls have finished instead.
"""

import asyncio
import contextlib
import itertools
import threading
from typing import TypeVar
from weakref import WeakKeyDictionary

from . import _native

T = TypeVar("T")


class _Waiters:
    """The calls that one event loop is waiting for."""

    def __init__(self) -> None:
        self._completions = _native.Completions()
        self._events: dict[int, asyncio.Event] = {}
        self._numbers = itertools.count()
        self._is_polling = False

    async def wait(self, call: "_native.Call[object]") -> None:
        number = next(self._numbers)
        self._events[number] = asyncio.Event()
        try:
            call.notify(self._completions, number)
            self._poll()
            await self._events[number].wait()
        finally:
            del self._events[number]

    def _poll(self) -> None:
        if self._events and not self._is_polling:
            # An executor would not do: it may be full of the program's own work, and stops with the main thread.
            threading.Thread(target=self._take, args=[asyncio.get_running_loop()], name="doorsign").start()
            self._is_polling = True

    def _take(self, loop: asyncio.AbstractEventLoop) -> None:
        finished = self._completions.take()
        # The loop may have been closed meanwhile.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(self._wake, finished)

    def _wake(self, finished: list[int]) -> None:
        self._is_polling = False
        for number in finished:
            if number in self._events:
                self._events[number].set()
        # The tasks that were just woken run first, so that no poll is started for calls that have finished.
        asyncio.get_running_loop().call_soon(self._poll)


_waiters: WeakKeyDictionary[asyncio.AbstractEventLoop, _Waiters] = WeakKeyDictionary()


async def result(call: "_native.Call[T]") -> T:
    """The call's result. If the task is cancelled, so is the call, and a permit that it had won is released."""
    loop = asyncio.get_running_loop()
    if loop not in _waiters:
        _waiters[loop] = _Waiters()
    try:
        await _waiters[loop].wait(call)
        return call.result()
    finally:
        call.cancel()
