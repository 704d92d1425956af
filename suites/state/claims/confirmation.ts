import type { Field } from '../../../harness/core/inputs.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { amended, type Survey } from '../../../harness/inference/read-backs/index.ts'
import { demandsConfirmation, neededOnlySometimes } from '../../../harness/lexicon/descriptions.ts'
import { namesConfirmation } from '../../../harness/lexicon/fields.ts'
import { isDatabase } from '../../../harness/lexicon/files.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { isTerse } from '../../../harness/lexicon/language.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { describeChange, watch, withEffects } from '../changes.ts'
import type { StateContext } from '../context.ts'
import { setUpFixture } from '../fixture.ts'
import { type Property, verify } from '../verify.ts'

/** The values of a switch that must leave everything as it is. `undefined` leaves the switch out. */
function harmlessValues(skill: Skill, field: Field): (boolean | undefined)[] {
  if (field.path.length > 1 || !field.types.includes('boolean')) return []
  const name = glossed(field)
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

/** A description that does not demand the switch outright may ask for it only in some cases. */
function mayBeOptional({ name, schema: { description } }: Field): boolean {
  return (
    glossed({ name }) !== 'dry run' && !isTerse(description) && !demandsConfirmation.test(String(description))
  )
}

function changesNothing(
  context: StateContext,
  writer: Survey,
  field: Field,
  value: boolean | undefined,
): Property {
  const beside =
    writer.views.length > 0
      ? undefined
      : context.neighbours(writer.skill).find(({ views }) => views.length > 0)
  return async (test) => {
    const fixture = await setUpFixture(test, writer, beside)
    if (!fixture) return undefined
    const changed = await watch(test, fixture.reads())
    const {
      result: write,
      files,
      requests,
    } = await withEffects(context, () => test.send(amended(fixture.draft, field, value)))
    context.count(1, writer.skill.name)
    if (!write || write.outcome.kind === 'crashed' || write.outcome.kind === 'timed-out') return undefined
    const change = await changed()
    // Where no read shows the effect, the files and the requests of the call still do.
    const request = requests.find(({ method }) => /^(?:PUT|PATCH|DELETE)$/.test(method))
    const file = files.find(({ path, change }) => change === 'deleted' && !isDatabase(path))
    const trace = request ? `sends ${request.method} ${request.url}` : file && `deletes ${file.path}`
    const effect = change ? `changes what ${change.reader} shows` : succeeded(write.outcome) && trace
    if (!effect) return undefined
    return {
      code: 'unconfirmed-change',
      ...(change && describeChange(change, write.call)),
      ...(mayBeOptional(field) && { severity: 'warning' }),
      place: field.name,
      message: `${value === undefined ? `Without ${field.name}` : `With ${field.name}: ${value}`}, it still ${effect}.`,
      observed: write.outcome.text,
    }
  }
}

export async function checkConfirmation(context: StateContext, writer: Survey): Promise<void> {
  for (const field of context.inputs(writer.skill).fields)
    for (const value of harmlessValues(writer.skill, field))
      if ((await verify(context, changesNothing(context, writer, field, value))).length > 0) break
}
