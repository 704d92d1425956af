"""Runs an async library on one event loop."""

from __future__ import annotations

import asyncio
import threading
import warnings
from collections.abc import Awaitable, Sequence
from typing import Any

from .failures import crash
from .runner import Job, Send


class LoopRunner:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._loop = _current_loop()
        # The loop holds its tasks only weakly.
        self._tasks: set[asyncio.Task[None]] = set()

    def submit(self, jobs: Sequence[Job]) -> None:
        self._loop.call_soon_threadsafe(self._start, jobs)

    async def wait_for(self, pending: Awaitable[Any]) -> Any:
        return await pending

    def run(self, first: Job) -> None:
        self._start([first])
        self._run_forever()

    def run_in_background(self) -> None:
        threading.Thread(target=self._run_forever, daemon=True).start()

    def block_on(self, pending: Awaitable[Any]) -> Any:
        """For threads other than the loop's."""
        return asyncio.run_coroutine_threadsafe(self.wait_for(pending), self._loop).result()

    def _start(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            task = self._loop.create_task(self._finish(job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _finish(self, job: Job) -> None:
        self._send(await job)

    def _run_forever(self) -> None:
        asyncio.set_event_loop(self._loop)
        try:
            self._loop.run_forever()
        except BaseException as error:
            crash(error)


def _current_loop() -> asyncio.AbstractEventLoop:
    """Before Python 3.10, the locks and queues that a module makes on import belong to this loop."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            loop = asyncio.get_event_loop()
        except RuntimeError:
            return asyncio.new_event_loop()
    return asyncio.new_event_loop() if loop.is_closed() or loop.is_running() else loop
