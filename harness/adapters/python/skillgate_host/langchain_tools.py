"""LangChain tools, called as LangGraph's tool node calls them."""

from __future__ import annotations

import importlib
import re
from types import ModuleType
from typing import Any

from .adapter import Door, Refusal, comes_from

SAYS_ERROR = re.compile(r"\s*error(?::| \w+ing\b)", re.IGNORECASE)
HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")


def _tools_in(value: Any) -> list[Any]:
    if comes_from(value, "langchain_core", "BaseToolkit"):
        return list(value.get_tools())
    items = (
        value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else [value]
    )
    return [item for item in items if comes_from(item, "langchain_core", "BaseTool")]


def find_tools(module: ModuleType) -> list[Any]:
    """The module's `tools`, which are what its agent gets, or else every tool in it."""
    if listed := _tools_in(getattr(module, "tools", None)) or _tools_in(getattr(module, "TOOLS", None)):
        return listed
    public = [value for name, value in vars(module).items() if not name.startswith("_")]
    return list({id(tool): tool for value in public for tool in _tools_in(value)}.values())


def _declare(tool: Any) -> dict[str, Any]:
    converter = importlib.import_module("langchain_core.utils.function_calling")
    metadata = tool.metadata or {}
    hints = {**metadata, **(metadata.get("annotations") or {})}
    annotations = {name: hints[name] for name in HINTS if name in hints}
    return {**converter.convert_to_openai_tool(tool), "annotations": annotations}


def _is_async_only(tool: Any) -> bool:
    if hasattr(tool, "func"):
        return tool.func is None
    # A subclass must define `_run`, so one that is async alone defines it to raise.
    return "NotImplementedError" in tool._run.__code__.co_names


def _read_message(message: Any) -> object:
    content = getattr(message, "content", message)
    # LangChain's own tools refuse by returning such a text.
    says_error = isinstance(content, str) and SAYS_ERROR.match(content)
    return Refusal(content) if says_error or getattr(message, "status", None) == "error" else content


def _refuse_invalid(error: ValueError) -> Refusal:
    """The tool node tells the model of invalid arguments, and lets any other exception through."""
    if type(error).__name__ != "ValidationError":
        raise error
    return Refusal(str(error))


async def _invoke_async(tool: Any, tool_call: object) -> object:
    try:
        return _read_message(await tool.ainvoke(tool_call))
    except ValueError as error:
        return _refuse_invalid(error)


def langchain_door(tools: list[Any]) -> Door:
    by_name = {tool.name: tool for tool in tools}

    def call(name: str, args: object) -> object:
        tool = by_name.get(name)
        if tool is None:
            return Refusal(f"Error: {name} is not a valid tool, try one of [{', '.join(by_name)}].")
        if not isinstance(args, dict):
            return Refusal(f"Error: the arguments of {name} must be a JSON object.")
        tool_call = {"type": "tool_call", "id": "call_1", "name": name, "args": args}
        if _is_async_only(tool):
            return _invoke_async(tool, tool_call)
        try:
            return _read_message(tool.invoke(tool_call))
        except ValueError as error:
            return _refuse_invalid(error)

    return Door(lambda: [_declare(tool) for tool in tools], call, "LangChain")
