"""LangChain tools, called as LangGraph's tool node calls them."""

from __future__ import annotations

import importlib
import re
import sys
from typing import Any, NamedTuple

from ..adapter import Refusal, comes_from
from .framework import Framework, annotations_in, read_output
from .langgraph import Config, config_of, in_async_graph, in_graph
from .run_context import RunContext, WatchedDict

FROM_THE_NODE = re.compile(r"\b(?:InjectedState|InjectedStore|ToolRuntime)\b")


class Injection(NamedTuple):
    """The arguments that a model does not give, each with its annotation."""

    hidden: dict[str, str]
    #: The tool node, if it must supply some of them.
    node: Any


_injections: dict[int, Injection] = {}


def _tools_in(value: Any) -> list[Any] | None:
    if comes_from(value, "langchain_core", "BaseToolkit"):
        return list(value.get_tools())
    if comes_from(value, "langgraph", "ToolNode"):
        return list(value.tools_by_name.values())
    return [value] if comes_from(value, "langchain_core", "BaseTool") else None


def _declare(tool: Any) -> dict[str, Any]:
    converter = importlib.import_module("langchain_core.utils.function_calling")
    return {**converter.convert_to_openai_tool(tool), "annotations": annotations_in(tool.metadata)}


def _handler_of(tool: Any) -> Any:
    return getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run


def _imports_langgraph(tool: Any) -> bool:
    """Whether its handler does so as it runs."""
    names = getattr(getattr(_handler_of(tool), "__code__", None), "co_names", ())
    return any(name.startswith("langgraph.") for name in names)


def _injection_of(tool: Any) -> Injection:
    if id(tool) not in _injections:
        shown = getattr(tool.tool_call_schema, "model_fields", None)
        fields = {} if shown is None else getattr(tool.get_input_schema(), "model_fields", {})
        hidden = {name: repr((field.annotation, field.metadata)) for name, field in fields.items()}
        hidden = {name: kind for name, kind in hidden.items() if name not in (shown or ())}
        node = None
        if FROM_THE_NODE.search(repr((hidden, getattr(_handler_of(tool), "__annotations__", None)))):
            node = importlib.import_module("langgraph.prebuilt").ToolNode([tool], handle_tool_errors=False)
        _injections[id(tool)] = Injection(hidden, node)
    return _injections[id(tool)]


def _is_async_only(tool: Any) -> bool:
    if hasattr(tool, "func"):
        return tool.func is None
    # A subclass must define `_run`, so one that is async alone defines it to raise.
    return "NotImplementedError" in tool._run.__code__.co_names


def _read(output: Any) -> object:
    """The message for the model, which a tool that changes the graph's state puts in its update."""
    if comes_from(output, "langgraph", "Command"):
        messages = output.update.get("messages") if isinstance(output.update, dict) else output.update
        output = messages[-1] if isinstance(messages, list) and messages else ""
    content = getattr(output, "content", output)
    return Refusal(content) if getattr(output, "status", None) == "error" else read_output(content)


class ToolCall:
    def __init__(self, tool: Any, args: dict[str, Any], context: RunContext) -> None:
        self._context = context
        self._hidden, self._node = _injection_of(tool)
        self._runnable = self._node or tool
        supplied = {name: value for name, value in context.members.items() if name in self._hidden}
        self._input: Any = {
            "type": "tool_call",
            "id": "call_1",
            "name": tool.name,
            "args": {**args, **supplied},
        }
        if self._node:
            sdk = importlib.import_module("langchain_core.messages")
            messages = [sdk.HumanMessage("Hello"), sdk.AIMessage("", tool_calls=[self._input])]
            self._input = WatchedDict({**context.members, "messages": messages}, context)

    def run(self, config: Config) -> object:
        try:
            return self._result(self._runnable.invoke(self._input, self._watched(config)))
        except Exception as error:
            return self._refusal(error)

    async def run_async(self, config: Config) -> object:
        try:
            return self._result(await self._runnable.ainvoke(self._input, self._watched(config)))
        except Exception as error:
            return self._refusal(error)

    def _watched(self, config: Config) -> Config:
        return {**config, "configurable": WatchedDict(config["configurable"], self._context)}

    def _result(self, output: Any) -> object:
        if self._node:
            output = (output["messages"] if isinstance(output, dict) else output)[-1]
        return _read(output)

    def _refusal(self, error: Exception) -> Refusal:
        """The tool node tells the model of invalid arguments, and lets any other exception through."""
        is_nodes = comes_from(error, "langgraph", "ToolInvocationError")
        source: Any = getattr(error, "source", None) if is_nodes else error
        if type(source).__name__ == "ValidationError":
            for place in (issue["loc"] for issue in source.errors()):
                if place and place[0] in self._hidden:
                    self._context.missed[str(place[-1])] = True
            return Refusal(getattr(error, "message", None) if is_nodes else str(error))
        # Validation hands the tool a copy of the state, which cannot be watched.
        if (
            isinstance(error, KeyError)
            and "InjectedState" in repr(self._hidden)
            and not self._context.is_given
        ):
            self._context.missed[str(error).strip("'")] = True
        raise error


def _call(tool: Any, args: object, context: RunContext) -> object:
    if not isinstance(args, dict):
        return Refusal(f"Error: the arguments of {tool.name} must be a JSON object.")
    call = ToolCall(tool, args, context)
    has_graph = "langgraph" in sys.modules or _imports_langgraph(tool)
    if _is_async_only(tool):
        return in_async_graph(context, call.run_async) if has_graph else call.run_async(config_of(context))
    return in_graph(context, call.run) if has_graph else call.run(config_of(context))


LANGCHAIN = Framework("LangChain", _tools_in, _declare, _call)
