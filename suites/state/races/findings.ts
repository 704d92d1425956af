import type { FindingDraft } from '../../../harness/core/finding.ts'
import { preview } from '../../../harness/evidence/text.ts'
import type { Write } from '../../../harness/inference/read-backs/index.ts'
import type { Code } from '../codes.ts'
import { failedInternally, type Loss, type Played } from './rounds.ts'

export function evidenceOf({ writes }: Played): Pick<FindingDraft, 'skill' | 'input' | 'reproduction'> {
  return {
    skill: writes[0]?.call.skill,
    input: writes[0]?.call.args,
    reproduction: {
      before: [...new Set(writes.flatMap(({ before }) => before))],
      together: writes.map(({ call }) => call),
    },
  }
}

export function lossFinding(burst: Played, reader: string): FindingDraft<Code> {
  const { missing, call, answer } = burst.losses.get(reader) as Loss
  const count = burst.acknowledged.length
  return {
    code: 'lost-write',
    ...evidenceOf(burst),
    message: `It acknowledged ${count} writes sent at once, but ${reader} shows the effect of only ${count - missing}. Sent one after another, all survive.`,
    observed: `${reader} ${preview(call?.args, 200)}, which should show a write that is gone, answered: ${answer.text}`,
  }
}

export function failureFinding(burst: Played, { outcome }: Write): FindingDraft<Code> {
  const failures = burst.writes.filter(failedInternally).length
  const how =
    outcome.kind === 'timed-out'
      ? 'got no answer'
      : outcome.kind === 'crashed'
        ? 'ended in a crash'
        : 'hit an internal error'
  return {
    code: 'fails-under-concurrency',
    ...evidenceOf(burst),
    message: `Of ${burst.writes.length} writes sent at once, ${failures} ${how}. Sent one after another, all succeed.`,
    observed: outcome.text,
  }
}
