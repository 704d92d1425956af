import json
from typing import Any

import tools_execute
from mcp.server import Server
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent, Tool


async def list_tools(_context: Any, _params: Any) -> ListToolsResult:
    return ListToolsResult(tools=[Tool.model_validate(declaration) for declaration in tools_execute.tools])


async def call_tool(_context: Any, params: CallToolRequestParams) -> CallToolResult:
    result = tools_execute.execute(params.name, params.arguments)
    return CallToolResult(
        content=[TextContent(type="text", text=json.dumps(result))], is_error="error" in result
    )


server = Server("planted", on_list_tools=list_tools, on_call_tool=call_tool)
