import type { Exchange, Outcome } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { callFor, readAll, type Survey, writeOne } from '../../harness/inference/read-backs/index.ts'
import { isBusy, isMalfunction } from '../../harness/oracle/classifier.ts'
import { eventually } from './eventually.ts'
import type { StateContext } from './context.ts'

/** A read that worked and now fails even for a new, plain record. One that merely lost an old record does not count. */
export async function findBreakage(context: StateContext, writer: Survey): Promise<Exchange | undefined> {
  const look = async (): Promise<Exchange | undefined> => {
    const write = await writeOne(context, writer)
    const templates = [...writer.views, ...(context.gauges.get(writer.skill.name) ?? [])].filter(
      ({ skill }) => skill !== writer.skill,
    )
    const calls = templates.map((template) => callFor(context, template, write ?? writer.first))
    const outcomes = await readAll(context, calls)
    for (const [at, call] of calls.entries()) {
      const outcome = outcomes[at] as Outcome
      const mustSucceed = templates[at]?.bindings.length === 0 && outcome.kind !== 'ok' && !isBusy(outcome)
      if (call && (mustSucceed || isMalfunction(outcome))) return { call, outcome }
    }
    return undefined
  }
  return eventually(look, (broken) => (broken ? 1 : 0))
}

/** Reports the breakage, then gives later checks a working store if it can. */
export async function reportBreakage(
  context: StateContext,
  writer: Survey,
  broken: Exchange,
  { cause, ...finding }: Omit<FindingDraft, 'code' | 'message'> & { cause: string },
): Promise<void> {
  context.report({
    code: 'store-broken',
    ...finding,
    message: `After ${cause}, ${broken.call.skill} fails, though it worked before.`,
    observed: broken.outcome.text,
  })
  await context.reset()
  if (!(await findBreakage(context, writer))) return
  context.notChecked({
    skill: writer.skill.name,
    reason: 'its store stays broken, so its later checks were left out',
  })
  const unreadable = new Set(writer.views.map(({ skill }) => skill))
  for (const other of context.writers.filter(
    (other) => other === writer || other.views.some(({ skill }) => unreadable.has(skill)),
  )) {
    other.views = []
    context.gauges.delete(other.skill.name)
  }
}
