"""Runs a synchronous library: a lone call on the thread that imported it, and calls that overlap on others."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Awaitable, Sequence
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from .runner import Job, Send

if TYPE_CHECKING:
    from .loop_runner import LoopRunner

MAX_THREADS = 128


class ThreadRunner:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._main: SimpleQueue[Job] = SimpleQueue()
        self._shared: SimpleQueue[Job] = SimpleQueue()
        self._lock = threading.Lock()
        self._loop: LoopRunner | None = None
        self._threads = 0
        self._running = 0
        self._pauses = 0
        self._main_only = False

    def submit(self, jobs: Sequence[Job]) -> None:
        with self._lock:
            if self._running == 0:
                self._look_for_bound_state()
            self._running += len(jobs)
            alone = self._running == 1 or self._main_only
            while not alone and self._threads < min(self._running, MAX_THREADS):
                self._threads += 1
                threading.Thread(target=self._work, args=(self._shared,), daemon=True).start()
        for job in jobs:
            (self._main if alone else self._shared).put(job)

    async def wait_for(self, pending: Awaitable[Any]) -> Any:
        with self._lock:
            if self._loop is None:
                # Importing asyncio takes longer than starting Python does.
                from .loop_runner import LoopRunner

                self._loop = LoopRunner(self._send)
                self._loop.run_in_background()
        return self._loop.block_on(pending)

    def run(self, first: Job) -> None:
        self._running = 1
        self._main.put(first)
        self._work(self._main)

    def _work(self, jobs: SimpleQueue[Job]) -> None:
        while True:
            try:
                # `wait_for` blocks and never suspends, so one step takes a job to its end.
                jobs.get().send(None)
            except StopIteration as finished:
                # Counted before the reply goes, or the call that follows it would seem to overlap.
                with self._lock:
                    self._running -= 1
                self._send(finished.value)

    def _look_for_bound_state(self) -> None:
        """A library may open its database on any call, but looking is slow, so it is done ever more rarely."""
        self._pauses += 1
        if not self._main_only and self._pauses.bit_length() > (self._pauses - 1).bit_length():
            self._main_only = _keeps_bound_connection()


def _keeps_bound_connection() -> bool:
    """Whether an open SQLite connection refuses this thread. Such a library is right to expect no threads."""
    sqlite3 = sys.modules.get("sqlite3")
    if sqlite3 is None:
        return False
    gc.collect()
    # Before Python 3.10 the collector does not track connections, but it tracks what holds them.
    for held in gc.get_referents(*gc.get_objects()):
        if issubclass(type(held), sqlite3.Connection):
            try:
                held.cursor()
            except sqlite3.ProgrammingError as error:
                if "same thread" in str(error):
                    return True
    return False
