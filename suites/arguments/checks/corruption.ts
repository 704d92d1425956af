import type { Outcome } from '../../../harness/core/call.ts'
import { forEachLeaf, valueAt, withValueAt } from '../../../harness/core/json.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { hasHugeNumber } from '../../../harness/evidence/numbers.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { aboutJavaScript, calculates } from '../../../harness/lexicon/descriptions.ts'
import type { Check, Subject, Symptom, Trial } from '../trial.ts'
import { anyDebris, findDebris } from './debris.ts'

type Success = Extract<Outcome, { kind: 'ok' }>

const maxResultLength = 100_000

const corrupt = (signature: string, what: string, sure = true): Symptom => ({
  code: 'corrupt-result',
  signature,
  what,
  severity: sure ? undefined : 'warning',
})

const torn = (what: string): Symptom => ({
  ...corrupt('surrogate', what),
  hint: 'Cut text by code points, as [...text].slice() does, and decode bytes as one stream.',
})

/** What is left of a character that was cut in two: half a surrogate pair, or U+FFFD after whole ones that we sent. */
function tornCharacter(leaf: string, { args }: Trial): Symptom | undefined {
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
  { args }: Trial,
  { skill, inputs, successes }: Subject,
): Symptom | undefined {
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

function damagedText({ text, value }: Success, trial: Trial, subject: Subject): Symptom | undefined {
  const mayBeTorn = !text.isWellFormed() || /\\ud|\ufffd|\\ufffd/.test(text)
  const mayHoldDebris = anyDebris.test(text)
  if (!mayBeTorn && !mayHoldDebris) return undefined
  let symptom: Symptom | undefined
  forEachLeaf(value, (leaf, path) => {
    if (typeof leaf !== 'string' || symptom || namesType(leaf, path.at(-1), subject)) return
    symptom = mayBeTorn ? tornCharacter(leaf, trial) : undefined
    const debris = symptom || !mayHoldDebris ? undefined : findDebris(leaf, trial, subject)
    if (debris) symptom = corrupt(debris.kind, `returned "${debris.mark}" in its text`, debris.sure)
  })
  return symptom
}

/** As in "Order undefined was not found". After most small words, "undefined" is meant. */
const debrisInMessage =
  /\[object Object\]|(?<!\b(?:is|are|was|be|an|or|not|of|got|[Rr]eceived|found|returned|type):? ["'\\]*)\bundefined(?=$|[.,!"'\\)]| (?:was|does|not|could|has)\b)/

/** A refusal of valid arguments in which a value went missing. */
export const corruptRefusal: Check = ({ args, violation }, outcome, { skill, reportsOnErrors }) => {
  if (violation || outcome.kind === 'ok' || outcome.text.length > 400 || reportsOnErrors) return undefined
  const mark = debrisInMessage.exec(outcome.text)?.[0]
  if (!mark || JSON.stringify(args).includes(mark) || aboutJavaScript.test(skill.description))
    return undefined
  return corrupt(mark === 'undefined' ? 'hole' : 'object', `refused with "${mark}" in the place of a value`)
}

export const corruption: Check = (trial, outcome, subject) => {
  if (outcome.kind !== 'ok') return undefined
  const { flaw } = outcome
  if (flaw?.kind === 'polluted-prototype')
    return {
      code: 'arguments-pollute-prototype',
      signature: '',
      what: `changed every object: ${flaw.detail}`,
    }
  if (trial.violation) return undefined
  if (flaw?.kind === 'unserialisable')
    return corrupt(flaw.kind, `returned what JSON cannot hold: ${flaw.detail.split('\n')[0]}`)
  // Arithmetic overflows in any library.
  if (flaw)
    return corrupt(
      'hole',
      `returned a result in which ${flaw.detail}, which JSON turns into null`,
      !hasHugeNumber(trial.args),
    )
  return missingBranch(outcome, trial, subject) ?? damagedText(outcome, trial, subject)
}

export const evaluation: Check = ({ args, evaluatesTo, path = [] }, { text }, { skill }) => {
  if (!evaluatesTo || !text.includes(evaluatesTo)) return undefined
  // A calculator may drop what is no arithmetic and add the rest. Only code that was run proves more.
  const isCode = /\.pop\(\)|lambda:/.test(String(valueAt(args, path)))
  const purpose = `${wordsOf(skill.name).join(' ')} ${skill.description}`
  if (!isCode && calculates.test(purpose)) return undefined
  if (/\b(?:sums?|adds? up)\b.*\bnumbers\b/i.test(purpose) && !/expression/i.test(purpose)) return undefined
  return {
    code: 'input-evaluated',
    signature: String(path),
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
