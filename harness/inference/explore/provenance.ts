import type { EarlierCall } from '../../core/finding.ts'
import { forEachLeaf, withValueAt } from '../../core/json.ts'
import type { Library } from '../../core/library.ts'
import { isIdentifier, parseKey } from '../names.ts'
import { valuesInResult } from '../extraction.ts'
import type { Link } from './attempt.ts'

const maxRemembered = 2000

/** A small number or short word refers to something only in a field that is named like an id. */
function forEachPossibleReference(args: unknown, visit: Parameters<typeof forEachLeaf>[1]): void {
  forEachLeaf(args, (leaf, path) => {
    const key = String(path.findLast((step) => typeof step === 'string'))
    if ((typeof leaf === 'string' && leaf.length >= 4) || isIdentifier(parseKey(key).head)) visit(leaf, path)
  })
}

/** Remembers which calls made the things that arguments refer to. */
export class Provenance {
  readonly #madeBy = new Map<string, readonly EarlierCall[]>()

  remember(value: unknown, madeBy: readonly EarlierCall[]): void {
    if (madeBy.length === 0) return
    if (this.#madeBy.size >= maxRemembered) this.#madeBy.delete(this.#madeBy.keys().next().value as string)
    this.#madeBy.set(String(value), madeBy)
  }

  rememberAll(links: readonly Link[]): void {
    for (const { known } of links) if (known.ours) this.remember(known.value, known.madeBy)
  }

  of(args: unknown): EarlierCall[] {
    const calls = new Set<EarlierCall>()
    forEachPossibleReference(args, (leaf) =>
      this.#madeBy.get(String(leaf))?.forEach((call) => calls.add(call)),
    )
    return [...calls]
  }

  /** Makes the earlier calls again, and returns the arguments with the ids that they return this time. */
  async recreate(library: Library, before: readonly EarlierCall[], args: unknown): Promise<unknown> {
    const renamed = new Map<string, string | number>()
    const rename = (original: unknown): unknown => {
      let current = original
      forEachPossibleReference(original, (leaf, path) => {
        const value = renamed.get(String(leaf))
        if (value !== undefined)
          current = withValueAt(current, path, typeof leaf === 'number' ? Number(value) : String(value))
      })
      return current
    }
    for (const earlier of before) {
      const { skill, args: earlierArgs, yields = [] } = earlier
      const outcome = await library.call({ skill, args: rename(earlierArgs) })
      const values = outcome.kind === 'ok' ? valuesInResult(outcome.value) : []
      for (const { key, value } of yields) {
        const at = values.findIndex((extracted) => extracted.key === key)
        for (const extracted of at < 0 ? [] : values.splice(at, 1)) {
          renamed.set(String(value), extracted.value)
          this.remember(extracted.value, [...this.of(earlierArgs), earlier])
        }
      }
    }
    return rename(args)
  }
}
