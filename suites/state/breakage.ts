import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Exchange, Outcome } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { aimAt, readAll, type Survey, writeOne } from '../../harness/inference/read-backs/index.ts'
import { isBusy, isMalfunction } from '../../harness/oracle/classifier.ts'
import { patiently } from './answers.ts'
import type { Study } from './study.ts'

/** A read that worked and now fails even for a new, plain record. One that merely lost an old record does not count. */
export async function findBreakage(study: Study, writer: Survey): Promise<Exchange | undefined> {
  const look = async (): Promise<Exchange | undefined> => {
    const write = await writeOne(study, writer)
    const aims = [...writer.views, ...(study.gauges.get(writer.skill.name) ?? [])].filter(
      ({ skill }) => skill !== writer.skill,
    )
    const calls = aims.map((aim) => aimAt(study, aim, write ?? writer.first))
    const outcomes = await readAll(study, calls)
    for (const [at, call] of calls.entries()) {
      const outcome = outcomes[at] as Outcome
      const mustSucceed = aims[at]?.bindings.length === 0 && outcome.kind !== 'ok' && !isBusy(outcome)
      if (call && (mustSucceed || isMalfunction(outcome))) return { call, outcome }
    }
    return undefined
  }
  return patiently(look, (broken) => (broken ? 1 : 0))
}

/** Reports the breakage, then gives later checks a working store if it can. */
export async function reportBreakage(
  study: Study,
  writer: Survey,
  broken: Exchange,
  { cause, ...finding }: Omit<FindingDraft, 'code' | 'message'> & { cause: string },
): Promise<void> {
  study.report({
    code: 'store-broken',
    ...finding,
    message: `After ${cause}, ${broken.call.skill} fails, though it worked before.`,
    observed: broken.outcome.text,
  })
  const { scratch } = study.launcher
  // The library first started on an empty folder. Services keep running, and need their files.
  if (Object.keys(study.settings.services).length === 0)
    for (const name of await readdir(scratch)) await rm(join(scratch, name), { recursive: true, force: true })
  await study.restart()
  if (!(await findBreakage(study, writer))) return
  study.notChecked({
    skill: writer.skill.name,
    reason: 'its store stays broken, so its later checks were left out',
  })
  const unreadable = new Set(writer.views.map(({ skill }) => skill))
  for (const other of study.writers.filter(
    (other) => other === writer || other.views.some(({ skill }) => unreadable.has(skill)),
  )) {
    other.views = []
    study.gauges.delete(other.skill.name)
  }
}
