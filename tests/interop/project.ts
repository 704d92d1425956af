import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { project } from '../support/gate.ts'

const installed = join(import.meta.dirname, 'node_modules')

/** A temporary project that has the frameworks, with `ai` standing for one of the AI SDK's majors. */
export function frameworkProject(files: Record<string, string | object>, ai = 'ai') {
  const root = project(files)
  mkdirSync(join(root, 'node_modules'))
  for (const name of ['ai', 'zod', '@langchain', '@modelcontextprotocol', '@openai'])
    symlinkSync(join(installed, name === 'ai' ? ai : name), join(root, 'node_modules', name))
  return root
}
