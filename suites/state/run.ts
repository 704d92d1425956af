import type { SuiteContext } from '../../harness/core/suite.ts'
import { findPairs, type Survey } from '../../harness/pairs/index.ts'
import { relatedAmong, roleOf } from '../../harness/pairs/related.ts'
import { checkConfirmation } from './claims/confirmation.ts'
import { checkIdempotent } from './claims/idempotent.ts'
import { checkReadOnly } from './claims/read-only.ts'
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
  const found = await findPairs(context)
  const surveys = new Map(found.writers.map((writer) => [writer.skill, writer]))
  const related = relatedAmong([...surveys.keys()], found.callable, context.inputs)
  const checked = new Set<string | undefined>()
  const study: Study = {
    ...context,
    ...found,
    gauges: new Map(),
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
      for (const check of checks) await check(study, writer)
    }
  }

  // What may spoil the store or bloat its listings comes last.
  await forEachWriter('writes at once', checkDeclared, checkRaces)
  await checkReadOnly(study)
  await forEachWriter('claims', checkIdempotent, checkConfirmation)
  await forEachWriter('refused writes', checkRefusedWrites)
  await forEachWriter('awkward text', checkEditing, checkText)

  for (const skill of study.callable.filter(
    (skill) => roleOf(skill) !== 'reads' && !checked.has(skill.name),
  )) {
    const reason = surveys.has(skill)
      ? 'no read was found that shows what it writes; allow one, or declare it in "state.pairs"'
      : 'no call to it succeeded; give it a case'
    context.notChecked({ skill: skill.name, reason })
  }
  showPairs(study)
}

function showPairs({ writers, gauges, show }: Study): void {
  const rows = writers.flatMap(({ skill, views }) => {
    const readers = new Set([...views, ...(gauges.get(skill.name) ?? [])].map((aim) => aim.skill.name))
    return readers.size > 0 ? [[skill.name, [...readers].join(', ')]] : []
  })
  if (rows.length > 0)
    show({ kind: 'table', title: 'Write-and-read pairs', columns: ['writer', 'read back by'], rows })
}
