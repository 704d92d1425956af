from mcp.server.fastmcp import FastMCP
from planted import PLANTED

mcp = FastMCP("planted")
for function in PLANTED:
    mcp.tool()(function)
