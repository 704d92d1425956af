import { placeOf, valueAt } from '../../harness/core/json.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { Search } from '../../harness/search/search.ts'
import type { Entry } from '../../harness/search/types.ts'
import { Confirmer } from './confirm.ts'
import { Failures } from './failures.ts'
import { checkRelations } from './relations/index.ts'

/** For a slow library, at the default `runs`. Others stop sooner, where coverage stops growing. */
const timeLimitMs = 15_000
const timePerSkillMs = 500
const longestMs = 60_000

/** A choice that never worked, in a field that picks what the skill does, is a handler that was not checked. */
function noteFailedOperations(context: SuiteContext, { agendas, history }: Search): void {
  for (const { name } of context.skills) {
    const agenda = agendas.get(name)
    if (!agenda?.best) continue
    const calls = history.entries.filter(({ skill }) => skill === name)
    for (const { path, schema, name: field } of agenda.editor.inputs.fields) {
      if (!/^(?:op|operation|action|command|method|mode|操作)$/i.test(field) || !Array.isArray(schema.enum))
        continue
      const triesWith = (value: unknown): Entry[] => calls.filter(({ args }) => valueAt(args, path) === value)
      const failed = schema.enum.filter(
        (value) => triesWith(value).length > 0 && !triesWith(value).some(({ outcome }) => succeeded(outcome)),
      )
      if (failed.length > 0)
        context.notChecked({
          skill: name,
          reason: `it never succeeded with ${placeOf(path)} set to ${failed.join(', ')}`,
        })
    }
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
