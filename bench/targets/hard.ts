// An MCP stdio server with one of the hard cases, named by its first argument.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

interface HardCase {
  /** The schema of the one argument, `input`. */
  input?: object
  definitions?: object
  answer?: () => string
  hasEndlessPages?: boolean
  start?: () => void
}

const nested = (depth: number): object =>
  Array.from({ length: depth }).reduce<object>(
    (inner) => ({ type: 'object', properties: { inner }, required: ['inner'] }),
    { type: 'string' },
  )
const node = { $ref: '#/$defs/node' }

const cases: Record<string, () => HardCase> = {
  recursive: () => ({
    input: node,
    definitions: { node: { type: 'object', properties: { left: node, right: node, all: { items: node } } } },
  }),
  endless: () => ({
    input: node,
    definitions: { node: { type: 'object', properties: { next: node }, required: ['next'] } },
  }),
  deep: () => ({ input: nested(60) }),
  deeper: () => ({ input: nested(400) }),
  backtracking: () => ({ input: { type: 'string', pattern: '^(\\w+\\s?)+$' } }),
  enum: () => ({ input: { enum: Array.from({ length: 10_000 }, (_, index) => `value-${index}`) } }),
  huge: () => ({ answer: () => 'x'.repeat(200e6) }),
  pages: () => ({ hasEndlessPages: true }),
  stubborn: () => ({
    start() {
      process.on('SIGTERM', () => {})
      spawn('sleep', ['60'], { detached: true, stdio: 'ignore' })
      setTimeout(() => process.exit(), 60_000)
    },
  }),
}

const { input = { type: 'string' }, definitions, answer, hasEndlessPages, start } = cases[process.argv[2]!]!()
const tool = {
  name: 'inspect',
  description: 'Inspects the given input.',
  inputSchema: { type: 'object', properties: { input }, required: ['input'], $defs: definitions },
  annotations: { readOnlyHint: true, openWorldHint: false },
}
let pages = 0

const methods: Record<string, () => object> = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'hard', version: '1.0.0' },
  }),
  'tools/list': () => (hasEndlessPages ? { tools: [], nextCursor: String(++pages) } : { tools: [tool] }),
  'tools/call': () => ({ content: [{ type: 'text', text: answer?.() ?? 'inspected' }] }),
}

start?.()
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line) as { id?: number; method: string }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.() ?? {} }))
})
