import { forEachLeaf } from '../core/json.ts'
import {
  complaints,
  leadsToReason,
  missingInDatabase,
  signatures,
  stackTrace,
  wrapping,
} from '../lexicon/machine/raw-errors.ts'
import { glossed } from '../lexicon/glossary.ts'

/** Wording that only a runtime, a database or a shell uses, so that it is known however it was wrapped. */
export interface RawError {
  origin: keyof typeof signatures
  /** The words that gave it away. */
  excerpt: string
}

/** A message without the words that a catch-all handler puts before any exception. */
export function unwrap(message: string): string {
  return message.slice(0, 2000).replace(wrapping, '')
}

/** The family of a standard library's complaint, if the message is nothing but that. */
export function bareComplaint(message: string): string | undefined {
  const words = unwrap(message)
  const reason = words.replace(leadsToReason, '')
  const family = complaints.findIndex((pattern) => pattern.test(reason))
  if (family >= 0) return `complaint ${family}`
  // A KeyError says nothing but the key.
  return /^'[^'\s]*'$/.test(words) ? 'key' : undefined
}

/** Errors sit at the start or the end of an answer, and scanning megabytes between them would be slow. */
function ends(text: string): string {
  return text.length <= 4000 ? text : `${text.slice(0, 2000)}\n${text.slice(-2000)}`
}

export function findRawError(text: string): RawError | undefined {
  const scanned = ends(text)
  for (const [origin, pattern] of Object.entries(signatures)) {
    const excerpt = pattern.exec(scanned)?.[0]
    if (excerpt) return { origin: origin as RawError['origin'], excerpt }
  }
  return undefined
}

/** "No such table: x" is a clear refusal, whoever worded it, when the caller chose the table. */
export function isAboutChosenName({ excerpt }: RawError, text: string, args: unknown): boolean {
  const [, column, name] = missingInDatabase.exec(text.slice(text.indexOf(excerpt))) ?? []
  if (name === undefined) return false
  let isChosen = false
  // A value that is pasted into a query is taken for a column too, so there only the field's name tells.
  forEachLeaf(args, (leaf, path) => {
    const isNamedSo = path.some((step) => glossed({ name: String(step) }).includes(column ?? 'table'))
    isChosen ||= isNamedSo || (!column && (name === leaf || name.endsWith(`.${leaf}`)))
  })
  return isChosen
}

/** The first frame of a stack trace in the text. */
export function findStackTrace(text: string): string | undefined {
  return stackTrace.exec(ends(text))?.[0].replace(/^(?:\\n|")?\s*/, '')
}
