import type { Outcome } from '../../../harness/core/call.ts'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import { placeOf } from '../../../harness/core/json.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import { preview } from '../../../harness/evidence/text.ts'
import type { Code } from '../codes.ts'
import { damageOf } from '../damage.ts'
import { isEchoed, type Disagreement } from './disagreement.ts'

const endings: Record<Outcome['kind'], string> = {
  ok: 'succeeds',
  refused: 'is refused',
  threw: 'fails',
  crashed: 'crashes the app',
  'timed-out': 'gets no answer',
  withheld: 'is not sent',
}

const shown = (value: unknown): string => (value === undefined ? 'missing' : preview(value))

function textOf(outcome: Outcome): string {
  return 'value' in outcome && typeof outcome.value === 'object'
    ? JSON.stringify(outcome.value, null, 2)
    : outcome.text
}

export interface Sides {
  /** The platform that is out of line. */
  culprit: string
  /** What it is held against, completing "but … ", such as "in a direct call". */
  others: string
  /** The steps that were played by direct calls. */
  steps: PlayedStep[]
}

/** The disagreement as seen from the other side, for when the direct call is the one out of line. */
export function reversed(found: Disagreement): Disagreement {
  const swapped = { ...found, direct: found.there, there: found.direct }
  if (swapped.kind !== 'result') return swapped
  return {
    ...swapped,
    differences: swapped.differences.map(({ path, left, right }) => ({ path, left: right, right: left })),
  }
}

export function findingOf(
  found: Disagreement,
  { culprit, others, steps }: Sides,
): FindingDraft<Code> & { skill: string } {
  const { direct, there } = found
  const evidence = {
    skill: direct.call.skill,
    input: there.call.args,
    reproduction: found.at > 0 ? { before: steps.slice(0, found.at).map(({ call }) => call) } : undefined,
    diff: [
      { label: others.replace(/^(?:in|on) /, ''), text: textOf(direct.outcome) },
      { label: culprit, text: textOf(there.outcome) },
    ],
  } satisfies Partial<FindingDraft>
  if (found.kind !== 'result') {
    if (found.kind === 'expectation')
      return {
        ...evidence,
        code: 'case-unmet',
        message: `On ${culprit}, ${there.unmet}. The case passes ${others}.`,
      }
    const message = `On ${culprit} the call ${endings[there.outcome.kind]}, but ${others} it ${endings[direct.outcome.kind]}.`
    const isRejected = there.outcome.kind === 'threw' && there.outcome.errorName === 'rejected message'
    if (!isRejected) return { ...evidence, code: 'outcome-differs', message }
    const hint = 'Split or shorten a long answer, and say something in place of an empty one.'
    return { ...evidence, code: 'outcome-differs', message: `${message} ${there.outcome.text}`, hint }
  }
  const { path, left, right } = found.differences[0]!
  const part = path.length > 0 ? `"${placeOf(path)}"` : 'the result'
  if (found.words === 'contradict') {
    const message = `On ${culprit} the answer says ${preview(right)} for ${part}, but ${others} it is ${preview(left)}.`
    const hint = 'Check that the app passes every argument on, and words its answer from the result.'
    return { ...evidence, code: 'result-differs', message, hint }
  }
  if (found.words === 'omit') {
    const message = `On ${culprit} the answer usually shows ${part}, but not when it is ${preview(left)}.`
    return { ...evidence, code: 'result-differs', severity: 'warning', message }
  }
  // A known kind of damage is named only where the result repeats an argument.
  const damage = isEchoed(left, direct.call.args) ? damageOf(left, right) : undefined
  const message = `On ${culprit} ${part} is ${shown(right)}, but ${others} it is ${shown(left)}${damage ? `: ${damage.name}` : ''}.`
  return { ...evidence, code: 'result-differs', message, hint: damage?.hint }
}
