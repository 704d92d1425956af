"""Where a library's code runs. The host is written once, as coroutines, for either runner."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, Protocol

#: Its result is the reply to send.
Job = Coroutine[Any, Any, str]
Send = Callable[[str], None]


class Runner(Protocol):
    def submit(self, jobs: Sequence[Job]) -> None:
        """Starts jobs that arrived together. May be called from any thread."""

    async def wait_for(self, pending: Awaitable[Any]) -> Any:
        """How a job awaits what the library returned."""

    def run(self, first: Job) -> None:
        """Takes over the main thread for good."""
