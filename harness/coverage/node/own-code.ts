import { createRequire } from 'node:module'
import type { Setup } from '../protocol.ts'

const { realpathSync }: typeof import('node:fs') = createRequire(import.meta.url)('node:fs')

const installed = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//
/** These run the library's code, and are no part of it. */
const runners =
  /^(?:np[mx]|pnpm|yarn|corepack|tsx|ts-node|jiti|vite-node|nodemon|dotenv-cli|cross-env|skillgate)$/
/** Their other packages are frameworks, where another maker's would be the rest of the library. */
const frameworkScopes = /^@(?:modelcontextprotocol|langchain|openai|anthropic-ai|mastra|llamaindex)\//

const packageOf = (file: string): string | undefined => installed.exec(file)?.[1]

function realPath(file: string | undefined): string {
  try {
    return realpathSync(file ?? '')
  } catch {
    return ''
  }
}

/** The library is all that is not installed, the package that was started, and the others of its scope. */
export function ownCodeTest(
  { ignored, packages, target }: Setup,
  entry: string | undefined,
): (file: string) => boolean {
  const started = [entry, target]
    .flatMap((file) => packageOf(realPath(file)) ?? [])
    .filter((name) => !runners.test(name))
  const scopes = started.flatMap((name) => (frameworkScopes.test(name) ? [] : (/^@[^/]+\//.exec(name) ?? [])))
  const own = new Set([...started, ...packages])
  return (file) => {
    if (!file.startsWith('/') || ignored.some((start) => file.startsWith(start))) return false
    const name = packageOf(file)
    return name === undefined || own.has(name) || scopes.some((scope) => name.startsWith(scope))
  }
}
