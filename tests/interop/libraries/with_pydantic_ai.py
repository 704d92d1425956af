from planted import PLANTED
from pydantic_ai import Agent

agent = Agent(tools=PLANTED)
