import type { Field } from '../../../harness/core/inputs.ts'
import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import { announcesCleaning } from '../../../harness/lexicon/descriptions.ts'
import { namesLabel, namesOneLine } from '../../../harness/lexicon/fields.ts'
import { findBreakage, reportBreakage } from '../breakage.ts'
import type { StateContext } from '../context.ts'
import { judge } from './blame.ts'
import { lensesOf, type Lens } from './options.ts'
import { longSample, type Sample, samples } from './samples.ts'
import { type Framing, isIntact, look, roomIn, type Sight, writeFramed } from './framing.ts'

/** Long records would make every later listing slow. */
const longestListing = 500_000

/** The fields that hold prose, which must come back as it was written. */
export function proseFields({ skill, fields, views, first }: Survey): Field[] {
  return fields.filter(
    (field) =>
      valueAt(first.call.args, field.path) === first.marks.get(field) &&
      !namesLabel.test(spelt(field)) &&
      !announcesCleaning.test(`${field.schema.description} ${skill.description}`) &&
      views.some(({ echoes }) => echoes.has(field)),
  )
}

export function samplesFor(field: Field): Sample[] {
  return samples.filter(({ text }) => !text.includes('\n') || !namesOneLine.test(spelt(field)))
}

/** Awkward text must read back as it was written, through every option of each reader. */
export async function checkText(context: StateContext, writer: Survey): Promise<void> {
  const fields = proseFields(writer)
  const longest = fields.find((field) => !namesOneLine.test(spelt(field))) ?? fields[0]
  for (const field of fields) {
    const lenses = lensesOf(
      context,
      writer.views.filter(({ echoes }) => echoes.has(field)),
    )
    const roundTrip = (sample: Sample): Promise<Result> => trySample(context, writer, field, lenses, sample)
    const short = samplesFor(field)
    // Most libraries keep everything, which one write can show.
    const together = await writeFramed(context, writer, field, short.map(({ text }) => text).join(' '))
    const sights = together ? await look(context, lenses, together) : []
    if (await brokeStore(context, writer, field, together, sights, 'awkward text')) return
    const allKept =
      sights.some(isIntact) &&
      sights.every((sight) => isIntact(sight) || (sight.option && sight.reading.kind === 'absent'))
    if (allKept) context.count(short.length, writer.skill.name)
    const long = field === longest ? longSamples(context, writer, field, sights) : []
    for (const sample of [...(allKept ? [] : short), ...long]) {
      const result = await roundTrip(sample)
      if (result === 'broken') return
      if (result === 'writer-at-fault') break
    }
  }
}

function longSamples(
  context: StateContext,
  { skill }: Survey,
  field: Field,
  sights: readonly Sight[],
): Sample[] {
  const [small, large] = [longSample(1, roomIn(field)), longSample(64, roomIn(field))]
  if (Buffer.byteLength(large.text) <= 65_536) return [small]
  if (sights.every(({ answer }) => answer.text.length < longestListing)) return [small, large]
  context.notChecked({
    skill: skill.name,
    reason: 'not tried with text past 64 KiB: its listing is very long already',
  })
  return [small]
}

type Result = 'done' | 'writer-at-fault' | 'broken'

async function trySample(
  context: StateContext,
  writer: Survey,
  field: Field,
  lenses: Lens[],
  sample: Sample,
): Promise<Result> {
  const framing = await writeFramed(context, writer, field, sample.text)
  if (!framing) return 'done'
  const sights = await look(context, lenses, framing)
  context.count(1, writer.skill.name)
  if (await brokeStore(context, writer, field, framing, sights, sample.name)) return 'broken'
  if (sights.every(isIntact)) return 'done'
  const findings = await judge(context, { writer, field, sample, framing, sights })
  findings.forEach(context.report)
  return findings.some(({ skill, severity }) => skill === writer.skill.name && severity !== 'warning')
    ? 'writer-at-fault'
    : 'done'
}

async function brokeStore(
  context: StateContext,
  writer: Survey,
  field: Field,
  framing: Framing | undefined,
  sights: Sight[],
  what: string,
): Promise<boolean> {
  const anyFails = sights.some(({ option, answer }) => !option && answer.kind !== 'ok')
  const broken = anyFails ? await findBreakage(context, writer) : undefined
  if (!broken || !framing) return false
  await reportBreakage(context, writer, broken, {
    skill: writer.skill.name,
    cause: `a write with ${what} in ${placeOf(field.path)}`,
    input: framing.write.call.args,
    reproduction: { before: framing.write.before },
  })
  return true
}
