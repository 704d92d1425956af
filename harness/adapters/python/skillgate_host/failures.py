"""Tells of an exception in the library's own words, without the host's frames."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

NOT_THE_LIBRARY = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen")
SHOWN_FRAMES = 3


def _trace(error: BaseException) -> str:
    # A task group wraps what went wrong.
    while inner := getattr(error, "exceptions", None):
        error = inner[0]
    frames = traceback.extract_tb(error.__traceback__)
    shown = [frame for frame in frames if not frame.filename.startswith(NOT_THE_LIBRARY)][-SHOWN_FRAMES:]
    return "".join(
        traceback.format_list(shown) + traceback.format_exception_only(type(error), error)
    ).rstrip()


def describe_failure(error: BaseException) -> str:
    text = f"Python says:\n{_trace(error)}"
    if not isinstance(error, ModuleNotFoundError):
        return text
    return f'{text}\nThe interpreter is {sys.executable}. To use another, activate it or set "python".'


def crash(error: BaseException) -> NoReturn:
    """Ends the process as an uncaught exception would, whichever thread it is on and whichever others run."""
    with suppress(Exception):
        print(_trace(error), file=sys.stderr, flush=True)
    code = (error.code or 0) if isinstance(error, SystemExit) else 1
    os._exit(code if isinstance(code, int) else 1)
