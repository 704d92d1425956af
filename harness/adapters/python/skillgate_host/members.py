"""Finds an adapter's optional members without mistaking a module's own helpers for them."""

from __future__ import annotations

import inspect
import os
from collections.abc import Collection, Mapping
from types import ModuleType
from typing import Any

#: Each function, with the number of arguments that it is given.
OBSERVERS = {"parse": 1, "parseArguments": 2, "classify": 1}
#: Code that was not written for skillgate may mean anything by these, so only an adapter's are run.
LIFECYCLE = {"setup": 0, "teardown": 0, "reset": 0}
SNAKE_CASE = {"parseArguments": "parse_arguments"}
STANDARD_LIBRARY = os.path.dirname(os.__file__)


def read(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def accepts(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        # A built-in function may have no signature.
        return True
    return True


def _is_meant(holder: object, name: str, function: object) -> bool:
    """Every name in a module is visible, even the `parse` that it imported from dateutil."""
    if not isinstance(holder, ModuleType):
        return True
    if hasattr(holder, "__all__"):
        return name in holder.__all__
    if not inspect.isroutine(function):
        return False
    source = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", STANDARD_LIBRARY)
    installed = source.startswith(STANDARD_LIBRARY) or "-packages" + os.sep in source
    return source == holder.__file__ or not installed


def optional_members(holder: object, functions: Mapping[str, int]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for member, count in functions.items():
        for name in (member, SNAKE_CASE.get(member, member)):
            function = read(holder, name)
            if not callable(function) or not _is_meant(holder, name, function):
                continue
            if accepts(function, count) or (count == 2 and accepts(function, 1)):
                members[member] = function
    for name in ("bridges", "faults"):
        table = read(holder, name) or read(holder, name.upper())
        if isinstance(table, Mapping) and all(map(callable, table.values())):
            members[name] = table
    for name in ("name", "version"):
        text = read(holder, name) or (read(holder, "__version__") if name == "version" else None)
        if isinstance(text, str):
            members[name] = text
    return members


def without_handlers(members: Mapping[str, Any], skills: Collection[str]) -> dict[str, Any]:
    """A function named like a skill is that skill's handler, which only `--allow` may let us call."""
    return {
        name: member
        for name, member in members.items()
        if name not in skills and SNAKE_CASE.get(name) not in skills
    }
