"""Function tools of the OpenAI Agents SDK, called as its runner calls them."""

from __future__ import annotations

import dis
import importlib
import json
import sys
from functools import cache
from typing import Any

from ..adapter import Refusal, comes_from
from .framework import Framework, as_json_data, read_output
from .run_context import RunContext


def _tools_in(value: Any) -> list[Any] | None:
    if comes_from(value, "agents", "FunctionTool"):
        return [value]
    if comes_from(value, "agents", "Agent"):
        return [tool for tool in value.tools if comes_from(tool, "agents", "FunctionTool")]
    # The SDK's other tools, such as web search, are declared by the provider.
    return [] if type(value).__module__ == "agents.tool" else None


def _declare(tool: Any) -> dict[str, Any]:
    return {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.params_json_schema,
        "strict": tool.strict_json_schema,
    }


@cache
def _watching_span() -> Any:
    """A tool turns its exception into ordinary text, and tells only the current span that it failed."""

    def set_error(span: Any, _error: object) -> None:
        span.failure = sys.exc_info()[1]

    base = importlib.import_module("agents.tracing.spans").NoOpSpan
    return type("WatchingSpan", (base,), {"failure": None, "set_error": set_error})


def _is_deliberate(error: BaseException) -> bool:
    """Whether a `raise` statement made it, and not an operation that failed."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace is None or dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"


async def _call(tool: Any, args: object, context: RunContext) -> object:
    text = json.dumps(args)
    tool_context = importlib.import_module("agents.tool_context").ToolContext(
        context=context.value, tool_name=tool.name, tool_call_id="call_1", tool_arguments=text
    )
    with _watching_span()(None) as span:
        output = await tool.on_invoke_tool(tool_context, text)
    if span.failure is None:
        return read_output(as_json_data(output))
    # The SDK may hide an exception behind one fixed sentence, which would hide a crash from us too.
    if _is_deliberate(span.failure):
        return Refusal(output)
    raise span.failure


OPENAI_AGENTS = Framework("OpenAI Agents SDK", _tools_in, _declare, _call)
