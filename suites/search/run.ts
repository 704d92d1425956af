import type { SuiteContext } from '../../harness/core/suite.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { Search } from '../../harness/search/search.ts'
import { Confirmer } from './confirm.ts'
import { Failures } from './failures.ts'
import { checkRelations } from './relations/index.ts'

/** For a slow library, at the default `runs`. Others stop sooner, where coverage stops growing. */
const timeLimitMs = 15_000
const timePerSkillMs = 500
const longestMs = 60_000

/** An operation that never worked, of a skill that did, is a handler that was not checked. */
function noteFailedOperations(context: SuiteContext, { agendas }: Search): void {
  for (const [skill, all] of groupBy(agendas, ({ mutator }) => mutator.skill)) {
    const failed = all.flatMap(
      ({ mutator, best, calls }) => (!best && calls > 0 && mutator.operation.selector) || [],
    )
    if (failed[0] && context.skills.includes(skill) && all.some(({ best }) => best))
      context.notChecked({
        skill: skill.name,
        reason: `it never succeeded with ${failed[0].field.name} set to ${failed.map(({ value }) => value).join(', ')}`,
      })
  }
}

export async function run(context: SuiteContext): Promise<void> {
  const effort = Math.max(0.5, context.settings.runs / 100)
  const failures = new Failures(context)
  const usualMs = Math.max(timeLimitMs, Math.min(longestMs, context.skills.length * timePerSkillMs))
  const limitMs = Math.min(usualMs * Math.max(1, effort), context.timeLeftMs() / 2)
  const hanging = context.earlierFindings.filter(({ code }) => code === 'hang' || code === 'oversized-result')
  const search = new Search(context, {
    effort,
    timeLimitMs: limitMs,
    observe: (entry) => failures.observe(entry),
    without: new Set(hanging.flatMap(({ skill }) => skill ?? [])),
  })
  await search.run()
  if (search.ranOutOfTime)
    context.notChecked({
      reason: 'the library is slow, so the search ended while coverage still grew; raise --runs',
    })
  noteFailedOperations(context, search)
  const contradictions = await checkRelations(context, search, limitMs / 2)
  await new Confirmer(context, search.history).reportAll([...failures.suspects, ...contradictions])
}
