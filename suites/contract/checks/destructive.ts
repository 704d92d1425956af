import type { JsonObject } from '../../../harness/core/json.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { speaksOfApproval } from '../../../harness/lexicon/descriptions.ts'
import type { Draft } from '../codes.ts'
import type { CompiledSkill } from '../subject.ts'

export function* unguardedDestructive({ skill, places }: CompiledSkill): Generator<Draft> {
  if (skill.annotations.destructiveHint !== undefined || !looksDestructive(skill)) return
  const hasParameter = places.some(({ path }) => speaksOfApproval.test(path.join(' ')))
  if (hasParameter || asksForApproval(skill.declaration) || speaksOfApproval.test(skill.description)) return
  yield {
    code: 'unguarded-destructive',
    message:
      'Its name suggests an effect that cannot be undone, and it declares no annotation or confirmation.',
  }
}

/** Such as `needsApproval` or `requiresConfirmation`. */
function asksForApproval(declaration: JsonObject): boolean {
  return Object.entries(declaration).some(([key, value]) => Boolean(value) && speaksOfApproval.test(key))
}
