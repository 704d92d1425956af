"""The one shape to which every kind of module is brought."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Function = Callable[..., Any]


class NotRecognisedError(Exception):
    """The message is for the user as it stands."""


class Refusal(NamedTuple):
    """What a framework tells the model in place of a result."""

    content: object


class Withheld(NamedTuple):
    """A call that could not be made as a real run would make it."""

    reason: str


class Dispatcher(NamedTuple):
    """How a module declares its skills and takes calls. Either function may be async."""

    skills: Function
    call: Function
    framework: str | None = None


class Adapter(NamedTuple):
    #: None when the module has no skills, or when `server` answers for them.
    dispatcher: Dispatcher | None
    #: The optional members that it has, by their names in JavaScript.
    members: Mapping[str, Any]
    #: An MCP server object.
    server: Any = None


def comes_from(value: object, package: str, *class_names: str) -> bool:
    """Whether the value is an instance of a framework's class, told without importing the framework."""
    return any(
        kind.__name__ in class_names and kind.__module__.partition(".")[0] == package
        for kind in type(value).__mro__
    )
