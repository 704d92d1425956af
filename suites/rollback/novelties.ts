import type { Call } from '../../harness/core/call.ts'
import type { JsonObject } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { looksDestructive, looksReadOnly } from '../../harness/evidence/destructive.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import type { RollbackContext } from './codes.ts'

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

/**
 * Writes through the skills, fields and values that the deploy added, which the old version has never met in its
 * store. Returns whether there were any.
 */
export async function writeNovelties(
  context: RollbackContext,
  oldSkills: readonly Skill[],
): Promise<boolean> {
  const oldByName = new Map(oldSkills.map((skill) => [skill.name, skill]))
  let wrote = false
  for (const skill of context.library.callable) {
    if (!mayWrite(skill) || looksReadOnly(skill) || looksDestructive(skill)) continue
    const old = oldByName.get(skill.name)
    if (old && JSON.stringify(old.inputSchema) === JSON.stringify(skill.inputSchema)) continue
    const novel = old ? await novelArguments(context, skill, old) : context.inputs(skill).plausible(2)
    const outcomes = await context.library.callEach(novel.map((args): Call => ({ skill: skill.name, args })))
    wrote ||= outcomes.length > 0
    const hasCase = context.cases.some(({ steps }) => steps.some((step) => step.skill === skill.name))
    if (!old && !hasCase && !outcomes.some(({ kind }) => kind === 'ok'))
      context.notChecked({
        skill: skill.name,
        reason:
          'it is new, and no call to it succeeded, so the old version never met its data; give it a case',
      })
  }
  return wrote
}
