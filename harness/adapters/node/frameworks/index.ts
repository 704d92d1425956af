import { createRequire } from 'node:module'
import type { SkillAdapter } from '../../../core/adapter.ts'
import type { JsonObject } from '../../../core/json.ts'
import { declaredSchemaOf } from '../../declarations.ts'
import { Refusal, Withheld } from '../answers.ts'
import { isStandardSchema } from '../standard-schema.ts'
import { findTools, type Found } from './find.ts'
import type { Framework, FrameworkTool, ProjectImport } from './framework.ts'
import { plain } from './plain.ts'
import { RunContext, type Supplied } from './run-context.ts'
import { unknown } from './unknown.ts'
import { vercel } from './vercel.ts'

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

const noHandler = new Withheld(
  'it has no execute(). Unless the client runs it, give it one or write an adapter',
)

function adapterFor(tools: FrameworkTool[], supplied: Supplied): SkillAdapter {
  const byName = new Map(tools.map((tool) => [tool.declaration.name, tool]))
  return {
    skills: () => tools.map(({ declaration }) => declaration),
    call(name, args) {
      const tool = byName.get(name)
      if (!tool)
        return new Refusal(`There is no tool named ${name}. The tools are: ${[...byName.keys()].join(', ')}.`)
      const context = new RunContext(supplied)
      return tool.hasHandler ? context.settle(tool.call(args, context)) : noHandler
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
  const found = (await findTools(exports, file)).map((one) => {
    if (one.framework !== vercel || hasSdk || !isStandardSchema(declaredSchemaOf(one.tool))) return one
    return { ...one, framework: plain.owns(one.tool) ? plain : unknown }
  })
  if (found.every((one) => one.framework === unknown)) return undefined
  const framework = [...new Set(found.map((one) => one.framework.name))].join(', ')
  return { adapter: adapterFor(await wrapAll(found, file), exports), framework }
}
