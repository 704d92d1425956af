import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { project } from '../support/gate.ts'

const installed = join(import.meta.dirname, 'node_modules')
const packages = [
  'ai',
  'zod',
  '@anthropic-ai',
  '@langchain',
  '@llamaindex',
  '@mastra/core',
  '@modelcontextprotocol',
  '@openai',
  '@opentelemetry',
]

/** A temporary project that has the frameworks. `aliases` puts another major in a package's place. */
export function frameworkProject(
  files: Record<string, string | object>,
  aliases: Record<string, string> = {},
) {
  const root = project(files)
  mkdirSync(join(root, 'node_modules/@mastra'), { recursive: true })
  for (const name of packages)
    symlinkSync(join(installed, aliases[name] ?? name), join(root, 'node_modules', name))
  return root
}
