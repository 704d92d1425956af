import { setImmediate } from 'node:timers/promises'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { duplicateNames, mixedNaming } from './checks/names.ts'
import { similarDescriptions } from './checks/similar.ts'
import type { Code } from './codes.ts'
import { audienceOf, requestRejections } from './providers/index.ts'
import { checkSkill } from './skill.ts'
import { tokenCost } from './tokens.ts'

export async function runContract(context: SuiteContext<Code>): Promise<void> {
  const { library } = context
  const audience = audienceOf(context.settings.providers)
  for (const skill of context.skills) {
    const { drafts, gaps } = checkSkill(skill, audience, library.info.mcp !== undefined)
    for (const draft of drafts) context.report(draft)
    for (const gap of gaps) context.notChecked(gap)
    context.count(1, skill.name)
    // Compiling is synchronous, and Ctrl-C is heard only between tasks.
    await setImmediate()
    if (context.signal.aborted) return
  }

  // A disabled skill is not offered to a model.
  const offered = library.skills.filter(({ disabled }) => !disabled)
  const drafts = [
    ...duplicateNames(offered),
    ...requestRejections(offered, audience),
    ...similarDescriptions(offered),
    ...mixedNaming(offered),
  ]
  for (const draft of drafts) context.report(draft)
  if (offered.length > 0) context.show(tokenCost(offered))
}
