"""Notes the exceptions that pass through the library's own code, whoever catches them."""

from __future__ import annotations

import builtins
import os
import sys
from contextlib import suppress
from types import FrameType
from typing import Any

MOST_KEPT = 200
CONTROL_FLOW = (StopIteration, StopAsyncIteration, GeneratorExit)


class ThrowWatch:
    """No thread can be made to trace from outside, so each probe has its own frame traced."""

    def __init__(self, probe_name: str) -> None:
        self._probe_name = probe_name
        self._probe = getattr(builtins, probe_name)
        self._seen: list[BaseException] = []
        self._thrown: list[dict[str, str]] = []
        self._on = True
        setattr(builtins, probe_name, self._tracing_probe)

    def end(self) -> list[dict[str, str]]:
        self._on = False
        self._seen.clear()
        setattr(builtins, self._probe_name, self._probe)
        return self._thrown

    def _tracing_probe(self, probe: int) -> None:
        self._probe(probe)
        frame = sys._getframe(1)
        frame.f_trace = self._on_event
        frame.f_trace_lines = False
        sys.settrace(self._on_call)

    def _on_call(self, _frame: FrameType, _event: str, _argument: object) -> None:
        if not self._on:
            sys.settrace(None)

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception" and self._on and len(self._seen) < MOST_KEPT:
            self._note(argument[1], frame)
        return self._on_event

    def _note(self, error: BaseException, frame: FrameType) -> None:
        """The first frame that sees an exception is the innermost."""
        if isinstance(error, CONTROL_FLOW) or any(error is seen for seen in self._seen):
            return
        self._seen.append(error)
        with suppress(Exception):
            stack = f'File "{os.path.abspath(frame.f_code.co_filename)}", line {frame.f_lineno}'
            self._thrown.append({"message": str(error)[:500], "stack": stack})
