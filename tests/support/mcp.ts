/** The source of a bare MCP stdio server. `call` and `list` are function bodies that return a result. */
export function bareServer({ before = '', call = `return text('ok')`, list = 'return { tools }' } = {}) {
  return `
import { createInterface } from 'node:readline'
const tools = [{
  name: 'work',
  description: 'Does a piece of work of the given size.',
  inputSchema: { type: 'object', properties: { n: { type: 'integer', minimum: 0, maximum: 9 } }, required: ['n'] },
  annotations: { readOnlyHint: true, openWorldHint: false },
}]
const text = (text, isError) => ({ content: [{ type: 'text', text }], isError })
${before}
const methods = {
  initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'bare', version: '1.0.0' } }),
  'tools/list': ({ cursor }) => { ${list} },
  'tools/call': async ({ name, arguments: args }) => {
    if (name !== 'work') return text('No such tool.', true)
    const n = args?.n
    if (!Number.isInteger(n) || n < 0 || n > 9) return text('n must be an integer from 0 to 9.', true)
    ${call}
  },
}
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = await Promise.resolve(line).then(JSON.parse).then(Object, () => ({}))
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: await methods[method]?.(params ?? {}) ?? {} }))
})`
}
