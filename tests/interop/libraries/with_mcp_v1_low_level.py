import json
from typing import Any

import tools_execute
from mcp.server import Server
from mcp.types import CallToolResult, TextContent, Tool

server = Server("planted")


@server.list_tools()
async def list_tools() -> list[Tool]:
    return [Tool(**declaration) for declaration in tools_execute.tools]


@server.call_tool()
async def call_tool(name: str, arguments: dict[str, Any]) -> CallToolResult:
    result = tools_execute.execute(name, arguments)
    return CallToolResult(
        content=[TextContent(type="text", text=json.dumps(result))], isError="error" in result
    )
