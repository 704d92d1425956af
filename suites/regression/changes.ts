import { forEachLeaf, isObject } from '../../harness/core/json.ts'
import { templateOf } from '../../harness/evidence/text.ts'
import { compare, holdsMask, type Bindings, type Difference } from '../../harness/oracle/comparer/index.ts'
import { findRawError } from '../../harness/oracle/raw-errors.ts'
import { codes, type Code } from './codes.ts'
import { stepsOf, type Behaviour, type RecordedSequence } from './format.ts'
import { isMarkedByMcp } from './observe/behaviour.ts'
import { textIn } from './observe/shape.ts'
import type { Played, Player } from './player.ts'
import type { Fits } from './replay.ts'

/** How one step departs from its record. */
export interface Change {
  /** Among the steps and then the reads of its sequence. */
  index: number
  code: Code
  expected: Behaviour
  played: Played
  /** The gravest first. Paths start at the parts of a behaviour. */
  differences: [Difference, ...Difference[]]
}

export const isError = ({ code }: Change): boolean => codes[code].severity === 'error'

const isRefusal = ({ outcome }: Behaviour): boolean => ['refused', 'failed', 'threw'].includes(outcome)
const isOfAnswer = ({ path }: Difference): boolean => path[0] === 'answer' || path[0] === 'text'

/** A property that is new in an answer, or in a record that a file holds. A new file is no field. */
function isNewField(difference: Difference): boolean {
  const { path, left, right } = difference
  if (left !== undefined || right === '$removed' || /^(?:\$|\d+$)/.test(String(path.at(-1)))) return false
  return isOfAnswer(difference) ? path.length > 1 : path[0] === 'files' && path.length > 3
}

/** A pattern in regression.ignore may take a piece out of a fresh id, which then no longer has the shape of one. */
const isIgnoredUnderMask = ({ left, right }: Difference): boolean =>
  typeof left === 'string' &&
  typeof right === 'string' &&
  holdsMask(left.replaceAll('{ignored}', '')) &&
  right.includes('{ignored}')

function proseIn(value: unknown): string {
  let prose = ''
  forEachLeaf(
    value,
    (leaf) => (prose += typeof leaf === 'string' && /\S\s+\S|\P{ASCII}/u.test(leaf) ? `${leaf}\n` : ''),
  )
  return prose
}

/** A code, a flag or a figure of its own is more than wording, and so is a message that now says nothing. */
function isWording(difference: Difference): boolean {
  const { path, left, right } = difference
  if (!isOfAnswer(difference)) return false
  if (path.includes('$lines')) return true
  const wasProse = proseIn(left) !== '' || (path.length === 1 && textIn(left) !== undefined)
  return proseIn(right) !== '' || (wasProse && /\p{L}/u.test(textIn(right) ?? ''))
}

const wordsIn = (text: string): string[] => text.match(/\p{L}{4,}/gu) ?? []

/** Whether a refusal's other text has another meaning. `recorded` are the texts of the refusals beside it. */
function isOtherReason(was: string, is: string, recorded: string[]): boolean {
  const [rawThen, rawNow] = [was, is].map((text) => findRawError(text)?.excerpt)
  // Each version of a runtime words its errors a little differently.
  if (rawNow) return !rawThen || !(rawThen === rawNow || wordsIn(rawNow).some((word) => was.includes(word)))
  const [then, now] = [was, is].map((text) => text.replace(/\S*[/\\]\S*/g, '')) as [string, string]
  const isCutOff = (text: string): boolean => /[:：]\s*$/.test(text)
  return (
    (isCutOff(is) && !isCutOff(was)) ||
    (then !== now && then.replace(/\d+/g, '0') === now.replace(/\d+/g, '0')) ||
    (templateOf(was) !== templateOf(is) && recorded.includes(is))
  )
}

/** A batch that succeeds may hold the runtime's error for one item, and that names the library's variables. */
function isRawErrorReworded(difference: Difference): boolean {
  const [was, is] = [difference.left, difference.right].map((side) => (typeof side === 'string' ? side : ''))
  const [then, now] = [was!, is!].map((text) => findRawError(text))
  return isOfAnswer(difference) && !!then && !!now && !isOtherReason(was!, is!, [])
}

/** Whether an answer counts as a refusal is learnt in each run, so only a mark of the library's own can differ. */
function endsAlike(expected: Behaviour, { behaviour, outcome }: Played): boolean {
  const pair = [expected.outcome, behaviour.outcome]
  const unmarked = ['ok', isMarkedByMcp(outcome) ? 'failed' : 'refused']
  return pair[0] === pair[1] || pair.every((ending) => unmarked.includes(ending))
}

function judge(
  sequence: RecordedSequence,
  expected: Behaviour,
  played: Played,
  differences: Difference[],
): [Code, Difference[]] {
  const { behaviour } = played
  const ending = { path: ['outcome'], left: expected.outcome, right: behaviour.outcome }
  const didFail = isRefusal(behaviour) || ['crashed', 'timed-out'].includes(behaviour.outcome)
  if (expected.outcome === 'ok' && didFail) return ['stopped-succeeding', [ending]]
  const others = differences.filter((difference) => !isNewField(difference))
  if (isRefusal(expected) && isRefusal(behaviour)) {
    const isWorseMarked = expected.outcome === 'refused' && behaviour.outcome !== 'refused'
    if (isWorseMarked) return ['behaviour-changed', [ending, ...others]]
    const recorded = stepsOf(sequence).flatMap(({ result }) =>
      result && isRefusal(result) ? proseIn(result.answer) : [],
    )
    const isOther = isOtherReason(proseIn(expected.answer), proseIn(behaviour.answer), recorded)
    const grave = others.filter((difference) => isOther || !isWording(difference))
    if (grave.length > 0) return ['behaviour-changed', grave]
    if (others.length > 0 || differences.length === 0)
      return ['refusal-reworded', others.length > 0 ? others : [ending]]
  } else if (expected.outcome !== behaviour.outcome) return ['behaviour-changed', [ending, ...others]]
  if (others.length === 0) return ['new-field', differences]
  return [others.every(isRawErrorReworded) ? 'refusal-reworded' : 'behaviour-changed', others]
}

/** A file may be named by a hash, as of a folder's path, which is another in each run. */
export const withoutHashes = (path: string): string => path.replace(/(?=[a-f]*\d)[\da-f]{8,}/g, '{hash}')

/** The parts that are compared, each of them there. */
export function partsOf(
  { outcome: _outcome, requests = [], files = {}, ...answers }: Behaviour,
  unsteady: string[] = [],
): object {
  const steady = isObject(files)
    ? Object.entries(files).filter(
        ([path]) => !unsteady.includes(path) && !unsteady.includes(withoutHashes(path)),
      )
    : []
  return { ...answers, requests, files: Object.fromEntries(steady) }
}

/** The steps that did not go as recorded. One that was not made, or was withheld, is no change. */
export function changesIn(
  { ignore, showsOurFiles }: Pick<Player, 'ignore' | 'showsOurFiles'>,
  sequence: RecordedSequence,
  run: readonly (Played | undefined)[],
): Change[] {
  const bindings: Bindings = new Map()
  return stepsOf(sequence).flatMap(({ result }, index): Change[] => {
    const played = run[index]
    if (!played || played.behaviour.outcome === 'withheld' || result?.outcome === 'varies') return []
    if (!result && ['ok', 'unanswered'].includes(played.behaviour.outcome)) return []
    const expected = result ? ignore(result) : { outcome: 'ok' as const }
    const [left, right] = [expected, played.behaviour].map((side) => partsOf(side, sequence.unsteadyFiles))
    const all = compare(left, right, bindings).filter((difference) => !isIgnoredUnderMask(difference))
    // Other content may call for another layout.
    const content = all.filter(({ path }) => path[0] !== 'layout')
    const found = content.length > 0 || !expected.layout ? content : all
    if (found.length === 0 && endsAlike(expected, played)) return []
    if (showsOurFiles(played.behaviour)) return []
    const [code, differences] = judge(sequence, expected, played, found)
    return [{ index, code, expected, played, differences: differences as Change['differences'] }]
  })
}

export const fitsOf =
  (player: Player): Fits =>
  (sequence, results) =>
    changesIn(player, sequence, results).length === 0
