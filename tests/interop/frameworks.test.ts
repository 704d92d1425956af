import { describe, expect, inject, test } from 'vitest'
import { codesOf, skillgate } from '../support/gate.ts'
import { opened } from '../support/opened.ts'
import { frameworkProject } from './project.ts'

const handler = `({ n }) => { if (n === 0) throw new Error('n may not be 0.'); return n === 1 ? n.a.b : { half: n / 2 } }`
const schema = `z.object({ n: z.number().describe('A number.') })`
const hints = '{ readOnlyHint: true, openWorldHint: false }'

/** How a good call, invalid arguments, a deliberate exception and a crash end. */
async function probe(root: string, target: string, config = {}) {
  return opened(
    root,
    target,
    async (library) => {
      const calls = [4, 'four', 0, 1].map((n) => ({ skill: 'halve', args: { n } }))
      const [good, invalid, deliberate, crash] = await library.callEach(calls)
      expect(good).toMatchObject({ kind: 'ok', value: { half: 2 } })
      expect(library.skill('halve')?.inputSchema).toMatchObject({
        properties: { n: { description: 'A number.' } },
      })
      expect(invalid?.kind).toBe('refused')
      const names = library.skills.map(({ name }) => name)
      return {
        names,
        abilities: library.abilities,
        skill: library.skill('halve'),
        good,
        invalid,
        deliberate,
        crash,
      }
    },
    config,
  )
}

describe('the AI SDK', () => {
  test.each([
    ['ai4', 'parameters', 'zod/v3', 'Invalid arguments for tool halve'],
    ['ai5', 'inputSchema', 'zod/v3', 'Invalid input for tool halve'],
    ['ai', 'inputSchema', 'zod', 'Invalid input for tool halve'],
    ['ai7', 'inputSchema', 'zod', 'Invalid input for tool halve'],
  ])('%s validates in its own words', async (ai, key, zod, words) => {
    const source = `import { tool } from 'ai'; import { z } from '${zod}'
      export const halve = tool({ description: 'Halves.', ${key}: ${schema}, execute: ${handler} })`
    const { invalid, deliberate } = await probe(frameworkProject({ 'm.mjs': source }, { ai }), 'm.mjs')
    expect(invalid?.text).toContain(words)
    expect(deliberate?.text).toBe('n may not be 0.')
  })

  test('in CommonJS, with a tool that streams and one that the client runs', async () => {
    const source = `const { tool, jsonSchema } = require('ai')
      const inputSchema = jsonSchema({ type: 'object' })
      module.exports = {
        stream: tool({ inputSchema, metadata: ${hints}, async *execute() { yield 'first'; yield 'last' } }),
        ask: tool({ inputSchema, description: 'Asks the user.' }),
      }`
    await opened(frameworkProject({ 'm.cjs': source }), 'm.cjs', async (library) => {
      const outcomes = await library.callEach(['stream', 'ask'].map((skill) => ({ skill, args: {} })))
      expect(outcomes).toMatchObject([{ text: 'last' }, { kind: 'withheld' }])
      expect(library.skill('stream')?.annotations.readOnlyHint).toBe(true)
    })
  })
})

test('LangChain carries annotations in metadata', async () => {
  const source = `import { tool } from '@langchain/core/tools'; import { z } from 'zod'
    export default [tool(${handler}, { name: 'halve', schema: ${schema}, metadata: { annotations: ${hints} } })]`
  const { skill, invalid } = await probe(frameworkProject({ 'm.mjs': source }), 'm.mjs')
  expect(skill?.annotations).toEqual({ readOnlyHint: true, openWorldHint: false })
  expect(invalid?.text).toContain('did not match expected schema')
})

test.each([
  ['undefined', 'An error occurred while running the tool.', 'threw'],
  ['(_, error) => `Sorry: ${error.message}`', 'Sorry: n may not be 0.', 'refused'],
])('the OpenAI Agents SDK refuses through the errorFunction %s', async (errorFunction, words, crashKind) => {
  const source = `import { tool } from '@openai/agents'; import { z } from 'zod'
    export const one = tool({ name: 'halve', description: 'Halves.', parameters: ${schema}, execute: ${handler}, errorFunction: ${errorFunction} })`
  const { deliberate, crash } = await probe(frameworkProject({ 'm.mjs': source }), 'm.mjs')
  expect(deliberate).toMatchObject({ kind: 'refused', text: expect.stringContaining(words) })
  expect(crash).toMatchObject({ kind: crashKind, text: expect.stringContaining('Cannot read properties') })
})

test.each([
  ['@mastra/core', '(args)'],
  ['mastra0', '({ context: args })'],
])('%s gives its tools their own kind of argument, and a workflow is no tool', async (mastra, parameter) => {
  const source = `import { createTool } from '@mastra/core/tools'; import { z } from 'zod'
    import { Agent } from '@mastra/core/agent'; import { createStep, createWorkflow } from '@mastra/core/workflows'
    const halve = createTool({ id: 'other', description: 'Halves.', inputSchema: ${schema}, execute: ${parameter} => (${handler})(args) })
    export const agent = new Agent({ id: 'a', name: 'a', instructions: 'Halve.', model: 'openai/none', tools: { halve } })
    const flow = { id: 'flow', description: 'Flows.', inputSchema: ${schema}, outputSchema: ${schema} }
    export const step = createStep({ ...flow, execute() {} }), workflow = createWorkflow(flow).then(step).commit()`
  expect(
    await probe(frameworkProject({ 'm.mjs': source }, { '@mastra/core': mastra }), 'm.mjs'),
  ).toMatchObject({
    names: ['halve'],
    invalid: { text: expect.stringContaining('validation failed') },
    deliberate: { text: 'n may not be 0.' },
    crash: { kind: 'threw', errorName: 'TypeError' },
  })
})

test("the parse() of an Anthropic tool validates, and is not the library's parser", async () => {
  const source = `import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod'; import { z } from 'zod'
    import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError'
    export default betaZodTool({ name: 'halve', description: 'Halves.', inputSchema: ${schema}, run: ${handler.replace('Error', 'ToolError')} })`
  expect(await probe(frameworkProject({ 'm.mjs': source }), 'm.mjs')).toMatchObject({
    abilities: { parse: false },
    deliberate: { kind: 'refused', text: 'n may not be 0.' },
    crash: { kind: 'threw', errorName: 'TypeError' },
  })
})

test('LlamaIndex lets invalid arguments reach the handler, as its agents do', async () => {
  const source = `import { tool } from '@llamaindex/core/tools'; import { z } from 'zod'
    export const echo = tool({ name: 'echo', description: 'Echoes.', parameters: ${schema}, execute: (args) => args })`
  await opened(frameworkProject({ 'm.mjs': source }), 'm.mjs', async (library) => {
    expect(library.skill('echo')?.inputSchema).toMatchObject({ required: ['n'] })
    expect(await library.call({ skill: 'echo', args: { n: 'four' } })).toMatchObject({ value: { n: 'four' } })
  })
})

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

describe('published toolkits, unchanged', () => {
  async function gate(file: string, source: string, ...flags: string[]) {
    const { report } = await skillgate(
      ['run', file, '--allow', '*', '--seed', '1', '--runs', '10', ...flags],
      {
        cwd: frameworkProject({ [file]: source }),
        env: { VIRTUAL_ENV: inject('python').newest },
      },
    )
    expect(report.problems).toEqual([])
    return report.skills.filter(({ succeeded }) => succeeded > 0).map(({ name }) => name)
  }

  test("LangChain's JsonToolkit", async () => {
    const source = `import { JsonToolkit } from '@langchain/classic/agents'
      import { JsonSpec } from '@langchain/classic/tools'
      export default new JsonToolkit(new JsonSpec({ pets: { cat: 'Tom' } }))`
    expect(await gate('m.mjs', source)).toEqual(['json_list_keys', 'json_get_value'])
  })

  test("LangChain's FileManagementToolkit for Python", async () => {
    const source = `import os
from langchain_community.agent_toolkits import FileManagementToolkit
toolkit = FileManagementToolkit(root_dir=os.environ["ROOT"], selected_tools=["read_file", "write_file", "list_directory"])`
    expect(await gate('m.py', source, '--env', 'ROOT={scratch}')).toEqual([
      'read_file',
      'write_file',
      'list_directory',
    ])
  })
})
