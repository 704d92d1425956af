from mcp.server.mcpserver import MCPServer
from planted import PLANTED

mcp = MCPServer("planted")
for function in PLANTED:
    mcp.tool()(function)
