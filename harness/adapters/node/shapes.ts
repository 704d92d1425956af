// The shapes of module that need no adapter. An adapter's host never loads this file.
import type { SkillAdapter } from '../../core/adapter.ts'
import { isObject, type JsonObject } from '../../core/json.ts'
import { shellWord } from '../../evidence/text.ts'
import { functionsIn, nameOf } from '../declarations.ts'
import { frameworkOf } from './frameworks/find.ts'
import { adaptTools } from './frameworks/index.ts'
import { isMcpServer } from './mcp-server.ts'
import { holdersIn, listExports, noSkills, type Recognised } from './recognise.ts'
import { withJsonSchema } from './standard-schema.ts'

const observers = ['name', 'version', 'parse', 'parseArguments', 'bridges', 'faults', 'classify']
/** A framework's module was not written for skillgate and may mean anything by these, so they are not run. */
const lifecycle = ['setup', 'teardown', 'reset']

const adapterToWrite = `    import { tools, run } from './my-library.js'
    export default {
      skills: () => tools, // [{ name, description, parameters }]
      call: (name, args) => run(name, args),
    }`

/** An adapter's optional members. A function named like a skill is its handler, which only `--allow` may call. */
function membersOf(holders: JsonObject[], names: string[], declarations: readonly unknown[]): object {
  const skills = new Set(functionsIn(declarations).map(nameOf))
  const members = names.flatMap((name) => {
    const owner = holders.find((holder) => holder[name] !== undefined)
    const member = skills.has(name) ? undefined : owner?.[name]
    if (name === 'name' || name === 'version') return typeof member === 'string' ? [[name, member]] : []
    if (name === 'bridges' || name === 'faults') return isObject(member) ? [[name, member]] : []
    return typeof member === 'function' ? [[name, member.bind(owner)]] : []
  })
  return Object.fromEntries(members)
}

async function declarationsOf(holder: JsonObject): Promise<object[]> {
  const tools: unknown = await (typeof holder.tools === 'function' ? holder.tools() : holder.tools)
  const list = isObject(tools)
    ? Object.entries(tools).map(([name, tool]) => ({ name, ...Object(tool) }))
    : tools
  return Array.isArray(list)
    ? list.map((tool) => (isObject(tool) ? withJsonSchema(tool) : tool))
    : (list as never)
}

async function toolsWithExecute(holder: JsonObject, holders: JsonObject[]): Promise<Recognised> {
  const declared = await declarationsOf(holder)
  const members = membersOf([holder, ...holders], [...observers, ...lifecycle], [declared].flat())
  const call = (holder.execute as SkillAdapter['call']).bind(holder)
  return { adapter: { ...members, skills: () => declarationsOf(holder), call } }
}

function findServer(exports: JsonObject): Recognised['server'] {
  const servers = Object.entries(exports).filter(([, value]) => isMcpServer(value))
  const chosen = servers.find(([name]) => name === 'default') ?? servers.find(([name]) => name === 'server')
  if (!chosen && new Set(servers.map(([, server]) => server)).size > 1)
    throw new Error(
      `It exports several MCP servers: ${servers.map(([name]) => name).join(', ')}. Make the one to check the default export.`,
    )
  return (chosen ?? servers[0])?.[1] as Recognised['server']
}

function unrecognised(exports: JsonObject, file: string): Error {
  if (process.stdin.listenerCount('data') > 0) {
    const command = `${/js$/i.test(file) ? 'node' : 'npx tsx'} ${shellWord(file)}`
    return new Error(
      `It starts a server on stdio when it is imported. Export the server object, or run it as a command: skillgate run -- ${command}`,
    )
  }
  return new Error(
    `No skills were recognised in it. It exports: ${listExports(exports)}.
skillgate knows tools of the Vercel AI SDK, LangChain, Mastra, LlamaIndex, the OpenAI Agents SDK and the Anthropic SDK, an MCP server object, and \`tools\` with \`execute(name, args)\`. It calls no factory: export what yours returns. For anything else, write an adapter:

${adapterToWrite}`,
  )
}

export async function recogniseShape(exports: JsonObject, file: string): Promise<Recognised> {
  const holders = holdersIn(exports)
  const executor = holders.find(({ tools, execute }) => tools != null && typeof execute === 'function')
  if (executor) return toolsWithExecute(executor, holders)

  // Node finds only some of a CommonJS module's exports by name. A framework's object has methods of its own.
  const modules = holders.filter(
    (holder) =>
      holder === exports || (Object.getPrototypeOf(holder) === Object.prototype && !frameworkOf(holder)),
  )
  const exported: JsonObject = Object.assign({}, ...modules.toReversed())
  const server = findServer(exported)
  if (server) return { adapter: { ...noSkills, ...membersOf(modules, observers, []) }, server }

  const tools = await adaptTools(exported, file)
  if (!tools) throw unrecognised(exports, file)
  const members = membersOf(modules, observers, await tools.adapter.skills())
  return { ...tools, adapter: { ...members, ...tools.adapter } }
}
