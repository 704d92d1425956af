import type { SkillAdapter } from '../../core/adapter.ts'
import { isObject, type JsonObject } from '../../core/json.ts'
import type { McpServer } from './mcp-server.ts'

export interface Recognised {
  adapter: SkillAdapter
  framework?: string
  /** It answers for the skills, in the adapter's place. */
  server?: McpServer
}

export const noSkills: SkillAdapter = { skills: () => [], call: () => undefined }

/** Where a module's exports may be: its default export, which CommonJS may wrap once more, and its named ones. */
export function holdersIn(exports: JsonObject): JsonObject[] {
  const { default: main } = exports
  // oxlint-disable-next-line no-underscore-dangle
  return [isObject(main) && main.__esModule && main.default, main, exports].filter(isObject)
}

export function listExports(exports: JsonObject): string {
  const { default: main } = exports
  const inner = isObject(main) && Object.keys(main).join(', ')
  const names = Object.keys(exports).map((name) =>
    name === 'default' && inner ? `default (with ${inner})` : name,
  )
  return names.join(', ') || 'nothing'
}

/** The adapter that a module's exports amount to. */
export async function recognise(exports: JsonObject, file: string): Promise<Recognised> {
  const adapter = holdersIn(exports).find(
    ({ skills, call }) => typeof skills === 'function' && typeof call === 'function',
  )
  if (adapter) return { adapter: adapter as unknown as SkillAdapter }
  return (await import('./shapes.ts')).recogniseShape(exports, file)
}

/** One function of a module, offered as a parser. */
export function parserAlone(exports: JsonObject, name: string): Recognised {
  const path = name.split('.')
  const member = path.pop() as string
  const owner = holdersIn(exports)
    .toReversed()
    .map((holder) => path.reduce((outer, key) => Object(outer[key]), holder))
    .find((holder) => typeof holder[member] === 'function')
  if (!owner) throw new Error(`It exports no function named "${name}". It exports: ${listExports(exports)}.`)
  return {
    adapter: { ...noSkills, parse: (owner[member] as NonNullable<SkillAdapter['parse']>).bind(owner) },
  }
}

/** A skill package's bridge file, which exports a function for each platform. */
export function bridgesAlone(exports: JsonObject): Recognised {
  const holders = holdersIn(exports).flatMap((holder) => [holder, holder.bridges].filter(isObject))
  const bridges = ['web', 'cli', 'discord', 'slack'].flatMap((platform) => {
    const owner = holders.find((holder) => typeof holder[platform] === 'function')
    return owner ? [[platform, (owner[platform] as () => unknown).bind(owner)]] : []
  })
  return { adapter: { ...noSkills, bridges: Object.fromEntries(bridges) } }
}
