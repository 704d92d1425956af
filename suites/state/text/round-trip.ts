import type { Field } from '../../../harness/core/inputs.ts'
import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import { announcesCleaning } from '../../../harness/lexicon/descriptions.ts'
import { namesLabel, namesOneLine } from '../../../harness/lexicon/fields.ts'
import { findBreakage, reportBreakage } from '../breakage.ts'
import type { Study } from '../study.ts'
import { judge } from './blame.ts'
import { lensesOf, type Lens } from './options.ts'
import { longSample, type Sample, samples } from './samples.ts'
import { type Framing, isIntact, look, roomIn, type Sight, writeFramed } from './trial.ts'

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
export async function checkText(study: Study, writer: Survey): Promise<void> {
  const fields = proseFields(writer)
  const longest = fields.find((field) => !namesOneLine.test(spelt(field))) ?? fields[0]
  for (const field of fields) {
    const lenses = lensesOf(
      study,
      writer.views.filter(({ echoes }) => echoes.has(field)),
    )
    const trial = (sample: Sample): Promise<Result> => trySample(study, writer, field, lenses, sample)
    const short = samplesFor(field)
    // Most libraries keep everything, which one write can show.
    const together = await writeFramed(study, writer, field, short.map(({ text }) => text).join(' '))
    const sights = together ? await look(study, lenses, together) : []
    if (await brokeStore(study, writer, field, together, sights, 'awkward text')) return
    const allKept =
      sights.some(isIntact) &&
      sights.every((sight) => isIntact(sight) || (sight.option && sight.reading.kind === 'absent'))
    if (allKept) study.count(short.length, writer.skill.name)
    const long = field === longest ? longSamples(study, writer, field, sights) : []
    for (const sample of [...(allKept ? [] : short), ...long]) {
      const result = await trial(sample)
      if (result === 'broken') return
      if (result === 'writer-at-fault') break
    }
  }
}

function longSamples(study: Study, { skill }: Survey, field: Field, sights: readonly Sight[]): Sample[] {
  const [small, large] = [longSample(1, roomIn(field)), longSample(64, roomIn(field))]
  if (Buffer.byteLength(large.text) <= 65_536) return [small]
  if (sights.every(({ answer }) => answer.text.length < longestListing)) return [small, large]
  study.notChecked({
    skill: skill.name,
    reason: 'not tried with text past 64 KiB: its listing is very long already',
  })
  return [small]
}

type Result = 'done' | 'writer-at-fault' | 'broken'

async function trySample(
  study: Study,
  writer: Survey,
  field: Field,
  lenses: Lens[],
  sample: Sample,
): Promise<Result> {
  const framing = await writeFramed(study, writer, field, sample.text)
  if (!framing) return 'done'
  const sights = await look(study, lenses, framing)
  study.count(1, writer.skill.name)
  if (await brokeStore(study, writer, field, framing, sights, sample.name)) return 'broken'
  if (sights.every(isIntact)) return 'done'
  const findings = await judge(study, { writer, field, sample, framing, sights })
  findings.forEach(study.report)
  return findings.some(({ skill, severity }) => skill === writer.skill.name && severity !== 'warning')
    ? 'writer-at-fault'
    : 'done'
}

async function brokeStore(
  study: Study,
  writer: Survey,
  field: Field,
  framing: Framing | undefined,
  sights: Sight[],
  what: string,
): Promise<boolean> {
  const anyFails = sights.some(({ option, answer }) => !option && answer.kind !== 'ok')
  const broken = anyFails ? await findBreakage(study, writer) : undefined
  if (!broken || !framing) return false
  await reportBreakage(study, writer, broken, {
    skill: writer.skill.name,
    cause: `a write with ${what} in ${placeOf(field.path)}`,
    input: framing.write.call.args,
    reproduction: { before: framing.write.before },
  })
  return true
}
