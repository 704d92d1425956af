"""The dispatcher of a module's tools, whichever frameworks they are made with."""

from __future__ import annotations

from types import ModuleType
from typing import Any, NamedTuple

from ..adapter import Dispatcher, NotRecognisedError, Refusal
from .framework import Framework
from .langchain import LANGCHAIN
from .openai_agents import OPENAI_AGENTS
from .pydantic_ai import PYDANTIC_AI
from .run_context import RunContext

FRAMEWORKS = (LANGCHAIN, OPENAI_AGENTS, PYDANTIC_AI)


class Found(NamedTuple):
    tool: Any
    framework: Framework


def items_of(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, (list, tuple)) else [value]


def tools_in(item: object) -> list[Found] | None:
    for framework in FRAMEWORKS:
        if (tools := framework.tools_in(item)) is not None:
            return [Found(tool, framework) for tool in tools]
    return None


def _all_tools_in(value: object) -> list[Found]:
    """A list that holds tools is what an agent gets, so none of it may go unchecked."""
    items = items_of(value)
    groups = [tools_in(item) for item in items]
    found = [one for group in groups for one in group or ()]
    strangers = [item for item, group in zip(items, groups) if group is None and not _is_providers(item)]
    if found and strangers and not isinstance(value, dict):
        names = ", ".join(getattr(item, "__name__", type(item).__name__) for item in strangers)
        raise NotRecognisedError(
            f"Its list of {found[0].framework.name} tools also holds what skillgate cannot call: {names}. "
            "Make each a tool of the framework, or set `tools` to a list without them."
        )
    return found


def _is_providers(item: object) -> bool:
    return isinstance(item, dict) and "type" in item and not {"description", "function"} & item.keys()


def _find_tools(module: ModuleType) -> list[Found]:
    """The module's `tools`, which are what its agent gets, or else every tool in it."""
    for name in ("tools", "TOOLS"):
        if listed := _all_tools_in(items_of(getattr(module, name, None))):
            return listed
    public = [value for name, value in vars(module).items() if not name.startswith("_")]
    return list({id(one.tool): one for value in public for one in _all_tools_in(value)}.values())


def framework_dispatcher(module: ModuleType) -> Dispatcher | None:
    found = _find_tools(module)
    if not found:
        return None
    by_name = {one.tool.name: one for one in found}

    def call(name: str, args: object) -> object:
        if name not in by_name:
            return Refusal(f"Error: {name} is not a valid tool, try one of [{', '.join(by_name)}].")
        tool, framework = by_name[name]
        context = RunContext(module)
        return context.settle(lambda: framework.call(tool, args, context))

    names = ", ".join(dict.fromkeys(framework.name for _, framework in found))
    return Dispatcher(lambda: [framework.declare(tool) for tool, framework in found], call, names)
