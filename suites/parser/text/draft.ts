import type { ParsedCall } from '../../../harness/core/adapter.ts'
import { withValueAt, type JsonObject, type Path } from '../../../harness/core/json.ts'
import type { Original } from '../subjects.ts'
import { notationOf, writeCall, type Dialect } from './dialects.ts'
import { asKeywords, asParameters } from './notations.ts'
import { damage, textOf, tokensOf, type Token } from './tokens.ts'

/** A call on its way to becoming text. Each kind changes some of it. */
export interface Draft extends Original {
  dialect: Dialect
  /** The name as it is written. */
  name: string
  /** The arguments as they are written. */
  tokens: Token[]
  isCut: boolean
  /** Written in place of the call, inside its frame. */
  body: string | undefined
  before: string
  after: string
  /** The right answer, when it is not one call with `value`. */
  meant: ParsedCall[] | undefined
  /** Other answers that do no harm, such as valid JSON handed on for validation to judge. */
  harmless: ParsedCall[][]
  /** Nothing in the text is a call in this parser's dialect, so it may find none. */
  isForeign: boolean
}

/** In another notation the arguments are one token, which no kind of broken JSON has a place in. */
function tokensIn(dialect: Dialect, value: JsonObject): Token[] | undefined {
  const notation = notationOf(dialect)
  if (notation === 'json') return tokensOf(value)
  const text = notation === 'parameters' ? asParameters(value) : asKeywords(value)
  return text === undefined ? undefined : [damage(text)]
}

/** The well-formed call, unless the dialect cannot carry the value. */
export function draftOf({ subject, value }: Original, dialect: Dialect): Draft | undefined {
  const tokens = tokensIn(dialect, value)
  if (!tokens) return undefined
  const { name } = subject
  return {
    subject,
    value,
    dialect,
    name,
    tokens,
    isCut: false,
    body: undefined,
    before: '',
    after: '',
    meant: undefined,
    harmless: [],
    isForeign: false,
  }
}

/** The call without its frame. */
export function callText({ body, dialect, name, tokens, isCut }: Draft): string {
  return body ?? writeCall(dialect, name, textOf(tokens), isCut)
}

export function framedText(draft: Draft): string {
  return draft.dialect.open + callText(draft) + draft.dialect.close
}

export function wholeText(draft: Draft): string {
  return draft.before + framedText(draft) + draft.after
}

/** One call to the draft's skill, as a parser's answer. */
export function answerWith({ subject }: Original, args: unknown): ParsedCall[] {
  return [{ name: subject.name, arguments: args }]
}

export function withValue({ dialect }: Draft, value: JsonObject): Partial<Draft> | undefined {
  const tokens = tokensIn(dialect, value)
  return tokens && { value, tokens }
}

/** The arguments with `text` at `path`, if the schema allows it there. */
export function withText({ subject, value }: Original, path: Path, text: string): JsonObject | undefined {
  const changed = withValueAt(value, path, text)
  return subject.inputs.isValid(changed) ? (changed as JsonObject) : undefined
}

const rivals = new WeakMap<JsonObject, JsonObject | undefined>()

function rivalValue({ subject, value }: Original): JsonObject | undefined {
  const own = JSON.stringify(value)
  const nudged = Object.entries(value).map(([key, item]) => ({ ...value, [key]: nudge(item) }))
  return [...nudged, ...subject.plain].find(
    (other) => JSON.stringify(other) !== own && subject.inputs.isValid(other),
  )
}

/** Another call of the same skill, such as a model drafts before it settles on one. */
export function rivalOf(draft: Draft): Draft | undefined {
  if (!rivals.has(draft.value)) rivals.set(draft.value, rivalValue(draft))
  const value = rivals.get(draft.value)
  return value && draftOf({ subject: draft.subject, value }, draft.dialect)
}

function nudge(value: unknown): unknown {
  if (typeof value === 'number') return value + 1
  return typeof value === 'boolean' ? !value : value
}
