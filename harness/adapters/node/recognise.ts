import type { SkillAdapter } from '../../core/adapter.ts'
import { isObject, type JsonObject } from '../../core/json.ts'

export interface Recognised {
  adapter: SkillAdapter
  framework?: string
}

/** The adapter that a module's exports amount to. */
export async function recognise(exports: JsonObject): Promise<Recognised> {
  const adapter = [exports.default, exports].find(
    (value) => isObject(value) && typeof value.skills === 'function' && typeof value.call === 'function',
  )
  if (adapter) return { adapter: adapter as SkillAdapter }
  throw new Error(
    `Its default export needs skills() and call(name, args). It exports: ${Object.keys(exports).join(', ') || 'nothing'}.`,
  )
}
