import { forEachLeaf, valueAt, withValueAt } from '../../core/json.ts'
import { looksReadOnly } from '../../inference/effects.ts'
import { hasHugeNumber } from '../../evidence/numbers.ts'
import { wordsOf } from '../../evidence/text.ts'
import { mayAnnounce } from '../../inference/announcements.ts'
import { placeholderInMessage } from '../../lexicon/answers.ts'
import { aboutJavaScript, calculates, addsNumbers } from '../../lexicon/descriptions.ts'
import type { Success } from '../classifier.ts'
import type { Check, Subject, Failure, TestCase } from './types.ts'
import { anyPlaceholder, findPlaceholder } from './placeholders.ts'

const maxResultLength = 100_000

const corrupt = (signature: string, what: string, sure = true): Failure => ({
  code: 'corrupt-result',
  signature,
  what,
  severity: sure ? undefined : 'warning',
})

const torn = (what: string): Failure => ({
  ...corrupt('surrogate', what),
  hint: 'Cut text by code points, as [...text].slice() does, and decode bytes as one stream.',
})

/** What is left of a character that was cut in two: half a surrogate pair, or U+FFFD after whole ones that we sent. */
function tornCharacter(leaf: string, { args }: TestCase): Failure | undefined {
  const sent = JSON.stringify(args)
  if (sent.includes('\\ud') || sent.includes('\ufffd')) return undefined
  if (/\p{Surrogate}/u.test(leaf)) return torn('returned half a surrogate pair, which providers reject')
  const whole = /([^\0-\x7f\ufffd]{2})\ufffd/u.exec(leaf)?.[1]
  return whole && sent.includes(whole) ? torn('returned a character that was cut in two') : undefined
}

/** `{ type: 'undefined' }` names a type, unless `type` is an argument that was passed through. So may any answer about JavaScript. */
function namesType(leaf: string, key: unknown, { skill, inputs }: Subject): boolean {
  if (!leaf.includes('undefined')) return false
  if (aboutJavaScript.test(`${wordsOf(skill.name).join(' ')} ${skill.description}`)) return true
  const isTypeKey = key === 'type' || key === 'typeof'
  return leaf === 'undefined' && isTypeKey && !inputs.fields.some(({ name }) => name === key)
}

/** A `switch` that lacks one member of an enum returns nothing for it. */
function missingBranch(
  { value }: Success,
  { args }: TestCase,
  { skill, inputs, successes }: Subject,
): Failure | undefined {
  if (value !== undefined || !looksReadOnly(skill)) return undefined
  const answered = successes.filter(({ text }) => text !== '')
  const choice = inputs.fields.find(({ schema, path }) => {
    const withOther = JSON.stringify(withValueAt(args, path, null))
    const isAlone = answered.some(
      (other) => JSON.stringify(withValueAt(other.args, path, null)) === withOther,
    )
    return schema.enum && valueAt(args, path) !== undefined && isAlone
  })
  if (!choice) return undefined
  // A key may have no value, but every way of working has a result.
  const isMode = /^(mode|format|operation|op|style|unit|method|type|size)$/.test(
    wordsOf(choice.name).at(-1) ?? '',
  )
  return corrupt('nothing', `returned nothing at all, though it answers for another ${choice.name}`, isMode)
}

function damagedText({ text, value }: Success, testCase: TestCase, subject: Subject): Failure | undefined {
  const mayBeTorn = !text.isWellFormed() || /\\ud|\ufffd|\\ufffd/.test(text)
  const mayHoldPlaceholder = anyPlaceholder.test(text)
  if (!mayBeTorn && !mayHoldPlaceholder) return undefined
  let failure: Failure | undefined
  forEachLeaf(value, (leaf, path) => {
    if (typeof leaf !== 'string' || failure || namesType(leaf, path.at(-1), subject)) return
    failure = mayBeTorn ? tornCharacter(leaf, testCase) : undefined
    const placeholder =
      failure || !mayHoldPlaceholder
        ? undefined
        : findPlaceholder(
            leaf,
            String(path.findLast((step) => typeof step === 'string') ?? ''),
            testCase,
            subject,
          )
    if (placeholder)
      failure = corrupt(placeholder.kind, `returned "${placeholder.mark}" in its text`, placeholder.sure)
  })
  return failure
}

/** A refusal of valid arguments in which a value went missing. */
export const corruptRefusal: Check = ({ args, violation }, outcome, { skill, reportsOnErrors }) => {
  if (violation || outcome.kind === 'ok' || outcome.text.length > 400 || reportsOnErrors) return undefined
  const mark = placeholderInMessage.exec(outcome.text)?.[0]
  if (!mark || JSON.stringify(args).includes(mark) || aboutJavaScript.test(skill.description))
    return undefined
  return corrupt(mark === 'undefined' ? 'hole' : 'object', `refused with "${mark}" in the place of a value`)
}

export const corruption: Check = (testCase, outcome, subject) => {
  if (outcome.kind !== 'ok') return undefined
  const { flaw } = outcome
  if (flaw?.kind === 'polluted-prototype')
    return {
      code: 'arguments-pollute-prototype',
      signature: '',
      what: `changed every object: ${flaw.detail}`,
    }
  if (testCase.violation) return undefined
  if (flaw?.kind === 'unserialisable')
    return corrupt(flaw.kind, `returned what JSON cannot hold: ${flaw.detail.split('\n')[0]}`)
  // Arithmetic overflows in any library.
  if (flaw)
    return corrupt(
      'hole',
      `returned a result in which ${flaw.detail}, which JSON turns into null`,
      !hasHugeNumber(testCase.args),
    )
  return missingBranch(outcome, testCase, subject) ?? damagedText(outcome, testCase, subject)
}

export const evaluation: Check = ({ args, evaluatesTo, path = [] }, { text }, { skill }) => {
  if (!evaluatesTo || !text.includes(evaluatesTo)) return undefined
  // A calculator may drop what is no arithmetic and add the rest. Only code that was run proves more.
  const isCode = /\.pop\(\)|lambda:/.test(String(valueAt(args, path)))
  const purpose = `${wordsOf(skill.name).join(' ')} ${skill.description}`
  if (!isCode && calculates.test(purpose)) return undefined
  if (addsNumbers.test(purpose)) return undefined
  return {
    code: 'input-evaluated',
    signature: String(path),
    // A shell or a template leaves the text around the sum, and a calculator does not.
    mayBeMeant: !isCode && !text.includes(`zq${evaluatesTo}`) && mayAnnounce(skill),
    what: `worked out the sum in it: ${evaluatesTo}`,
  }
}

export const oversize: Check = ({ args }, outcome, { wasSent }) => {
  const { length } = outcome.text
  if (length <= maxResultLength || length <= 4 * JSON.stringify(args).length) return undefined
  // What the fuzzing itself has stored is not the library's fault.
  const samples = [0.25, 0.5, 0.75].map((share) => outcome.text.slice(length * share, length * share + 12))
  if (samples.some((sample) => wasSent(sample) && !JSON.stringify(args).includes(sample))) return undefined
  return {
    code: 'oversized-result',
    signature: '',
    place: '',
    what: `answered with ${length.toLocaleString('en-US')} characters`,
  }
}
