import { type Call } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { watchDataFiles } from '../../../harness/inference/files.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import { type Survey, draft, type Draft } from '../../../harness/inference/read-backs/index.ts'
import { amended } from '../../../harness/inference/read-backs/writes.ts'
import { neededOnlySometimes, demandsConfirmation } from '../../../harness/lexicon/descriptions.ts'
import { namesConfirmation } from '../../../harness/lexicon/fields.ts'
import { isDatabase } from '../../../harness/lexicon/files.ts'
import { isTerse } from '../../../harness/lexicon/language.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { severityOf } from '../counters.ts'
import { setUpFixture } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import { confirmedByWatching, watch, confirmed } from '../watch.ts'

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

/** A description that does not demand the switch outright may ask for it only in some cases. */
function mayBeOptional({ name, schema: { description } }: Field): boolean {
  return (
    spelt({ name }) !== 'dry run' && !isTerse(description) && !demandsConfirmation.test(String(description))
  )
}

/** Where no read shows the effect, the files and the requests of the call still do. */
async function traceOf(context: StateContext, call: Call): Promise<string | undefined> {
  const { instruments, library } = context
  const {
    result: { result: outcome, files },
    requests,
  } = await instruments.upstreams.record(() => watchDataFiles(context, () => library.call(call)))
  if (!succeeded(outcome)) return undefined
  const request = requests.find(({ method }) => /^(?:PUT|PATCH|DELETE)$/.test(method))
  const file = files.find(({ path, change }) => change === 'deleted' && !isDatabase(path))
  return request ? `sends ${request.method} ${request.url}` : file && `deletes ${file.path}`
}

async function checkUnseen(
  context: StateContext,
  writer: Survey,
  field: Field,
  value: unknown,
): Promise<void> {
  const attempt = async (given: unknown): Promise<(Draft & { trace: string }) | undefined> => {
    const plain = await draft(context, writer)
    const write = plain && amended(plain, field, given)
    const trace = write && (await traceOf(context, write.call))
    return write && trace ? { ...write, trace } : undefined
  }
  const found = await confirmed(() => attempt(value))
  context.count(1, writer.skill.name)
  if (!found) return
  context.report({
    code: 'unconfirmed-change',
    severity: mayBeOptional(field) ? 'warning' : 'error',
    skill: writer.skill.name,
    place: field.name,
    message: `${withSwitch(field, value)}, it still ${found.trace}.`,
    input: found.call.args,
    reproduction: { before: found.before },
  })
}

const withSwitch = ({ name }: Field, value: unknown): string =>
  value === undefined ? `Without ${name}` : `With ${name}: ${value}`

export async function checkConfirmation(context: StateContext, writer: Survey): Promise<void> {
  const { skill } = writer
  for (const field of context.inputs(skill).fields) {
    for (const value of harmlessValues(skill, field)) {
      const found = await confirmedByWatching(async (pace) => {
        const fixture = await setUpFixture(context, writer, true)
        if (!fixture?.reads().length) return undefined
        const write = amended(fixture.draft, field, value)
        const changed = await watch(context, fixture.reads(), pace)
        const outcome = await context.library.call(write.call)
        context.count(1, skill.name)
        const change =
          outcome.kind === 'crashed' || outcome.kind === 'timed-out' ? undefined : await changed()
        return change && { change, draft: write, outcome }
      })
      if (!found) await checkUnseen(context, writer, field, value)
      if (!found) continue
      context.report({
        code: 'unconfirmed-change',
        severity: mayBeOptional(field) ? 'warning' : severityOf(found.change, found.draft.call),
        skill: skill.name,
        place: field.name,
        message: `${withSwitch(field, value)}, it still changes what ${found.change.reader} shows.`,
        input: found.draft.call.args,
        observed: found.outcome.text,
        diff: found.change.diff,
        reproduction: { before: found.draft.before },
      })
      break
    }
  }
}
