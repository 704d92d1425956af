"""What a module gives in place of the application that would run its tools."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Awaitable, Callable, Mapping
from types import ModuleType
from typing import Any, NoReturn

from ..adapter import Refusal, Withheld

FRAMEWORK_PACKAGES = (
    "agents",
    "langchain_core",
    "langgraph",
    "pydantic",
    "pydantic_ai",
    "dataclasses",
    "copy",
)
SHOWS_A_HOLE = re.compile(r"\b(?:None|null|error)\b", re.IGNORECASE)
NEEDS_A_PERSON = Withheld("it stops to ask a person. Set their answer in the module as `skillgate_resume`")


class RunContext:
    """The context of one call. It notes what the tool looks for there in vain."""

    def __init__(self, module: ModuleType) -> None:
        self.resume = getattr(module, "skillgate_resume", None)
        self.is_given = hasattr(module, "skillgate_context")
        self._given = getattr(module, "skillgate_context", None)
        #: For each name, whether the tool could not do without it.
        self.missed: dict[str, bool] = {}

    @property
    def value(self) -> object:
        return self._given if self.is_given else MissingRunContext(self)

    @property
    def members(self) -> dict[str, Any]:
        """For the places in which a framework keeps values by name."""
        return dict(self._given if isinstance(self._given, Mapping) else getattr(self._given, "__dict__", {}))

    def miss(self, name: object, *, needed: bool) -> None:
        """Called by a stand-in. What the framework itself looks for does not count."""
        package = sys._getframe(2).f_globals.get("__name__", "").partition(".")[0]
        if package not in FRAMEWORK_PACKAGES and not str(name).startswith("__"):
            self.missed[str(name)] = needed

    def settle(self, call: Callable[[], object]) -> object:
        """How the call ends, unless that may come of what it missed."""
        try:
            result = call()
        except Exception as error:
            return self._instead_of(error)
        return self._settle_later(result) if inspect.isawaitable(result) else self._checked(result)

    async def _settle_later(self, pending: Awaitable[object]) -> object:
        try:
            return self._checked(await pending)
        except Exception as error:
            return self._instead_of(error)

    def _instead_of(self, error: Exception) -> Withheld:
        if not self.missed and MissingRunContext.__name__ not in str(error):
            raise error
        return self.withheld()

    def _checked(self, result: object) -> object:
        if self.is_given and not self.missed:
            return result
        shown = str(result)
        is_hurt = any(self.missed.values()) or isinstance(result, Refusal) or SHOWS_A_HOLE.search(shown)
        return self.withheld() if (self.missed and is_hurt) or MissingRunContext.__name__ in shown else result

    def withheld(self) -> Withheld:
        what = f"{', '.join(list(self.missed)[:5])} from " if self.missed else ""
        return Withheld(f"it reads {what}the run's context. Set that in the module, in `skillgate_context`")


class MissingRunContext:
    """Stands in for a context that the module does not give. What Python says of any other use has this name."""

    def __init__(self, context: RunContext) -> None:
        self.__context = context

    def __getattr__(self, name: str) -> NoReturn:
        if not name.startswith("_"):
            self.__context.miss(name, needed=True)
        raise AttributeError(name)

    def __getitem__(self, name: object) -> NoReturn:
        self.__context.miss(name, needed=True)
        raise KeyError(name)


class WatchedDict(dict[str, Any]):
    def __init__(self, items: Mapping[str, Any], context: RunContext) -> None:
        super().__init__(items)
        self._context = context

    def __missing__(self, name: str) -> NoReturn:
        self._context.miss(name, needed=True)
        raise KeyError(name)

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            self._context.miss(name, needed=False)
        return super().get(name, default)

    def copy(self) -> WatchedDict:
        return WatchedDict(self, self._context)
