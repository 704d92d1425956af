import { describe, expect, inject, test } from 'vitest'
import { codesOf, skillgate } from '../support/gate.ts'
import { opened } from '../support/opened.ts'
import { probe } from './probe.ts'
import { frameworkProject } from './project.ts'

describe.each([
  {
    framework: 'the OpenAI Agents SDK',
    imports: 'from agents import RunContextWrapper as Context, function_tool as tool\nRefuse = ValueError',
    field: 'context',
    refusal: 'An error occurred while running the tool.',
  },
  {
    framework: 'Pydantic AI',
    imports:
      'from pydantic_ai import Agent, ModelRetry as Refuse, RunContext as Context\nagent = Agent()\ntool = agent.tool',
    field: 'deps',
    refusal: 'n may not be 0.',
  },
])('$framework in Python', ({ imports, field, refusal }) => {
  const source = `${imports}
import datetime

@tool
def halve(ctx: Context, n: float) -> dict:
    """Halves.

    Args:
        n: A number.
    """
    if n == 0:
        raise Refuse("n may not be 0.")
    return n.a if n == 1 else {"half": n / 2, "on": datetime.date(2020, 1, 2)}

@tool
async def greet(ctx: Context) -> str:
    """Greets the user."""
    return "Hello " + ctx.${field}["user"]
`
  const config = () => ({ python: inject('python').newest })

  test('tells a refusal from a crash', async () => {
    expect(await probe(frameworkProject({ 'm.py': source }), 'm.py', config())).toMatchObject({
      good: { value: { on: '2020-01-02' } },
      deliberate: { kind: 'refused', text: expect.stringContaining(refusal) },
      crash: { kind: 'threw', errorName: 'AttributeError' },
    })
  })

  test.each([
    ['', { kind: 'withheld', text: expect.stringContaining('skillgate_context') }],
    ['skillgate_context = {"user": "Kim"}', { kind: 'ok', text: 'Hello Kim' }],
  ])('a tool that reads the context, given %j', async (line, outcome) => {
    const root = frameworkProject({ 'm.py': source + line })
    expect(
      await opened(root, 'm.py', ({ call }) => call({ skill: 'greet', args: {} }), config()),
    ).toMatchObject(outcome)
  })
})

test.each([
  ['from langchain_core.tools import tool\ntools = [tool(ping), ping]', /cannot call: ping\./],
  [
    'from pydantic_ai import Agent, FunctionToolset\nagent = Agent(toolsets=[FunctionToolset([ping]).prefixed("a")])',
    /PrefixedToolset.*tools = \[my_toolset\]/,
  ],
])('no Python tool is left out in silence: %j', async (lines, message) => {
  const root = frameworkProject({ 'm.py': `def ping() -> str:\n    "Pings."\n    return "pong"\n${lines}` })
  await expect(opened(root, 'm.py', async () => {}, { python: inject('python').newest })).rejects.toThrow(
    message,
  )
})

test('an async LangChain tool in Python refuses through handle_tool_error', async () => {
  const source = `
from typing import Annotated
from langchain_core.tools import ToolException, tool

@tool
async def halve(n: Annotated[float, "A number."]) -> dict:
    """Halves."""
    if n == 0:
        raise ToolException("n may not be 0.")
    return n.a if n == 1 else {"half": n / 2}

halve.handle_tool_error = True
halve.metadata = {"readOnlyHint": True}`
  const python = inject('python').newest
  expect(await probe(frameworkProject({ 'm.py': source }), 'm.py', { python })).toMatchObject({
    skill: { annotations: { readOnlyHint: true } },
    deliberate: { kind: 'refused', text: 'n may not be 0.' },
    crash: { kind: 'threw', errorName: 'AttributeError' },
  })
})

test('a Python server that runs on import, and prints, is checked by protocol', async () => {
  const source = `
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("halver")

@mcp.tool()
def halve(n: int) -> str:
    """Halves a number."""
    print("halving")
    return str(n // 2)

mcp.run()`
  const { report } = await skillgate(
    'run m.py --allow halve --suite protocol,arguments --runs 5'.split(' '),
    {
      cwd: frameworkProject({ 'm.py': source }),
      env: { VIRTUAL_ENV: inject('python').older },
    },
  )
  expect([report.problems, codesOf(report)]).toEqual([[], []])
  expect(report.suites.find(({ name }) => name === 'protocol')?.cases).toBeGreaterThan(0)
})
