import { placeOf, valueAt, withValueAt, type JsonObject, type Path } from '../../../harness/core/json.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import {
  isJson,
  namesTheSkill,
  notationOf,
  takesArgumentsAsString,
  withObjectArguments,
} from '../text/dialects.ts'
import { answerWith, callText, framedText, rivalOf, withValue, type Draft } from '../text/draft.ts'
import { damage, find, textOf, type TokenType } from '../text/tokens.ts'
import type { Choose, Kind } from './kind.ts'

/** Writes other valid JSON in place of the arguments. A parser may hand it on, for validation to judge. */
function writeInstead(draft: Draft, written: unknown): Partial<Draft> | undefined {
  const change = withValue(draft, written as JsonObject)
  return change && { tokens: change.tokens, harmless: [answerWith(draft, written)] }
}

/** Quotes one value where the schema wants no string. */
function quoteOne(draft: Draft, choose: Choose, types: TokenType[]): Partial<Draft> | undefined {
  const { subject, value, tokens } = draft
  const wantsNoString = (path: Path): boolean =>
    subject.fields.get(placeOf(path))?.types.includes('string') === false
  const token = choose(
    find(tokens, ...types).filter(({ path, text }) => text !== 'null' && wantsNoString(path)),
  )
  return (
    token && writeInstead(draft, withValueAt(value, token.path, JSON.stringify(valueAt(value, token.path))))
  )
}

function respell(key: string): string {
  const words = wordsOf(key)
  if (key.includes('_')) return words.join(' ').replace(/ (.)/g, (_, first: string) => first.toUpperCase())
  return words.length > 1 ? words.join('_') : `the_${key}`
}

function renamed(draft: Draft, choose: Choose): Partial<Draft> | undefined {
  const key = choose(Object.keys(draft.value))
  if (key === undefined || draft.subject.fields.has(respell(key))) return undefined
  const members = Object.entries(draft.value).map(([name, item]) => [
    name === key ? respell(key) : name,
    item,
  ])
  return writeInstead(draft, Object.fromEntries(members))
}

/** The arguments beside the name, and not under their own key. */
function misplaced(draft: Draft): Partial<Draft> | undefined {
  const head = /^\{"\w+":"\{name\}",(?="\w+":\{arguments)/.exec(draft.dialect.envelope)?.[0]
  const keys = Object.keys(draft.value)
  if (!head || keys.length === 0 || keys.some((key) => draft.dialect.envelope.includes(`"${key}"`)))
    return undefined
  const body = head.replace('{name}', () => draft.name) + textOf(draft.tokens).slice(1)
  return { body, harmless: [undefined, null, draft.value].map((args) => answerWith(draft, args)) }
}

const needsNothing = ({ subject }: Draft): boolean => !subject.isOwn || subject.inputs.isValid({})

/** Only arguments that are a text of their own can be empty. */
function emptied({ dialect }: Draft): Partial<Draft> | undefined {
  const standAlone = takesArgumentsAsString(dialect) || (!namesTheSkill(dialect) && dialect.open === '')
  return standAlone ? { tokens: [], value: {} } : undefined
}

export const encoding: Kind[] = [
  {
    id: 'C1',
    title: 'Whole object encoded twice',
    verdict: 'recover',
    apply(draft) {
      if (notationOf(draft.dialect) !== 'json') return undefined
      const json = textOf(draft.tokens)
      const handedOn = namesTheSkill(draft.dialect) ? [answerWith(draft, json)] : []
      return { tokens: [damage(JSON.stringify(json))], harmless: handedOn, isForeign: !isJson(draft.dialect) }
    },
  },
  {
    id: 'C2',
    title: 'One field encoded twice',
    verdict: 'recover',
    apply: (draft, choose) => quoteOne(draft, choose, ['open']),
  },
  {
    id: 'C3',
    title: 'Quoted number or boolean',
    verdict: 'recover',
    apply: (draft, choose) => quoteOne(draft, choose, [choose(['number', 'literal'])]),
  },
  {
    id: 'C3b',
    title: 'Empty or inexact text for a number',
    verdict: 'refuse',
    defect: 'C3',
    apply(draft, choose) {
      const text = choose(['', '12 or 13'])
      const token = choose(find(draft.tokens, 'number'))
      const written = token && withValueAt(draft.value, token.path, text)
      return written && !draft.subject.inputs.isValid(written) ? writeInstead(draft, written) : undefined
    },
  },
  {
    id: 'C4',
    title: 'Empty arguments',
    verdict: 'recover',
    apply: (draft) => (needsNothing(draft) ? emptied(draft) : undefined),
  },
  {
    id: 'C4b',
    title: 'Empty arguments where a field is required',
    verdict: 'refuse',
    warning: 'empty-text-accepted',
    apply: (draft) => (needsNothing(draft) ? undefined : emptied(draft)),
  },
  {
    id: 'C5',
    title: 'Arguments arrive as an object, not text',
    verdict: 'recover',
    apply: ({ dialect }) =>
      takesArgumentsAsString(dialect) ? { dialect: withObjectArguments(dialect) } : undefined,
  },
  {
    id: 'C6',
    title: 'Different objects run together',
    verdict: 'recover',
    defect: 'several objects',
    apply(draft, choose) {
      const rival = rivalOf(draft)
      if (!rival) return undefined
      // A function that returns one value cannot give this answer, and so must refuse.
      const meant = [...answerWith(draft, draft.value), ...answerWith(rival, rival.value)]
      const gap = choose(['', '\n'])
      if (gap && draft.dialect.open) return { meant, after: gap + framedText(rival) }
      return { meant, body: callText(draft) + (isJson(draft.dialect) ? gap : '\n') + callText(rival) }
    },
  },
  {
    id: 'C7',
    title: 'Identical objects run together',
    verdict: 'refuse',
    defect: 'several objects',
    apply(draft) {
      const once = answerWith(draft, draft.value)
      const harmless = draft.subject.isIdempotent ? [once, [...once, ...once]] : []
      return isJson(draft.dialect) ? { body: callText(draft).repeat(2), harmless } : undefined
    },
  },
  {
    id: 'C8',
    title: 'Not an object',
    verdict: 'refuse',
    apply: ({ dialect }, choose) => ({
      body: choose(['7', '[1,2]', 'null', 'true', '"done"']),
      isForeign: namesTheSkill(dialect),
    }),
  },
  {
    id: 'C9',
    title: 'Renamed or misplaced fields',
    verdict: 'refuse',
    apply: (draft, choose) => (choose([false, true]) ? misplaced(draft) : renamed(draft, choose)),
  },
]
