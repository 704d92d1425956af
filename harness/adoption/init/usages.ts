// How a project tells MCP clients to start its server.
import { existsSync, readdirSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { isObject, type JsonObject } from '../../core/json.ts'
import { objectIn, objectsIn, textOf, type Candidate } from './candidate.ts'
import { standInFor, valueFor } from './stand-ins.ts'

/** What follows the program's name. */
export interface Usage {
  args: string[]
  env: Record<string, string>
}

const clientConfigs = ['.mcp.json', '.vscode/mcp.json', '.cursor/mcp.json']
const projectFolder =
  /\$\{(?:workspaceFolder|workspaceRoot|CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR|PWD)(?::-[^}]*)?\}/g
const loopback = /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])[:/]/i

const wordsIn = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : [])

function serversIn(config: JsonObject): JsonObject[] {
  const nested = isObject(config.mcp) ? config.mcp.servers : undefined
  return objectsIn(config.mcpServers ?? config.servers ?? nested ?? config)
}

function envOf({ env }: JsonObject): Record<string, string> {
  const entries = Object.entries(isObject(env) ? env : {})
  return Object.fromEntries(
    entries.map(([name, value]) => [name, valueFor(name, String(value).replace(projectFolder, '.'))]),
  )
}

const argumentsOf = (words: readonly string[]): string[] =>
  words.map((word, at) => {
    const [, flag, value] = /^(--[\w-]+)=(.*)/s.exec(word) ?? []
    if (flag) return `${flag}=${valueFor(flag, value)}`
    return word.startsWith('-')
      ? word
      : valueFor(words[at - 1]?.startsWith('-') ? words[at - 1]! : 'folder', word)
  })

const registryPackages = (folder: string): JsonObject[] =>
  objectsIn(objectIn(textOf(join(folder, 'server.json'))).packages)

/** The registry's early format has its keys in snake case. */
function usageInRegistry(entry: JsonObject): Usage {
  const needed = (list: unknown): JsonObject[] =>
    objectsIn(list).filter((input) => input.isRequired || input.is_required || input.value !== undefined)
  const valueOf = (input: JsonObject): string => {
    const name = String(input.name ?? input.valueHint ?? input.value_hint ?? 'folder')
    const written = input.value ?? input.default ?? wordsIn(input.choices)[0]
    if (input.format === 'filepath' && input.value === undefined)
      return standInFor(name).startsWith('{scratch}') ? standInFor(name) : '{scratch}'
    return valueFor(name, written ?? (input.format === 'number' ? 1 : ''))
  }
  const args = needed(entry.packageArguments ?? entry.package_arguments).flatMap((input) =>
    input.type === 'named' ? [String(input.name).replace(/^(?!-)/, '--'), valueOf(input)] : valueOf(input),
  )
  const variables = needed(entry.environmentVariables ?? entry.environment_variables)
  return { args, env: Object.fromEntries(variables.map((input) => [input.name, valueOf(input)])) }
}

/** After `npx -y package`, `uvx package` or `node script` come the server's own arguments. */
function usageInClientConfig(server: JsonObject): Usage[] {
  if (typeof server.command !== 'string' || /^(?:docker|podman|cmd|wsl)$/.test(server.command)) return []
  const words = wordsIn(server.args)
  const isRunner = /^(?:npx|bunx?|uvx?|pipx|node|tsx|deno|python[\d.]*)$/.test(basename(server.command))
  const program = words.findIndex(
    (word, at) =>
      !/^(?:-|run$)/.test(word) &&
      !/^--(?:from|directory|with[\w-]*|python|project|[\w-]*package|env-file)$/.test(words[at - 1] ?? ''),
  )
  if (words[program]?.includes('mcp-remote')) return []
  return [{ args: argumentsOf(isRunner ? words.slice(program + 1) : words), env: envOf(server) }]
}

function serversInReadme(folder: string): JsonObject[] {
  const readme = readdirSync(folder).find((name) => /^readme(?:\.md)?$/i.test(name))
  const blocks = textOf(join(folder, readme ?? 'README.md')).matchAll(/^ *```\w*\n([^]*?)^ *```/gm)
  return [...blocks].flatMap(([, text = '']) => serversIn(objectIn(/^\s*"/.test(text) ? `{${text}}` : text)))
}

/** From server.json, and the README's examples of a client's config. */
export function usagesIn(folder: string): Usage[] {
  // An example may name several of its reader's folders.
  const withOneFolder = ({ args, env }: Usage): Usage => ({
    args: args.filter((word, at) => word !== '{scratch}' || args[at - 1] !== word),
    env,
  })
  const overStdio = ({ transport }: JsonObject): boolean => !isObject(transport) || transport.type === 'stdio'
  return [
    ...registryPackages(folder).filter(overStdio).map(usageInRegistry),
    ...serversInReadme(folder).flatMap(usageInClientConfig).map(withOneFolder),
  ]
}

/** These files also list the servers that the project's developers only use. */
function runsOwnCode(command: readonly string[], folder: string): boolean {
  const isOwn = (path: string): boolean =>
    existsSync(resolve(folder, path)) && !/^\.\.|node_modules/.test(relative(folder, resolve(folder, path)))
  const [program = '', ...words] = command
  const module = words.includes('-m') ? words[words.indexOf('-m') + 1]?.split('.')[0] : undefined
  const isFetched =
    /^(?:npx|bunx|uvx|docker|podman)$/.test(program) &&
    !/^(?:tsx|ts-node|jiti)$/.test(words.find((word) => !word.startsWith('-')) ?? '')
  return (
    !isFetched &&
    ((program.includes('/') && !program.includes('/bin/python') && isOwn(program)) ||
      words.some((word) => /\.(?:[cm]?[jt]s|py|go|rb|php|jar|sh)$/.test(word) && isOwn(word)) ||
      (module !== undefined && [module, `${module}.py`, `src/${module}`].some(isOwn)) ||
      (/^(?:uv|poetry|npm|pnpm|yarn|go|cargo)$/.test(program) &&
        words.some((word) => word === 'run' || word === 'start') &&
        !words.some((word) => /^\/|^\.\.|@/.test(word))))
  )
}

const configuredServers = (root: string): JsonObject[] =>
  clientConfigs.flatMap((file) => serversIn(objectIn(textOf(join(root, file)))))

/** The commands in the project's own config for MCP clients that run its own code. */
export function findConfiguredServers(root: string): Candidate[] {
  const portable = (word: string): string =>
    word
      .replace(projectFolder, '.')
      .replaceAll(`${root}/`, './')
      .replace(/\$\{\w+:-([^}]*)\}/g, '$1')
  return configuredServers(root).flatMap((server) => {
    if (typeof server.command !== 'string') return []
    const words = [server.command, ...wordsIn(server.args)].map(portable)
    const cwd = typeof server.cwd === 'string' ? relative(root, resolve(root, portable(server.cwd))) : ''
    if (cwd.startsWith('..') || !runsOwnCode(words, join(root, cwd))) return []
    const filled = argumentsOf(words)
    const command = words.map((word, at) => (word.includes('${') ? filled[at]! : word))
    return { target: cwd ? { command, cwd } : { command }, env: envOf(server) }
  })
}

/** A server that is already up on this machine, at an address that the project gives. */
export function findLocalAddresses(root: string): Candidate[] {
  const remotes = objectsIn(objectIn(textOf(join(root, 'server.json'))).remotes)
  const transports = registryPackages(root).map(({ transport }) => transport)
  return [...remotes, ...objectsIn(transports), ...configuredServers(root)].flatMap(({ url }) =>
    typeof url === 'string' && loopback.test(url) ? { target: url, advice: 'Start the server first.' } : [],
  )
}
