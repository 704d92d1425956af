"""A graph of one node. `interrupt()`, `get_store()` and their kin work only inside one."""

from __future__ import annotations

import importlib
from collections.abc import Awaitable, Callable, Iterator
from functools import cache
from typing import Any

from .run_context import NEEDS_A_PERSON, RunContext

MAX_RESUMES = 10
#: The node finds its call's work under this key. LangChain keeps such keys out of a run's metadata.
STEP = "__skillgate_step"

Config = dict[str, Any]


def config_of(context: RunContext) -> Config:
    return {"configurable": {"thread_id": "skillgate", **context.members}}


def _node(_state: Any, config: Config) -> dict[str, Any]:
    config["configurable"][STEP](config)
    return {}


async def _async_node(_state: Any, config: Config) -> dict[str, Any]:
    await config["configurable"][STEP](config)
    return {}


@cache
def _graph() -> Any:
    node = importlib.import_module("langchain_core.runnables").RunnableLambda(_node, _async_node)
    builder = importlib.import_module("langgraph.graph").StateGraph(dict)
    builder.add_node("tools", node)
    builder.set_entry_point("tools")
    return builder.compile(store=importlib.import_module("langgraph.store.memory").InMemoryStore())


def _runs(context: RunContext, step: object, results: list[object]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The graph and its arguments: to start, and then to resume for as long as there is no result."""
    config = config_of(context)
    config["configurable"][STEP] = step
    arguments = {"config": config, "context": context.value}
    graph = _graph()
    if context.resume is not None:
        saver = importlib.import_module("langgraph.checkpoint.memory").MemorySaver()
        graph = graph.copy({"checkpointer": saver})
    yield graph, {"input": {}, **arguments}
    for _ in range(MAX_RESUMES):
        if results or context.resume is None:
            return
        command = importlib.import_module("langgraph.types").Command(resume=context.resume)
        yield graph, {"input": command, **arguments}


def in_graph(context: RunContext, step: Callable[[Config], object]) -> object:
    results: list[object] = []
    for graph, arguments in _runs(context, lambda config: results.append(step(config)), results):
        graph.invoke(**arguments)
    return results[0] if results else NEEDS_A_PERSON


async def in_async_graph(context: RunContext, step: Callable[[Config], Awaitable[object]]) -> object:
    results: list[object] = []

    async def keep_result(config: Config) -> None:
        results.append(await step(config))

    for graph, arguments in _runs(context, keep_result, results):
        await graph.ainvoke(**arguments)
    return results[0] if results else NEEDS_A_PERSON
