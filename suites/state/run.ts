import { mayWrite } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { roleOf } from '../../harness/inference/effects.ts'
import { findPairs, type Survey } from '../../harness/inference/read-backs/index.ts'
import { relatedAmong } from '../../harness/inference/read-backs/related.ts'
import { Budget } from './budget.ts'
import { checkChanges } from './changes/index.ts'
import { checkConfirmation } from './claims/confirmation.ts'
import { checkIdempotent } from './claims/idempotent.ts'
import { checkReadOnly } from './claims/read-only.ts'
import { checkSideEffects } from './claims/side-effects.ts'
import type { Code } from './codes.ts'
import { checkDeclared } from './declared.ts'
import { checkRaces } from './races/index.ts'
import { checkRefusedWrites } from './refused-writes.ts'
import type { Study } from './study.ts'
import { checkEditing } from './text/editing.ts'
import { checkText } from './text/round-trip.ts'

const nearestWriters = 12

export async function run(context: SuiteContext<Code>): Promise<void> {
  context.progress('finding which reads show which writes')
  const budget = new Budget(context.settings.state.timeLimit)
  const found = await findPairs(context, (skill) => budget.mayDiscover(skill))
  const surveys = new Map(found.writers.map((writer) => [writer.skill, writer]))
  const related = relatedAmong([...surveys.keys()], found.callable, context.inputs)
  const checked = new Set<string | undefined>()
  const study: Study = {
    ...context,
    ...found,
    budget,
    gauges: new Map(),
    unsteady: new Set(),
    neighbours: (skill) => related(skill, nearestWriters).flatMap((writer) => surveys.get(writer) ?? []),
    count(cases, skill) {
      checked.add(skill)
      context.count(cases, skill)
    },
  }
  const forEachWriter = async (
    what: string,
    ...checks: ((study: Study, writer: Survey) => Promise<void>)[]
  ): Promise<void> => {
    for (const writer of study.writers) {
      context.progress(`${what}: ${writer.skill.name}`)
      for (const check of checks) await budget.spend(writer.skill.name, what, () => check(study, writer))
    }
  }

  // Races tell the most, so they come first. What may spoil the store or bloat its listings comes last.
  await forEachWriter('writes at once', checkDeclared, checkRaces)
  await forEachWriter('changes to records', checkChanges)
  await checkReadOnly(study)
  await budget.spend(undefined, 'side effects of reads', () => checkSideEffects(study))
  await forEachWriter('claims', checkIdempotent, checkConfirmation)
  await forEachWriter('refused writes', checkRefusedWrites)
  await forEachWriter('awkward text', checkEditing, checkText)

  reportGaps(study, checked)
  showPairs(study)
}

function reportGaps(study: Study, checked: ReadonlySet<string | undefined>): void {
  const readers = new Set(study.writers.flatMap((writer) => readersOf(study, writer)))
  const succeeded = new Set(study.writers.map(({ skill }) => skill))
  const late = study.budget.gaps()
  const explained = new Set([...checked, ...readers, ...late.map(({ skill }) => skill)])
  for (const gap of late) study.notChecked(gap)
  for (const skill of study.unsteady)
    study.notChecked({
      skill,
      reason: 'its answer changes by itself, so it was not watched for side effects',
    })
  // A replay asks about one skill, and must not call a finding gone that it had no time to look for.
  if (late.length > 0 && study.skills.length === 1)
    study.inconclusive('time ran out; raise "state.timeLimit"')
  for (const skill of study.callable) {
    if (roleOf(skill) === 'reads' || explained.has(skill.name)) continue
    const reason = succeeded.has(skill)
      ? 'no read was found that shows what it writes; allow one, or declare it in "state.pairs"'
      : 'no call to it succeeded; give it a case'
    study.notChecked({ skill: skill.name, reason })
  }
  if (!study.library.skills.some(mayWrite) || study.writers.some(({ skill }) => checked.has(skill.name)))
    return
  if (late.length > 0)
    return study.inconclusive('time ran out before any write was read back; raise "state.timeLimit"')
  study.inconclusive(
    study.callable.some(mayWrite)
      ? 'no write could be read back'
      : 'no skill that writes may be called; name one, and one that reads it back, with --allow',
  )
}

function readersOf({ gauges }: Study, { skill, views }: Survey): string[] {
  return [...new Set([...views, ...(gauges.get(skill.name) ?? [])].map((aim) => aim.skill.name))]
}

function showPairs(study: Study): void {
  const rows = study.writers
    .map((writer) => [writer.skill.name, readersOf(study, writer).join(', ')])
    .filter(([, readers]) => readers)
  if (rows.length > 0)
    study.show({ kind: 'table', title: 'Write-and-read pairs', columns: ['writer', 'read back by'], rows })
}
