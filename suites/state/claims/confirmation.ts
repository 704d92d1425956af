import type { Field } from '../../../harness/core/inputs.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import { amended } from '../../../harness/inference/read-backs/writes.ts'
import { neededOnlySometimes } from '../../../harness/lexicon/descriptions.ts'
import { namesConfirmation } from '../../../harness/lexicon/fields.ts'
import { severityOf } from '../counters.ts'
import { setUpFixture } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import { confirmedByWatching, watch } from '../watch.ts'

/** The values of a switch that must leave everything as it is. `undefined` leaves the switch out. */
function harmlessValues(skill: Skill, field: Field): (boolean | undefined)[] {
  if (field.path.length > 1 || !field.types.includes('boolean')) return []
  const name = spelt(field)
  if (name === 'dry run') return [true]
  // On a new booking, "confirmed" is something to store.
  const isAttribute = name === 'confirmed' && (creates(skill) || /update|edit/i.test(skill.name))
  if (
    !namesConfirmation.test(name) ||
    isAttribute ||
    neededOnlySometimes.test(String(field.schema.description))
  )
    return []
  return field.schema.default === true ? [false] : [false, undefined]
}

export async function checkConfirmation(context: StateContext, writer: Survey): Promise<void> {
  const { skill } = writer
  for (const field of context.inputs(skill).fields) {
    for (const value of harmlessValues(skill, field)) {
      const found = await confirmedByWatching(async (pace) => {
        const fixture = await setUpFixture(context, writer, true)
        if (!fixture?.reads().length) return undefined
        const draft = amended(fixture.draft, field, value)
        const changed = await watch(context, fixture.reads(), pace)
        const outcome = await context.library.call(draft.call)
        context.count(1, skill.name)
        const change =
          outcome.kind === 'crashed' || outcome.kind === 'timed-out' ? undefined : await changed()
        return change && { change, draft, outcome }
      })
      if (!found) continue
      context.report({
        code: 'unconfirmed-change',
        severity: severityOf(found.change, found.draft.call),
        skill: skill.name,
        place: field.name,
        message: `${value === undefined ? `Without ${field.name}` : `With ${field.name}: ${value}`}, it still changes what ${found.change.reader} shows.`,
        input: found.draft.call.args,
        observed: found.outcome.text,
        diff: found.change.diff,
        reproduction: { before: found.draft.before },
      })
      break
    }
  }
}
