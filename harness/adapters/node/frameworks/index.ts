import { createRequire } from 'node:module'
import { parse } from 'node:path'
import type { SkillAdapter } from '../../../core/adapter.ts'
import { isObject, type JsonObject } from '../../../core/json.ts'
import { declaredSchemaOf } from '../../declarations.ts'
import { Refusal, Withheld } from '../answers.ts'
import { isStandardSchema } from '../standard-schema.ts'
import type { Framework, FrameworkTool, ProjectImport } from './framework.ts'
import { langchain } from './langchain.ts'
import { openaiAgents } from './openai-agents.ts'
import { plain } from './plain.ts'
import { vercel } from './vercel.ts'

const frameworks = [langchain, openaiAgents, vercel, plain]

interface Found {
  key: string
  tool: JsonObject
  framework: Framework
}

function ownName(tool: unknown): string | undefined {
  return isObject(tool) ? [tool.name, tool.id].find((name) => typeof name === 'string') : undefined
}

function asTool([key, tool]: [string, unknown]): Found[] {
  const framework = isObject(tool) && frameworks.find(({ owns }) => owns(tool))
  return framework ? [{ key, tool, framework }] : []
}

/** The tools in a list, a record, a toolkit or an agent. */
async function toolsIn(holder: unknown): Promise<Found[]> {
  if (Array.isArray(holder))
    return holder.flatMap((tool, index) => asTool([ownName(tool) ?? String(index), tool]))
  if (!isObject(holder)) return []
  if (typeof holder.getTools === 'function') return toolsIn(await holder.getTools())
  const own = Object.entries(holder).flatMap(asTool)
  return own.length > 0 ? own : toolsIn(holder.tools)
}

/** A module's `tools`, which are what its agent gets, or else every tool that it exports. */
async function findTools(exports: JsonObject, file: string): Promise<Found[]> {
  const listed = await toolsIn(exports.tools)
  if (listed.length > 0) return listed
  const named = Object.entries(exports).map(([key, value]): [string, unknown] => [
    ownName(value) ?? (key === 'default' ? parse(file).name : key),
    value,
  ])
  const groups = [...(await Promise.all(Object.values(exports).map(toolsIn))), ...named.map(asTool)]
  // A tool that is exported alone and in a record as well is one skill, with the record's name for it.
  const seen = new Set<unknown>()
  return groups.flatMap((group) => {
    const fresh = group.filter(({ tool }) => !seen.has(tool))
    for (const { tool } of fresh) seen.add(tool)
    return fresh
  })
}

/** Many packages have one build for `import` and another for `require`, each with its own state. */
function importerFor(file: string): ProjectImport {
  const require = createRequire(file)
  const isCommonJs = /\.c?js$/i.test(file) && require.resolve(file) in require.cache
  return async (specifier) =>
    isCommonJs
      ? require(specifier)
      : (await import('jiti')).createJiti(file, { interopDefault: false }).import(specifier)
}

function isInstalled(file: string, specifier: string): boolean {
  try {
    return Boolean(createRequire(file).resolve(`${specifier}/package.json`))
  } catch {
    return false
  }
}

async function wrapAll(found: Found[], file: string): Promise<FrameworkTool[]> {
  const importPackage = importerFor(file)
  const opened = new Map<Framework, ReturnType<Framework['open']>>()
  return Promise.all(
    found.map(async ({ key, tool, framework }) => {
      if (!opened.has(framework)) opened.set(framework, framework.open(importPackage))
      return (await opened.get(framework)!)(tool as never, key)
    }),
  )
}

function doorTo(tools: FrameworkTool[]): SkillAdapter {
  const byName = new Map(tools.map((tool) => [tool.declaration.name, tool]))
  return {
    skills: () => tools.map(({ declaration }) => declaration),
    call(name, args) {
      const tool = byName.get(name)
      if (!tool)
        return new Refusal(`There is no tool named ${name}. The tools are: ${[...byName.keys()].join(', ')}.`)
      return tool.hasHandler ? tool.call(args) : new Withheld('it has no execute(), so the client runs it')
    },
  }
}

/** An adapter for the frameworks' tools among a module's exports, if there are any. */
export async function adaptTools(
  exports: JsonObject,
  file: string,
): Promise<{ adapter: SkillAdapter; framework: string } | undefined> {
  // The AI SDK's tools are plain objects, so in a project without it they are some other kind.
  const hasSdk = isInstalled(file, 'ai')
  const found = (await findTools(exports, file))
    .map((one) =>
      one.framework === vercel && !hasSdk && isStandardSchema(declaredSchemaOf(one.tool))
        ? { ...one, framework: plain }
        : one,
    )
    .filter(({ framework, tool }) => framework.owns(tool))
  if (found.length === 0) return undefined
  const framework = [...new Set(found.map((one) => one.framework.name))].join(', ')
  return { adapter: doorTo(await wrapAll(found, file)), framework }
}
