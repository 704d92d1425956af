import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import { forEachLeaf, isObject, valueAt } from '../../core/json.ts'
import { bringsUpError } from '../../lexicon/answers.ts'
import { disguisedFailure } from '../disguised-failures.ts'
import { bareComplaint, findRawError, isAboutChosenName, unwrap, type RawError } from '../raw-errors.ts'
import { templateOf, wordsOf } from '../../evidence/text.ts'
import { takesInput } from '../../lexicon/descriptions.ts'
import { disownsValue } from '../../lexicon/failures.ts'
import { ownWordsKey } from '../../lexicon/keys.ts'
import {
  parserComplaints,
  jsonComplaint,
  unexpectedKeyword,
  maskedException,
  internalError,
  zoneComplaint,
  endsInKey,
  regexComplaint,
} from '../../lexicon/runtimes.ts'
import type { Check, Subject, Failure, TestCase } from './types.ts'

function isMeantFor({ excerpt }: RawError, { path }: TestCase, { skill, inputs }: Subject): boolean {
  const fields = inputs.fields.filter((field) => !path?.length || field.path[0] === path[0])
  const described = fields.map(
    ({ name, schema }) => `${wordsOf(name).join(' ')} ${schema.description ?? ''} ${schema.format ?? ''}`,
  )
  // "Searches the SQLite store" does not make a search term SQL, so the skill's own words count only if they say so.
  const takes = takesInput.exec(`${wordsOf(skill.name).join(' ')} ${skill.description}`)
  const words = `${described.join(' ')} ${takes?.[0] ?? ''}`.toLowerCase()
  return parserComplaints.some(([complaint, meant]) => complaint.test(excerpt) && meant.test(words))
}

/** Whether the text opens with a raw error, and is no numbered line of a file. */
function opensWithRawError(text: string): boolean {
  const found = /^\W?\d/.test(text) ? undefined : findRawError(text)
  const before = found && text.slice(0, text.indexOf(found.excerpt))
  return before !== undefined && before.length < 80 && !before.includes('\n') && !bringsUpError.test(before)
}

/** In a success, only a short message of the library's own counts: anything else may be data. */
function rawErrorInSuccess(
  { text, value }: Extract<Outcome, { kind: 'ok' }>,
  subject: Subject,
): RawError | undefined {
  if (subject.reportsOnErrors || text.length > 1000) return undefined
  const found = findRawError(text)
  if (!found) return undefined
  let isMessage = false
  forEachLeaf(value, (leaf, path) => {
    const holder = valueAt(value, path.slice(0, -1))
    const isOwn =
      path.length <= 2 &&
      path.every((step) => ownWordsKey.test(String(step))) &&
      (!isObject(holder) || Object.keys(holder).length <= 4)
    isMessage ||= isOwn && typeof leaf === 'string' && opensWithRawError(leaf)
  })
  const isUsual =
    subject.successes.length > 1 && subject.successes.every((success) => success.text.includes(found.excerpt))
  return isMessage && (!isUsual || /^\w*Error|^Cannot /.test(text)) ? found : undefined
}

function rawErrorIn(outcome: Outcome, subject: Subject): RawError | undefined {
  if (outcome.kind === 'ok') return rawErrorInSuccess(outcome, subject)
  if (outcome.kind !== 'threw') return findRawError(outcome.text)
  // Python code raises KeyError and IndexError on purpose too, with a sentence.
  const isSentence =
    /^(?:Key|Index)Error$/.test(outcome.errorName) &&
    /\w \w+ \S/.test(outcome.text) &&
    !subject.wasSent(outcome.text.slice(1, -1))
  return (
    findRawError(outcome.text) ??
    (isSentence ? undefined : findRawError(`${outcome.errorName}: ${outcome.text}`))
  )
}

/** The sentences of an answer, whether it is one or holds them in an object. */
function messagesOf(outcome: Outcome): string[] {
  if (!('value' in outcome) || !isObject(outcome.value)) return [outcome.text]
  const messages: string[] = []
  forEachLeaf(outcome.value, (leaf, path) => {
    if (typeof leaf === 'string' && path.every((step) => ownWordsKey.test(String(step)))) messages.push(leaf)
  })
  return messages
}

/** "Unknown encoding: x" is all that an author would say of a field named `encoding`. */
function namesField(message: string, fields: readonly Field[]): boolean {
  const subject = disownsValue.exec(unwrap(message))?.[1]?.toLowerCase()
  return subject !== undefined && fields.some(({ name }) => wordsOf(name).at(-1) === subject)
}

/** A standard library's complaint, passed on with no word of the author's. */
export const bareComplaints: Check = ({ args, violation }, outcome, { wasSent, reportsOnErrors, inputs }) => {
  if (outcome.kind === 'ok' && (reportsOnErrors || !disguisedFailure(outcome))) return undefined
  const what = 'passed on an exception of the standard library, with no word on the field'
  for (const message of messagesOf(outcome)) {
    const signature = bareComplaint(message)
    if (signature && !wasSent(message) && !namesField(message, inputs.fields))
      return { code: 'raw-error', signature, what }
    const key = endsInKey.exec(message.slice(0, 300))?.[1]
    const lacksKey = inputs.fields.some(({ name, path }) => name === key && valueAt(args, path) === undefined)
    if (lacksKey && !violation) return { code: 'raw-error', signature: 'key', what }
    const words = unwrap(message)
    // Authors write these two words as well.
    if (words === 'Invalid URL' && !violation)
      return { code: 'raw-error', signature: words, what, severity: 'warning' }
    // Only a model that makes a field up would meet this.
    if (unexpectedKeyword.test(words))
      return { code: 'raw-error', signature: 'keyword', place: 'an extra field', what, severity: 'warning' }
  }
  return undefined
}

/** A JSON parser's complaint is a clear refusal, in any language, after words that say which field holds the JSON. */
function explainsJson(found: RawError, outcome: Outcome, testCase: TestCase, subject: Subject): boolean {
  if (!jsonComplaint.test(found.excerpt)) return false
  const own = messagesOf(outcome)
    .filter((message) => message.includes(found.excerpt.slice(0, 12)))
    .map((message) => unwrap(message.slice(0, message.indexOf(found.excerpt.slice(0, 12)))))
    .join(' ')
  const said = ` ${wordsOf(own).join(' ')} `
  const saysJson = said.includes(' json ') && !own.includes('JSONDecodeError')
  const isNamed = ({ name, path }: Field): boolean =>
    typeof valueAt(testCase.args, path) === 'string' &&
    (own.startsWith(name) || (saysJson && said.includes(` ${wordsOf(name).join(' ')} `)))
  return subject.inputs.fields.some(isNamed) || (saysJson && isMeantFor(found, testCase, subject))
}

export const rawErrors: Check = (testCase, outcome, subject) => {
  const found = rawErrorIn(outcome, subject)
  if (!found || subject.wasSent(found.excerpt) || isAboutChosenName(found, outcome.text, testCase.args))
    return undefined
  if (explainsJson(found, outcome, testCase, subject)) return undefined
  const { origin, excerpt } = found
  const failure: Failure = {
    code: 'raw-error',
    // One pasted value makes a database or a shell complain in many ways.
    signature:
      origin === 'database' || origin === 'shell'
        ? origin
        : templateOf(excerpt.replace(/\(.*|^Unexpected .*|".*/s, '')),
    what: `answered with a raw ${origin} error`,
  }
  // The author has put the field's name before a parser's complaint, so it may be meant to hold that language.
  const opensWithField = subject.inputs.fields.some(({ name }) =>
    messagesOf(outcome).some(
      (message) => unwrap(message).startsWith(`${name} `) && !excerpt.startsWith(name),
    ),
  )
  const isParsers = regexComplaint.test(excerpt)
  if (opensWithField && isParsers && !isMeantFor(found, testCase, subject))
    return { ...failure, mayBeMeant: true }
  if (outcome.kind === 'threw' || testCase.violation || !isMeantFor(found, testCase, subject)) return failure
  const isBare = messagesOf(outcome).some(
    (message) => excerpt.endsWith(unwrap(message)) || unwrap(message).startsWith(excerpt),
  )
  if (!isBare) return undefined
  // A time zone or a locale is a name to look up, and the runtime's words do not say which names there are.
  return zoneComplaint.test(excerpt) ? failure : { ...failure, severity: 'warning' }
}

function isMasked(outcome: Outcome): boolean {
  const isInternalError = outcome.kind === 'threw' && outcome.rpcCode === -32603
  if (isInternalError && internalError.test(outcome.text)) return true
  return outcome.kind !== 'ok' && maskedException.test(outcome.text)
}

export const maskedExceptions: Check = (_, outcome) =>
  isMasked(outcome)
    ? {
        code: 'raw-error',
        signature: 'masked',
        what: 'raised an exception that it did not handle, which the server hid',
      }
    : undefined
