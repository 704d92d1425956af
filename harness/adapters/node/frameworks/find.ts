import { parse } from 'node:path'
import { isObject, type JsonObject } from '../../../core/json.ts'
import { nameOf } from '../../declarations.ts'
import { anthropic } from './anthropic.ts'
import type { Framework } from './framework.ts'
import { langchain } from './langchain.ts'
import { llamaindex } from './llamaindex.ts'
import { isMastraFlow, mastra } from './mastra.ts'
import { openaiAgents } from './openai-agents.ts'
import { plain } from './plain.ts'
import { isProviders, unknown } from './unknown.ts'
import { vercel } from './vercel.ts'

/** The last two go by the commonest keys, which the others' tools have too. */
const frameworks = [langchain, openaiAgents, mastra, anthropic, llamaindex, vercel, plain]

export interface Found {
  key: string
  tool: JsonObject
  framework: Framework
}

type Entry = [key: string, value: unknown]

export function frameworkOf(value: unknown): Framework | undefined {
  return isObject(value) && !isMastraFlow(value) ? frameworks.find(({ owns }) => owns(value)) : undefined
}

function ownName(tool: unknown): string | undefined {
  const { name, id } = Object(tool)
  return [nameOf(tool), name, id].find((candidate) => typeof candidate === 'string' && candidate !== '')
}

function asTool([key, tool]: Entry): Found[] {
  const framework = frameworkOf(tool)
  return framework ? [{ key, tool: tool as JsonObject, framework }] : []
}

/** If any entry is a known tool, so are the others meant to be: all of a roster's, or else those with a description. */
function toolsAmong(entries: Entry[], isRoster: boolean): Found[] {
  if (!entries.some(([, value]) => frameworkOf(value))) return []
  return entries.flatMap(([key, value]) => {
    const tool: JsonObject = Object(value)
    const isMeant =
      tool === value && !isProviders(tool) && !isMastraFlow(tool) && (isRoster || tool.description)
    const framework = frameworkOf(value) ?? (isMeant ? unknown : undefined)
    return framework ? [{ key, tool, framework }] : []
  })
}

/** The tools in a list, a record, a toolkit or an agent. */
async function toolsIn(holder: unknown, isRoster = false): Promise<Found[]> {
  if (Array.isArray(holder))
    return toolsAmong(
      holder.map((tool, index) => [ownName(tool) ?? String(index), tool]),
      true,
    )
  if (!isObject(holder)) return []
  // An MCP client has a listTools() too, which goes to its server.
  const list =
    typeof holder.getInstructions === 'function' ? (holder.listTools ?? holder.getTools) : holder.getTools
  if (typeof list === 'function') return toolsIn(await list.call(holder), true)
  const own = toolsAmong(Object.entries(holder), isRoster)
  return own.length > 0 ? own : toolsIn(holder.tools, true)
}

/** A module's `tools`, which are what its agent gets, or else every tool that it exports. */
export async function findTools(exports: JsonObject, file: string): Promise<Found[]> {
  const listed = await toolsIn(exports.tools, true)
  if (listed.length > 0) return listed
  // The context may be anything, such as an object with tools of its own.
  const offered = Object.entries(exports).filter(([key]) => key !== 'skillgateContext')
  const named = offered.map(([key, value]): Entry => [
    ownName(value) ?? (key === 'default' ? parse(file).name : key),
    value,
  ])
  const held = await Promise.all(offered.map(([, value]) => toolsIn(value)))
  // A tool that is exported alone and in a record as well is one skill, with the record's name for it.
  const seen = new Set<unknown>()
  return [...held, ...named.map(asTool)].flatMap((group) => {
    const fresh = group.filter(({ tool }) => !seen.has(tool))
    for (const { tool } of fresh) seen.add(tool)
    return fresh
  })
}
