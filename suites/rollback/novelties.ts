import { isDeepStrictEqual } from 'node:util'
import type { Call } from '../../harness/core/call.ts'
import type { JsonObject } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { looksDestructive, looksReadOnly } from '../../harness/inference/effects.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import type { RollbackContext } from './codes.ts'

export interface Novelty {
  skill: string
  calls: Call[]
}

const mostCallsPerField = 3

/** Arguments with a value that the old declaration did not allow, or with a field that it did not have. */
async function novelArguments(context: RollbackContext, skill: Skill, old: Skill): Promise<JsonObject[]> {
  const [inputs, oldInputs] = [context.inputs(skill), context.inputs(old)]
  const oldPaths = new Set(oldInputs.fields.map(({ path }) => path.join()))
  const [known] = await context.knowledge.successes(old)
  const novel = inputs
    .valid(inputs.isValid(known) ? known : undefined)
    .filter(({ args, path }) => !oldInputs.isValid(args) || (path?.length && !oldPaths.has(path.join())))
  return [...groupBy(novel, ({ path }) => path?.join()).values()].flatMap((own) =>
    own.slice(0, mostCallsPerField).map(({ args }) => args),
  )
}

/** Writes through the skills, fields and values that the deploy added, whose data the old version has never met. */
export async function novelCalls(context: RollbackContext, oldSkills: readonly Skill[]): Promise<Novelty[]> {
  const oldByName = new Map(oldSkills.map((skill) => [skill.name, skill]))
  const withCases = new Set(context.cases.flatMap(({ steps }) => steps.map((step) => step.skill)))
  const novelties: Novelty[] = []
  for (const skill of context.library.callable) {
    if (!mayWrite(skill) || looksReadOnly(skill) || looksDestructive(skill)) continue
    const old = oldByName.get(skill.name)
    const isCovered = old ? isDeepStrictEqual(old.inputSchema, skill.inputSchema) : withCases.has(skill.name)
    if (isCovered) continue
    const novel = old ? await novelArguments(context, skill, old) : context.inputs(skill).plausible(2)
    if (!old || novel.length > 0)
      novelties.push({ skill: skill.name, calls: novel.map((args) => ({ skill: skill.name, args })) })
  }
  return novelties
}
