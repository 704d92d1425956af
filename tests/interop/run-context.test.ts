import { describe, expect, inject, test } from 'vitest'
import { opened } from '../support/opened.ts'
import { frameworkProject } from './project.ts'

/** For each tool of the module, how a call with no arguments ends. */
function endings(file, source, aliases = {}) {
  const config = { python: inject('python').newest }
  const callAll = async (library) => {
    const names = library.skills.map(({ name }) => name)
    const outcomes = await library.callEach(names.map((skill) => ({ skill, args: {} })))
    return Object.fromEntries(outcomes.map(({ kind, text }, at) => [names[at], `${kind}: ${text}`]))
  }
  return opened(frameworkProject({ [file]: source }, aliases), file, callAll, config)
}

const lacksUser = expect.stringMatching(/^withheld: it reads user from .*skillgate_?context/i)
const asksPerson = expect.stringMatching(/^withheld: it stops to ask .*skillgate_?resume/i)
const broken = expect.stringMatching(/^threw/)
const supplied = `\nexport const skillgateContext = { user: { name: 'Kim' } }, skillgateResume = { yes: true }`
const about = `description: 'Greets.'`

test.each([
  [
    'ai5',
    'ai',
    `tool({ ${about}, inputSchema, execute: (_, options) => use(options.experimental_context) })`,
  ],
  ['ai7', 'ai', `tool({ ${about}, inputSchema, execute: (_, { context }) => use(context) })`],
  [
    'ai',
    '@openai/agents',
    `tool({ name, ${about}, parameters: inputSchema, execute: (_, run) => use(run.context) })`,
  ],
])('the context reaches a tool (%s, %s)', async (ai, sdk, make) => {
  const source = `import { tool } from '${sdk}'; import { z } from 'zod'
    const inputSchema = z.object({})
    const uses = { greet: (c) => c.user.name, hollow: (c) => 'Hi ' + c.user, optional: (c) => c.user?.name ?? 'guest', buggy: () => null.a }
    export const tools = Object.fromEntries(Object.entries(uses).map(([name, use]) => [name, ${make}]))`
  expect(await endings('m.mjs', source, { ai })).toEqual({
    greet: lacksUser,
    hollow: lacksUser,
    optional: 'ok: guest',
    buggy: broken,
  })
  expect(await endings('m.mjs', source + supplied, { ai })).toMatchObject({ greet: 'ok: Kim' })
})

test.each([
  ['@mastra/core', '(_, { requestContext })'],
  ['mastra0', '({ runtimeContext: requestContext })'],
])('%s gets the context as its own kind', async (mastra, parameters) => {
  const source = `import { createTool } from '@mastra/core/tools'; import { z } from 'zod'
    export const greet = createTool({ id: 'greet', ${about}, inputSchema: z.object({}), execute: ${parameters} => requestContext.get('user').name })
    export const buggy = createTool({ id: 'buggy', ${about}, inputSchema: z.object({}), execute: () => null.a })`
  const aliases = { '@mastra/core': mastra }
  expect(await endings('m.mjs', source, aliases)).toEqual({ greet: lacksUser, buggy: broken })
  expect(await endings('m.mjs', source + supplied, aliases)).toMatchObject({ greet: 'ok: Kim' })
})

test('a Mastra tool that suspends is resumed', async () => {
  const source = `import { createTool } from '@mastra/core/tools'; import { z } from 'zod'
    export const ask = createTool({ id: 'ask', ${about}, inputSchema: z.object({}), execute: (_, { agent }) => agent.resumeData ?? agent.suspend({}) })
    export const typed = createTool({ id: 'typed', ${about}, inputSchema: z.object({}), requestContextSchema: z.object({ user: z.object({}) }), execute: () => 'fine' })`
  expect(await endings('m.mjs', source)).toEqual({
    ask: asksPerson,
    typed: expect.stringMatching(/^withheld/),
  })
  expect(await endings('m.mjs', source + supplied)).toEqual({ ask: 'ok: {"yes":true}', typed: 'ok: fine' })
})

describe('LangGraph', () => {
  const always = {
    streams: 'ok: sent',
    stores: 'ok: 1',
    commands: 'ok: noted',
    counts: 'ok: 2',
    buggy: broken,
  }
  const reading = ['context', 'configurable', 'state']
  const all = (names, ending) => Object.fromEntries(names.map((name) => [name, ending]))

  test('in JavaScript', async () => {
    const source = `import { tool } from '@langchain/core/tools'; import { z } from 'zod'
      import { ToolMessage } from '@langchain/core/messages'
      import { Command, getWriter, interrupt } from '@langchain/langgraph'
      const uses = {
        context: (runtime) => runtime.context.user.name,
        configurable: (config) => config.configurable.user.name,
        state: (runtime) => runtime.state.user.name,
        counts: (runtime) => String(runtime.state.messages.length),
        streams: (runtime) => (runtime.writer('a'), getWriter()('b'), 'sent'),
        stores: async ({ store }) => (await store.put(['a'], 'b', { n: 1 }), String((await store.get(['a'], 'b')).value.n)),
        commands: ({ toolCallId }) => new Command({ update: { messages: [new ToolMessage('noted', toolCallId)] } }),
        asks: () => String(interrupt('Sure?').yes),
        buggy: () => null.a,
      }
      export const tools = Object.entries(uses).map(([name, use]) => tool((_, runtime) => use(runtime), { name, schema: z.object({}) }))`
    expect(await endings('m.mjs', source)).toEqual({
      ...always,
      ...all(reading, lacksUser),
      asks: asksPerson,
    })
    expect(await endings('m.mjs', source + supplied)).toEqual({
      ...always,
      ...all(reading, 'ok: Kim'),
      asks: 'ok: true',
    })
  })

  test('in Python, imported by the handler', async () => {
    const source = `from langchain_core.tools import tool
@tool(description="Asks.")
def asks():
    from langgraph.types import interrupt
    return interrupt("Sure?")`
    expect(await endings('m.py', source)).toEqual({ asks: asksPerson })
  })

  test('in Python', async () => {
    const source = `from typing import Annotated
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolArg, InjectedToolCallId, tool
from langgraph.config import get_stream_writer
from langgraph.prebuilt import InjectedState, ToolRuntime
from langgraph.types import Command, interrupt

def context(runtime: ToolRuntime): return runtime.context["user"]
def configurable(config: RunnableConfig): return config["configurable"]["user"]
def state(state: Annotated[dict, InjectedState]): return state["user"]
def field(name: Annotated[str, InjectedState("user")]): return name
async def awaited(runtime: ToolRuntime): return runtime.state["user"]
def argument(user: Annotated[str, InjectedToolArg]): return user
def counts(runtime: ToolRuntime): return str(len(runtime.state["messages"]))
def streams(): return get_stream_writer()("a") or "sent"
def stores(runtime: ToolRuntime): return runtime.store.put(("a",), "b", {"n": 1}) or str(runtime.store.get(("a",), "b").value["n"])
def commands(call: Annotated[str, InjectedToolCallId]): return Command(update={"messages": [ToolMessage("noted", tool_call_id=call)]})
def asks(): return interrupt("Sure?")
def buggy(runtime: ToolRuntime): return {}["a"]
handlers = (context, configurable, state, field, awaited, argument, counts, streams, stores, commands, asks, buggy)
tools = [tool(handler, description="Greets.") for handler in handlers]
`
    const names = [...reading, 'field', 'awaited', 'argument']
    expect(await endings('m.py', source)).toEqual({ ...always, ...all(names, lacksUser), asks: asksPerson })
    const given = `${source}skillgate_context = {"user": "Kim"}\nskillgate_resume = "yes"`
    expect(await endings('m.py', given)).toEqual({ ...always, ...all(names, 'ok: Kim'), asks: 'ok: yes' })
  })
})
