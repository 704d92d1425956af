import type { Exchange, Outcome } from '../core/call.ts'
import { forEachLeaf, mapStrings, parseJson, valueAt, withValueAt, type Path } from '../core/json.ts'
import type { Locator, Reference, Sequence, SequenceStep, TextSpan, StepResult } from '../core/sequence.ts'

type Scalar = string | number

const unpacked = new WeakMap<Outcome, unknown>()

/** What an outcome says, as data, with JSON that sits in a string unpacked. */
export function contentOf(outcome: Outcome): unknown {
  if (!unpacked.has(outcome)) {
    const content = ('value' in outcome ? outcome.value : undefined) ?? outcome.text
    unpacked.set(
      outcome,
      mapStrings(content, (text) => (/^\s*[[{]/.test(text) ? (parseJson(text) ?? text) : text)),
    )
  }
  return unpacked.get(outcome)
}

function readSpan(text: string, { after, nth, until }: TextSpan): string | undefined {
  let start = 0
  for (let seen = 0; seen <= nth; seen++) {
    const found = text.indexOf(after, start)
    if (found < 0) return undefined
    start = found + after.length
  }
  const end = until === '' ? -1 : text.indexOf(until, start + 1)
  return text.slice(start, end < 0 ? undefined : end) || undefined
}

/** Where `word` stands whole in the text, so that 1 is not found in 10. */
function indexOfWord(text: string, word: string): number {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
    if (!/[a-z\d]/i.test(`${text[at - 1] ?? ''}${text[at + word.length] ?? ''}`)) return at
  return -1
}

function spanOf(text: string, word: string): TextSpan | undefined {
  const at = indexOfWord(text, word)
  if (at < 0) return undefined
  // The label before it, short of any word with a digit, which may be another id.
  const before = text.slice(Math.max(0, at - 24), at)
  const after = /(?:(?<![\w-])[\p{L}_]+)?[^\p{L}\p{N}]*$/u.exec(before)?.[0] || before.slice(-1)
  const nth = after === '' ? 0 : text.slice(0, at).split(after).length - 2
  const end = at + word.length
  return [1, 2, 4]
    .map((length) => ({ after, nth, until: text.slice(end, end + length) }))
    .find((span) => readSpan(text, span) === word)
}

/** Where the outcome shows this value: as a value of its own if it can, else inside a text. */
export function locate(outcome: Outcome, value: Scalar): Locator | undefined {
  const word = String(value)
  let whole: Locator | undefined
  let inText: Locator | undefined
  if (word === '') return undefined
  forEachLeaf(contentOf(outcome), (leaf, path) => {
    if (whole || (typeof leaf !== 'string' && typeof leaf !== 'number')) return
    if (String(leaf) === word) whole = { path }
    else if (!inText && typeof leaf === 'string') {
      const span = spanOf(leaf, word)
      if (span) inText = { path, span }
    }
  })
  return whole ?? inText
}

export function valueIn(outcome: Outcome, { path, span }: Locator): unknown {
  const value = valueAt(contentOf(outcome), path)
  if (!span) return value
  return typeof value === 'string' ? readSpan(value, span) : undefined
}

function verbatimValue(outcome: Outcome, { path, part }: Reference): unknown {
  const value = valueAt('value' in outcome ? outcome.value : undefined, path)
  return part !== undefined && typeof value === 'object' ? JSON.stringify(value) : value
}

function inPlaceOf(old: unknown, value: unknown, part: string | undefined): unknown {
  if (typeof value === 'object') return value
  if (typeof old === 'string')
    return part === undefined ? String(value) : old.replaceAll(part, () => String(value))
  return typeof old === 'number' && Number.isFinite(Number(value)) ? Number(value) : value
}

/** The call that a step stands for, given how the steps before it went. */
export function resolveStep(step: SequenceStep, earlier: readonly Exchange[]): Omit<StepResult, 'outcome'> {
  let { args } = step
  let unresolved = false
  for (const reference of step.references ?? []) {
    const source = earlier[reference.step]
    const value = source && (reference.verbatim ? verbatimValue : valueIn)(source.outcome, reference)
    if (value === undefined) unresolved = true
    else if (reference.verbatim && reference.part === undefined) args = withValueAt(args, reference.at, value)
    else args = withValueAt(args, reference.at, inPlaceOf(valueAt(args, reference.at), value, reference.part))
  }
  return { call: { skill: step.skill, args }, ...(unresolved && { unresolved }) }
}

const samePlace = (left: Path, right: Path): boolean =>
  left.slice(0, right.length).every((key, depth) => key === right[depth])

/** The step with `value` as an argument. With `from`, it follows that earlier answer; without, it is fixed. */
export function withArgument(
  step: SequenceStep,
  at: Path,
  value: unknown,
  from?: Omit<Reference, 'at'>,
): SequenceStep {
  const kept = (step.references ?? []).filter((reference) => !samePlace(reference.at, at))
  return withReferences({ ...step, args: withValueAt(step.args, at, value) }, [
    ...kept,
    ...(from ? [{ at, ...from }] : []),
  ])
}

export function withReferences(
  { references: _old, ...step }: SequenceStep,
  references: Reference[],
): SequenceStep {
  return references.length > 0 ? { ...step, references } : step
}

/** The step with other arguments. A reference is kept where its value is. */
export function withArguments(step: SequenceStep, args: unknown): SequenceStep {
  const kept = (step.references ?? []).filter(({ at }) => valueAt(args, at) === valueAt(step.args, at))
  return withReferences({ ...step, args }, kept)
}

const maxReferredLength = 300

/**
 * Calls that were made, as a sequence that can be made again. An argument becomes a reference when an earlier
 * answer showed it before any call had sent it. `isLinked` narrows that, as a 1 may be a count and no id.
 */
export function sequenceOf(
  exchanges: readonly Exchange[],
  isLinked: (value: Scalar, at: Path, step: number) => boolean = (value) => String(value).length > 3,
): Sequence {
  const firstSent = new Map<string, number>()
  return exchanges.map(({ call: { skill, args } }, index) => {
    const references: Reference[] = []
    forEachLeaf(args, (leaf, at) => {
      if (typeof leaf !== 'string' && typeof leaf !== 'number') return
      const word = String(leaf)
      if (word.length > maxReferredLength || !isLinked(leaf, at, index)) return
      if (!firstSent.has(word)) firstSent.set(word, index)
      for (const [step, { outcome }] of exchanges.slice(0, firstSent.get(word)).entries()) {
        const locator = locate(outcome, leaf)
        if (locator) return void references.push({ at, step, ...locator })
      }
    })
    return withReferences({ skill, args }, references)
  })
}
