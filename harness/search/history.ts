import type { Outcome } from '../core/call.ts'
import { mapStrings, valueAt, withValueAt } from '../core/json.ts'
import type { Library } from '../core/library.ts'
import type { Reference, Sequence } from '../core/sequence.ts'
import { succeeded } from '../oracle/classifier.ts'
import { locate, placeFiles, valueIn } from '../sequence/index.ts'
import { marksIn, replaceMarks } from './marks.ts'
import type { Draft, Entry, Link, Token } from './types.ts'

const maxLineage = 36

const isEntry = (step: Draft): step is Entry => 'outcome' in step

/** The answer that a token came from, however many calls have passed it on. */
function answerBehind(token: Token): Entry | undefined {
  const { origin, entry } = token.inherits ?? token
  return origin === 'answer' || origin === 'refusal' ? entry : undefined
}

/** The calls that a call builds on, in order. A long chain keeps its first and its last. */
export function lineageOf(draft: Draft): Entry[] {
  const found = new Set<Draft>([draft])
  for (const { after, links } of found) {
    for (const entry of after) found.add(entry)
    for (const { token } of links) if (token.entry) found.add(token.entry)
  }
  found.delete(draft)
  const entries = [...found].filter(isEntry).sort((one, other) => one.index - other.index)
  return entries.toSpliced(maxLineage / 2, Math.max(0, entries.length - maxLineage))
}

/** The first of those that build on the fewest calls. */
export function simplestOf(entries: readonly Entry[]): Entry | undefined {
  const lengths = entries.map((entry) => lineageOf(entry).length)
  return entries[lengths.indexOf(Math.min(...lengths))]
}

/** Entries as steps that can be made again. A link to an answer that is among them becomes a reference. */
export function sequenceFrom(steps: readonly (Draft | Entry)[]): Sequence {
  const positions = new Map(steps.map((step, position) => [step, position]))
  return steps.map(({ skill, args, links, files }, position) => {
    const references = links.flatMap(({ at, token }): Reference[] => {
      const source = answerBehind(token)
      const step = source && positions.get(source)
      const locator = step !== undefined && step < position && locate(source!.outcome, token.value)
      const part = String(token.value)
      return locator ? [{ at, step, ...locator, ...(String(valueAt(args, at)) !== part && { part }) }] : []
    })
    return {
      skill,
      args,
      ...(references.length > 0 && { references }),
      ...(files.length > 0 && { files: [...files] }),
    }
  })
}

/** Makes calls again under new names, and keeps track of what became of each name and id. */
export class Copy {
  readonly #entries = new Map<Draft, Entry>()
  readonly #marks = new Map<string, string>()
  readonly #newMark: () => string

  constructor(newMark: () => string) {
    this.#newMark = newMark
  }

  /** Gives new names to all that `steps` were the first to name. */
  rename(steps: readonly Draft[]): this {
    const inside = new Set(steps)
    const foreign = new Set(
      steps.flatMap(({ links, after }) => [
        ...links.flatMap(({ token: { entry, origin, value } }) =>
          (entry ? inside.has(entry) : origin === 'content') ? [] : marksIn(value),
        ),
        ...after.flatMap((earlier) =>
          inside.has(earlier) ? [] : marksIn(earlier.files.map(({ path }) => path)),
        ),
      ]),
    )
    for (const mark of marksIn(steps.map(({ args, files }) => [args, files])))
      if (!foreign.has(mark) && !this.#marks.has(mark)) this.#marks.set(mark, this.#newMark())
    return this
  }

  note(original: Draft, copy: Entry): void {
    this.#entries.set(original, copy).set(copy, copy)
  }

  /** Whether it has been copied, or is a copy. */
  has(entry: Entry): boolean {
    return this.#entries.has(entry)
  }

  of({ skill, args: original, links, after, files, changed }: Draft): Draft {
    let args = this.#renamed(original)
    const moved = links.map(({ at, token }): Link => {
      const now = this.#tokenNow(token)
      const [present, stale] = [valueAt(args, at), String(this.#renamed(token.value))]
      const value =
        typeof present === 'string' ? present.replace(stale, () => String(now.value)) : Number(now.value)
      if (stale !== String(now.value) && !Number.isNaN(value)) args = withValueAt(args, at, value)
      return { at, token: now }
    })
    const earlier = after.map((entry) => this.#entries.get(entry) ?? entry)
    return { skill, args, links: moved, after: earlier, files: this.#renamed(files), changed }
  }

  #tokenNow(token: Token): Token {
    // A piece of the call's own sample file.
    if (!token.entry)
      return token.origin === 'content' ? { ...token, value: this.#renamed(token.value) } : token
    const entry = this.#entries.get(token.entry)
    if (!entry || entry === token.entry) return token
    if (token.inherits) {
      const inherits = this.#tokenNow(token.inherits)
      return { ...token, entry, inherits, value: inherits.value }
    }
    const locator =
      answerBehind(token) && marksIn(token.value).length === 0 && locate(token.entry.outcome, token.value)
    const shown = locator ? valueIn(entry.outcome, this.#renamed(locator)) : undefined
    const value = typeof shown === 'string' || typeof shown === 'number' ? shown : this.#renamed(token.value)
    return { ...token, entry, value }
  }

  #renamed<Value>(value: Value): Value {
    return mapStrings(value, (text) => replaceMarks(text, (mark) => this.#marks.get(mark) ?? mark))
  }
}

/** Every call of a search, in order. They act on one state while it lasts, as a restart costs as much as hundreds of calls. */
export class History {
  readonly entries: Entry[] = []
  /** The index of the first call on each later state. */
  readonly resets: number[] = []
  readonly #library: Library
  readonly #marks = new Map<Entry, string[]>()

  constructor(library: Library) {
    this.#library = library
  }

  /** One after another. Reads that need no file are pipelined. */
  async send(drafts: readonly Draft[]): Promise<Entry[]> {
    const outcomes: Outcome[] = []
    while (outcomes.length < drafts.length) {
      const start = outcomes.length
      const end = drafts.findIndex(({ files }, at) => at > start && files.length > 0)
      const calls = drafts.slice(start, end < 0 ? undefined : end)
      placeFiles(sequenceFrom(calls.slice(0, 1))[0]!)
      outcomes.push(...(await this.#library.callEach(calls)))
    }
    return drafts.map((draft, at) => this.add(draft, outcomes[at]!))
  }

  add({ skill, args, links, after, files, changed }: Draft, outcome: Outcome): Entry {
    const index = this.entries.length
    const entry = { skill, args, links, after, files, changed, index, outcome, tokens: [], covers: [] }
    this.entries.push(entry)
    return entry
  }

  /** The value as a token of the first success that was given it or, failing that, whose answer holds it. */
  firstShowing(value: string): Token | undefined {
    const entry = this.entries.find(
      ({ outcome, args }) =>
        succeeded(outcome) && value.length > 2 && (outcome.text + JSON.stringify(args)).includes(value),
    )
    const origin = JSON.stringify(entry?.args ?? '').includes(value) ? 'argument' : 'answer'
    return entry && { key: 'id', value, origin, entry }
  }

  /** Whether the state may differ for it. */
  leftTrace({ isRead, outcome, files }: Entry): boolean {
    return files.length > 0 || (succeeded(outcome) && !isRead)
  }

  /** The call, what it builds on, and the first and last writes that made or changed what it names or shows. */
  leadingTo(entry: Entry, mostChanges = 3): Entry[] {
    const lineage = lineageOf(entry)
    const marks = marksIn([entry.args, entry.outcome.text.slice(0, 4000)])
    const writes = this.entries.slice(0, entry.index).filter((earlier) => this.leftTrace(earlier))
    const makers = [...new Set([...marks.slice(0, 3), ...marks.slice(-2)])].flatMap(
      (mark) => writes.find((write) => this.#marksOf(write).includes(mark)) ?? [],
    )
    const named = new Set(entry.links.map(({ token }) => token.value))
    const changes = writes.filter(({ links }) => links.some(({ token }) => named.has(token.value)))
    const after = [...lineage, ...makers, ...changes.slice(-mostChanges)]
    return [...lineageOf({ ...entry, after }), entry]
  }

  /** The wanted entries with all that they build on, and every call before the last that left a trace on its state. */
  tourOf(wanted: readonly Entry[]): Entry[] {
    const kept = new Set(wanted)
    const last = wanted.reduce((most, { index }) => Math.max(most, index), -1)
    const first = this.resets.findLast((index) => index <= last)
    for (const entry of this.entries.slice(first, last + 1)) if (this.leftTrace(entry)) kept.add(entry)
    for (const { links } of kept) for (const { token } of links) if (token.entry) kept.add(token.entry)
    return [...kept].sort((one, other) => one.index - other.index)
  }

  #marksOf(entry: Entry): string[] {
    if (!this.#marks.has(entry))
      this.#marks.set(entry, marksIn([entry.args, entry.files.map(({ path }) => path)]))
    return this.#marks.get(entry)!
  }
}
