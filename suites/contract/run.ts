import { setImmediate } from 'node:timers/promises'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { duplicateNames, mixedNaming } from './checks/names.ts'
import { similarDescriptions } from './checks/similar.ts'
import type { Code, Draft } from './codes.ts'
import { audiencesOfPackages } from './packages/agents.ts'
import { audienceOf, requestRejections } from './providers/index.ts'
import { checkSkill } from './skill.ts'
import { tokenCost } from './tokens.ts'

export async function runContract(context: SuiteContext<Code>): Promise<void> {
  const { library } = context
  const audience = audienceOf(context.settings.providers)
  const { packages = [] } = library.info
  const claimed = audiencesOfPackages(packages, context.settings.providers)
  const isMcp = library.info.mcp !== undefined
  const reported: Draft[] = []
  const report = (draft: Draft): void => {
    reported.push(draft)
    context.report(draft)
  }
  for (const skill of context.skills) {
    const { drafts, gaps } = checkSkill(skill, claimed.get(skill.package) ?? audience, isMcp)
    for (const draft of drafts) report(draft)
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
  for (const draft of drafts) report(draft)
  if (packages.length > 0)
    await (await import('./packages/index.ts')).auditPackages(context, packages, reported)
  if (offered.length > 0) context.show(tokenCost(offered))
}
