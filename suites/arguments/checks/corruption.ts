import type { Outcome } from '../../../harness/core/call.ts'
import { forEachLeaf, isObject } from '../../../harness/core/json.ts'
import type { Check, Subject, Symptom, Trial } from '../trial.ts'

type Success = Extract<Outcome, { kind: 'ok' }>

const maxResultLength = 100_000
/** Longer text is a document, which may well speak of "undefined". */
const maxSentenceLength = 400

const debris =
  /\[object (?:Object|Promise)\]|\[native code\]|<(?:coroutine object|generator object|bound method|function) [^>]{1,80} at 0x|Invalid Date\b|\bNaN\b|undefined/
const spokenOf =
  /[`'“]\w*$|\b(?:an|not|or|and|returns?|yields?|than|typeof|of|as|be|called|means|versus|vs)\s$|[=!]==?\s$/
const usedAsWord =
  /^(?:[`'”]|\w| (?:behaviou?rs?|variables?|references?|symbols?|methods?|terms?|values?|is|means|if|when|or|and|for)\b)/

const corrupt = (signature: string, what: string, sure = true): Symptom => ({
  code: 'corrupt-result',
  signature,
  what,
  severity: sure ? undefined : 'warning',
})

function hasHugeNumber(args: unknown): boolean {
  let huge = false
  forEachLeaf(
    args,
    (leaf) =>
      (huge ||= typeof leaf === 'number' && leaf !== 0 && (Math.abs(leaf) > 1e9 || Math.abs(leaf) < 1e-9)),
  )
  return huge
}

function lacksOptionalField({ args }: Trial, { inputs }: Subject): boolean {
  return (
    isObject(args) && inputs.fields.some(({ path, name }) => path.length === 1 && args[name] === undefined)
  )
}

function debrisIn(leaf: string, trial: Trial, subject: Subject): Symptom | undefined {
  const match = leaf.length <= maxSentenceLength ? debris.exec(leaf) : null
  if (!match) return undefined
  const [mark] = match
  const [before, after] = [leaf.slice(0, match.index), leaf.slice(match.index + mark.length)]
  if (subject.wasSent(mark) && JSON.stringify(trial.args).includes(mark)) return undefined
  const isWord = mark === 'undefined' || mark === 'NaN'
  if (
    isWord &&
    (spokenOf.test(before) ||
      usedAsWord.test(after) ||
      subject.wasSent(leaf.slice(Math.max(0, match.index - 4), match.index + mark.length + 4)))
  )
    return undefined
  // "The slope is undefined" is English, unless leaving a field out is what brought it about.
  const readsAsProse =
    isWord && /\b(?:is|are|was|remains|left)\s$/.test(before) && !lacksOptionalField(trial, subject)
  return corrupt(
    isWord ? 'hole' : 'object',
    `returned "${mark}" in its text`,
    !readsAsProse && !(mark !== 'undefined' && hasHugeNumber(trial.args)),
  )
}

function damagedText({ text, value }: Success, trial: Trial, subject: Subject): Symptom | undefined {
  const mayBeTorn = !text.isWellFormed() || text.includes('\\ud')
  const mayHoldDebris = !subject.reportsOnErrors && debris.test(text)
  if (!mayBeTorn && !mayHoldDebris) return undefined
  let symptom: Symptom | undefined
  forEachLeaf(value, (leaf) => {
    if (typeof leaf !== 'string' || symptom) return
    const half = mayBeTorn ? /\p{Surrogate}/u.exec(leaf)?.[0] : undefined
    if (half && !JSON.stringify(trial.args).includes('\\ud'))
      symptom = corrupt('surrogate', 'returned half a surrogate pair, which providers reject')
    else if (mayHoldDebris) symptom = debrisIn(leaf, trial, subject)
  })
  return symptom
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
  return damagedText(outcome, trial, subject)
}

export const evaluation: Check = ({ evaluatesTo, path }, { text }) => {
  if (!evaluatesTo || !text.includes(evaluatesTo)) return undefined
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
