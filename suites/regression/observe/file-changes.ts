import { isUtf8 } from 'node:buffer'
import { diffArrays } from 'diff'
import picomatch from 'picomatch'
import type { Effects, FileChange } from '../../../harness/core/effects.ts'
import { isObject, parseJson, type JsonObject } from '../../../harness/core/json.ts'
import { withoutTimes } from '../../../harness/oracle/comparer/index.ts'
import { layoutOf } from './shape.ts'

/** What a runtime, a store or a logger keeps for itself. */
const isBookkeeping = picomatch(
  [
    '**/{.git,.cache,.npm,__pycache__,node_modules,node-compile-cache,log,logs}{,/**}',
    '**/*{-wal,-shm,-journal,.wal,.log,.lock,.pid}',
  ],
  { dot: true },
)
const largestRead = 1 << 20
const shortText = 600

/** A file as data if it is JSON or JSON Lines, or else as text. Other files have no content that could be read. */
function contentOf(bytes: Buffer | undefined): unknown {
  if (!bytes || bytes.length > largestRead || bytes.includes(0) || !isUtf8(bytes)) return undefined
  const text = bytes.toString()
  if (!/^\s*[[{]/.test(text)) return text
  const whole = parseJson(text)
  if (whole !== undefined) return whole
  const records = text.split('\n').filter(Boolean).map(parseJson)
  return records.includes(undefined) ? text : records
}

/** Says what each call changed in the files of one instance of the library. */
export class FileChanges {
  readonly #effects: Effects
  readonly #contract: (path: string) => string
  readonly #known = new Map<string, unknown>()
  readonly #keyOf: (value: unknown) => string

  /** By a clock that runs free, a time of last change differs in one run and not in the next. */
  constructor(effects: Effects, contract: (path: string) => string, isClockHeld: boolean) {
    this.#contract = contract
    this.#effects = effects
    const print = (value: unknown): string => JSON.stringify(value) ?? ''
    this.#keyOf = isClockHeld ? print : (value) => withoutTimes(print(value))
  }

  /** Takes note of a file that skillgate has put there. */
  see(path: string): void {
    this.#known.set(path, contentOf(this.#effects.read(path)))
  }

  describe(changes: readonly FileChange[]): JsonObject {
    const described: JsonObject = {}
    for (const { path, change } of changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
      if (isBookkeeping(this.#contract(path))) continue
      const before = this.#known.get(path)
      this.see(path)
      const after = this.#known.get(path)
      if (after === undefined) {
        if (change !== 'modified') described[path] = change
      } else if (before === undefined) described[path] = { holds: after, ...this.#layoutOf(path) }
      else if (this.#keyOf(before) !== this.#keyOf(after))
        described[path] = { changes: this.#delta(before, after) }
    }
    return described
  }

  #layoutOf(path: string): { layout?: string } {
    const layout = layoutOf(String(this.#effects.read(path)))
    return layout ? { layout } : {}
  }

  /** The parts of `after` that differ, so that a record shows in the step that wrote it and in no later one. */
  #delta(before: unknown, after: unknown): unknown {
    if (
      typeof before === 'string' &&
      typeof after === 'string' &&
      after.length > shortText &&
      after.includes('\n')
    )
      return this.#edits(before.split('\n'), after.split('\n'))
    if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length)
      return this.#edits(before, after)
    const areLists = Array.isArray(before) && Array.isArray(after)
    if (!areLists && !(isObject(before) && isObject(after))) return after === undefined ? '$removed' : after
    const [old, now] = [before, after].map((whole) => new Map(Object.entries(whole as object)))
    return Object.fromEntries(
      [...new Set([...old!.keys(), ...now!.keys()])]
        .filter((key) => this.#keyOf(old!.get(key)) !== this.#keyOf(now!.get(key)))
        .map((key) => [key, this.#delta(old!.get(key), now!.get(key))]),
    )
  }

  #edits(before: unknown[], after: unknown[]): unknown {
    const parts = diffArrays(before.map(this.#keyOf), after.map(this.#keyOf), { maxEditLength: 500 })
    if (!parts) return after
    const edits: JsonObject[] = []
    let [was, is] = [0, 0]
    for (const { added, removed, count } of parts) {
      if (added) edits.push({ $at: is, $added: after.slice(is, is + count) })
      if (removed) edits.push({ $at: is, $removed: before.slice(was, was + count) })
      if (!added) was += count
      if (!removed) is += count
    }
    return edits.length === 1 ? edits[0] : edits
  }
}
