"""Pydantic AI's function tools, called through the tool manager of an agent's run."""

from __future__ import annotations

import importlib
import json
from typing import Any

from ..adapter import NotRecognisedError, Refusal, Withheld, comes_from
from .framework import Framework, annotations_in, as_json_data, read_output
from .run_context import RunContext


def _tools_in(value: Any) -> list[Any] | None:
    if comes_from(value, "pydantic_ai", "Tool"):
        return [value]
    if comes_from(value, "pydantic_ai", "FunctionToolset"):
        return list(value.tools.values())
    if comes_from(value, "pydantic_ai", "AbstractAgent"):
        return [tool for toolset in value.toolsets for tool in _tools_in(toolset) or ()]
    if comes_from(value, "pydantic_ai", "AbstractToolset"):
        raise NotRecognisedError(
            f"It has a {type(value).__name__}, whose tools only a run can list. Name the FunctionToolsets "
            "to check, as in `tools = [my_toolset]`. An agent's own tools are `agent.toolsets[0]`."
        )
    return None


def _declare(tool: Any) -> dict[str, Any]:
    definition = tool.tool_def
    return {
        "name": definition.name,
        "description": definition.description,
        "parameters": definition.parameters_json_schema,
        "annotations": annotations_in(tool.metadata),
    }


async def _call(tool: Any, args: object, context: RunContext) -> object:
    sdk = importlib.import_module("pydantic_ai")
    # A run must have a model, which is never asked.
    model = importlib.import_module("pydantic_ai.models.test").TestModel()
    run = sdk.RunContext(deps=context.value, model=model, usage=sdk.RunUsage(), max_retries=1)
    manager = importlib.import_module("pydantic_ai.tool_manager").ToolManager(sdk.FunctionToolset([tool]))
    call = sdk.ToolCallPart(tool.name, json.dumps(args), "call_1")
    try:
        step = await manager.for_run_step(run)
        output = await step.handle_call(call, approved=True)
    except Exception as error:
        if comes_from(error, "pydantic_ai", "ToolRetryError", "ToolFailedError"):
            return Refusal(str(error))
        if comes_from(error, "pydantic_ai", "CallDeferred"):
            return Withheld("it defers its result to the application")
        raise
    if comes_from(output, "pydantic_ai", "ToolReturn"):
        output = output.return_value
    return read_output(as_json_data(output))


PYDANTIC_AI = Framework("Pydantic AI", _tools_in, _declare, _call)
