"""LangChain tools, called as LangGraph's tool node calls them."""

from __future__ import annotations

import importlib
from typing import Any

from ..adapter import Refusal, comes_from
from .framework import Framework, annotations_in, read_output


def _tools_in(value: Any) -> list[Any] | None:
    if comes_from(value, "langchain_core", "BaseToolkit"):
        return list(value.get_tools())
    return [value] if comes_from(value, "langchain_core", "BaseTool") else None


def _declare(tool: Any) -> dict[str, Any]:
    converter = importlib.import_module("langchain_core.utils.function_calling")
    return {**converter.convert_to_openai_tool(tool), "annotations": annotations_in(tool.metadata)}


def _is_async_only(tool: Any) -> bool:
    if hasattr(tool, "func"):
        return tool.func is None
    # A subclass must define `_run`, so one that is async alone defines it to raise.
    return "NotImplementedError" in tool._run.__code__.co_names


def _read_message(message: Any) -> object:
    content = getattr(message, "content", message)
    return Refusal(content) if getattr(message, "status", None) == "error" else read_output(content)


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


def _call(tool: Any, args: object, _context: object) -> object:
    if not isinstance(args, dict):
        return Refusal(f"Error: the arguments of {tool.name} must be a JSON object.")
    tool_call = {"type": "tool_call", "id": "call_1", "name": tool.name, "args": args}
    if _is_async_only(tool):
        return _invoke_async(tool, tool_call)
    try:
        return _read_message(tool.invoke(tool_call))
    except ValueError as error:
        return _refuse_invalid(error)


LANGCHAIN = Framework("LangChain", _tools_in, _declare, _call)
