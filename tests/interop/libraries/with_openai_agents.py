from agents import Agent, function_tool
from planted import PLANTED

agent = Agent(name="Planted", tools=[function_tool(function) for function in PLANTED])
