import type { Field } from '../../../harness/core/inputs.ts'
import { type Skill } from '../../../harness/core/skill.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { severityFor } from '../../../harness/inference/announcements.ts'
import type { Survey, Write } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import type { Pace } from '../watch.ts'
import { blaming, type Finding, lasting, objectsOf, type Reading, readRecords } from './evidence.ts'

/** One field of one record. */
export interface Slot {
  context: StateContext
  pair: Survey
  record: Write
  field: Field
}

const falsyHint =
  'Test for absence and not for falsiness, since 0 and false are values: use ?? in JavaScript and "is None" in Python.'

/** SQLite gives 1 for true. */
export const isSame = (shown: unknown, value: unknown): boolean =>
  shown === value || (typeof value === 'boolean' && shown === Number(value))

/** What the first read that has such a property shows for it, unless another read disagrees. */
export async function shownIn({
  context,
  pair,
  record,
  field,
}: Slot): Promise<{ reading: Reading; value: unknown } | undefined> {
  const [first, ...others] = objectsOf(await readRecords(context, pair, [record]), record)
    .map(([reading, object]) => ({ reading, value: propertyNamed(object, field.name) }))
    .filter(({ value }) => value !== undefined)
  return others.every(({ value }) => value === first?.value) ? first : undefined
}

/** An answer that gives the value which was stored misleads nobody, and a rule of the library's may have chosen it. */
function tells({ outcome }: Write, name: string, stored: unknown): boolean {
  const spaced = (text: string): string => ` ${wordsOf(text).join(' ')} `
  return spaced(outcome.text).includes(spaced(`${name} ${String(stored)}`))
}

/** A finding if the slot shows a value that `isWrong` after the write. */
export function notKept(
  slot: Slot,
  write: Write,
  isWrong: (shown: unknown) => boolean,
  pace: Pace,
): Promise<Finding | undefined> {
  const { name } = slot.field
  const sent = write.call.args[name]
  return lasting(pace, async () => {
    const shown = await shownIn(slot)
    if (!shown || !isWrong(shown.value)) return undefined
    const seen = `${shown.reading.call.skill} shows ${name}: ${JSON.stringify(shown.value)}`
    const evidence = { ...blaming(write, shown.reading), place: name }
    if (sent === undefined)
      return {
        code: 'collateral-loss',
        severity: 'warning',
        ...evidence,
        message: `It was not given ${name}, and yet undid an earlier change to it: ${seen}.`,
        hint: 'Apply no defaults to the arguments of an update.',
      }
    const message = `It acknowledged ${name}: ${JSON.stringify(sent)}, but ${seen}.`
    const skill = slot.context.library.skill(write.call.skill) as Skill
    // 0 and false may have a meaning of their own.
    const severity = tells(write, name, shown.value)
      ? 'warning'
      : sent
        ? 'error'
        : severityFor(skill, slot.field)
    return { code: 'write-not-kept', severity, ...evidence, message, hint: sent ? undefined : falsyHint }
  })
}
