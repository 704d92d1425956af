"""What a framework must tell of its tools."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..adapter import Refusal
from .run_context import RunContext

SAYS_ERROR = re.compile(r"\s*error(?::| \w+ing\b)", re.IGNORECASE)
HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")


class Framework(NamedTuple):
    name: str
    #: The tools in a tool, a toolkit or an agent, or None for what is not this framework's.
    tools_in: Callable[[Any], list[Any] | None]
    declare: Callable[[Any], dict[str, Any]]
    #: Takes a tool, its arguments and the run's context. It may be async.
    call: Callable[[Any, object, RunContext], object]


def annotations_in(metadata: Mapping[str, Any] | None) -> dict[str, Any]:
    hints = {**(metadata or {}), **((metadata or {}).get("annotations") or {})}
    return {name: hints[name] for name in HINTS if name in hints}


def read_output(output: object) -> object:
    """Where an answer has no flag for failure, the custom is to refuse in a text like "Error: …"."""
    return Refusal(output) if isinstance(output, str) and SAYS_ERROR.match(output) else output


def as_json_data(output: object) -> object:
    """For a framework that can show the model any value, such as a date or a set."""
    return importlib.import_module("pydantic_core").to_jsonable_python(output, fallback=str)
