import { describe, expect, inject, test } from 'vitest'
import { skillgate } from '../support/gate.ts'
import { opened } from '../support/opened.ts'
import { probe } from './probe.ts'
import { frameworkProject } from './project.ts'

const handler = `({ n }) => { if (n === 0) throw new Error('n may not be 0.'); return n === 1 ? n.a.b : { half: n / 2 } }`
const schema = `z.object({ n: z.number().describe('A number.') })`
const hints = '{ readOnlyHint: true, openWorldHint: false }'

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

test('a Mastra tool that needs the instance is withheld, and is no crash', async () => {
  const source = `import { createTool } from '@mastra/core/tools'
    export const ask = createTool({ id: 'ask', description: 'Asks.', execute: (_, { mastra }) => mastra.getAgent('a') })`
  await opened(frameworkProject({ 'm.mjs': source }), 'm.mjs', async (library) => {
    expect(await library.call({ skill: 'ask', args: {} })).toMatchObject({ kind: 'withheld' })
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
