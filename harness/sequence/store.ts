import type { EarlierCall, FindingDraft } from '../core/finding.ts'
import type { Sequence, StepResult } from '../core/sequence.ts'
import { valueIn } from './references.ts'

type Evidence = Required<Pick<FindingDraft, 'skill' | 'input'>> & Pick<FindingDraft, 'reproduction'>

/** A run as the part of a finding that says how to reproduce it. The finding is about the last step. */
export function evidenceOf(sequence: Sequence, results: readonly StepResult[]): Evidence {
  const last = results.at(-1)!.call
  const firstOfGroup = sequence.findLastIndex(({ parallel }) => !parallel)
  const references = sequence.flatMap((step) => step.references ?? [])
  const before = results.slice(0, firstOfGroup).map(({ call, outcome }, index): EarlierCall => {
    const yields = references.flatMap((reference) => {
      const value = reference.step === index ? valueIn(outcome, reference) : undefined
      if (typeof value !== 'string' && typeof value !== 'number') return []
      const key = reference.span ? undefined : reference.path.findLast((name) => typeof name === 'string')
      return { key: key ?? 'id', value, path: reference.path }
    })
    return yields.length > 0 ? { ...call, yields } : call
  })
  const together = results.slice(firstOfGroup).map(({ call }) => call)
  const reproduction = { ...(before.length > 0 && { before }), ...(together.length > 1 && { together }) }
  return { skill: last.skill, input: last.args, ...(results.length > 1 && { reproduction }) }
}
