from langchain_core.tools import tool
from planted import PLANTED

tools = [tool(function) for function in PLANTED]
