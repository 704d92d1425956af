import type { Field } from '../../../harness/core/inputs.ts'
import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { actOn, marked, type Survey } from '../../../harness/inference/read-backs/index.ts'
import { announcesCleaning } from '../../../harness/lexicon/descriptions.ts'
import { namesFlagChange, namesLabel, namesOneLine } from '../../../harness/lexicon/fields.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { throwIfBroken } from '../breakage.ts'
import type { StateContext } from '../context.ts'
import { type ViewWithOption, withOptions } from '../readings.ts'
import { TestCase } from '../test-case.ts'
import { type Property, verify, verifyUntilError } from '../verify.ts'
import { judge, type RoundTrip, showsOneRecord } from './blame.ts'
import { isMisdecoded } from './compare.ts'
import { diffOf, frameLength, isIntact, readText, roomIn, type TextReading, writeFramed } from './framing.ts'
import { longSample, type Sample, samples } from './samples.ts'

/** Long records would make every later listing slow. */
const longestListing = 500_000

/** The fields that hold prose, which must come back as it was written. */
function proseFields({ skill, fields, views, first }: Survey): Field[] {
  return fields.filter(
    (field) =>
      valueAt(first.call.args, field.path) === first.marks.get(field) &&
      !namesLabel.test(glossed(field)) &&
      !announcesCleaning.test(`${field.schema.description} ${skill.description}`) &&
      views.some(({ echoes }) => echoes.has(field)),
  )
}

const isOneLine = (field: Field): boolean => namesOneLine.test(glossed(field))
const samplesFor = (field: Field): Sample[] =>
  samples.filter(({ text }) => !text.includes('\n') || !isOneLine(field))
const allSamplesFor = (field: Field): string =>
  samplesFor(field)
    .map(({ text }) => text)
    .join(' ')

async function roundTrip(
  test: TestCase,
  writer: Survey,
  field: Field,
  views: readonly ViewWithOption[],
  { name, text }: Pick<Sample, 'name' | 'text'>,
): Promise<Omit<RoundTrip, 'sample'> | undefined> {
  const write = await writeFramed(test, writer, field, text)
  if (!write) return undefined
  const readings = await readText(test.context, views, write)
  if (readings.some(({ view, answer }) => !view.option && answer.kind !== 'ok'))
    await throwIfBroken(test, writer, `a write with ${name} in ${placeOf(field.path)}`)
  return { writer, field, write, readings }
}

function longSamples(
  context: StateContext,
  { skill }: Survey,
  field: Field,
  readings: readonly TextReading[],
): Sample[] {
  const [small, large] = [longSample(1, roomIn(field)), longSample(64, roomIn(field))]
  if (Buffer.byteLength(large.text) <= 65_536) return [small]
  if (readings.every(({ answer }) => answer.text.length < longestListing)) return [small, large]
  context.notChecked({
    skill: skill.name,
    reason: 'not tried with text past 64 KiB: its listing is very long already',
  })
  return [small]
}

/** Awkward text must read back as it was written, through every option of each reader. */
export async function checkText(context: StateContext, writer: Survey): Promise<void> {
  const fields = proseFields(writer)
  const roomiest = fields.find((field) => !isOneLine(field)) ?? fields[0]
  for (const field of fields) {
    const all = withOptions(
      context,
      writer.views.filter(({ echoes }) => echoes.has(field)),
    )
    // Most libraries keep everything, which one write can show.
    const together = { name: 'awkward text', text: allSamplesFor(field) }
    const { readings = [] } = (await roundTrip(new TestCase(context), writer, field, all, together)) ?? {}
    const isKept = readings.some(isIntact)
    // Once the text is known to be stored, a list may show it as it likes.
    const doubted = readings.filter(
      (one) => !isIntact(one) && (showsOneRecord(one) || isMisdecoded(one.copy)),
    )
    const cleared = readings.filter(
      (one) => one.view.option && (one.copy.kind === 'absent' || !doubted.includes(one)),
    )
    const few = all.filter((view) => !cleared.some((one) => one.view === view))
    const short = isKept && doubted.every((one) => cleared.includes(one)) ? [] : samplesFor(field)
    for (const sample of [
      ...short,
      ...(field === roomiest ? longSamples(context, writer, field, readings) : []),
    ]) {
      const failures = await verify(context, async (test) => {
        const trip = await roundTrip(test, writer, field, short.includes(sample) ? few : all, sample)
        return trip && !trip.readings.every(isIntact) ? judge(context, { ...trip, sample }) : undefined
      })
      if (
        failures.some(
          ({ skill, code, severity }) => skill === writer.skill.name && code === 'text-garbled' && !severity,
        )
      )
        break
    }
  }
}

/** Awkward text that is already in a record must survive a skill that changes another part of it. */
export async function checkEditing(context: StateContext, editor: Survey): Promise<void> {
  const { skill } = editor
  const target = looksDestructive({ ...skill, annotations: {} }) ? undefined : context.targets.get(skill)
  // A skill that takes no text may be meant to transform it.
  if (!target || (editor.fields.length === 0 && !namesFlagChange.test(skill.name))) return
  const { pair } = target
  const survives =
    (field: Field): Property =>
    async (test) => {
      // The first word is what an editing skill is told to replace, so the frame begins after it.
      const start = context.markers.next()
      const text = [...allSamplesFor(field)]
        .slice(0, roomIn(field) - frameLength)
        .join('')
        .trim()
      const outer = await writeFramed(test, pair, field, `${start} ${text}`)
      if (!outer) return undefined
      const record = { ...outer, framed: { ...outer.framed, start, text } }
      const faithful = (await readText(context, pair.views, record)).filter(isIntact).map(({ view }) => view)
      const edit = faithful.length > 0 ? await actOn(context, skill, target, record) : undefined
      if (!(await test.write(editor, edit && marked(context, edit, editor.fields)))) return undefined
      const after = await readText(context, faithful, record)
      const damaged = after.some(isIntact) ? undefined : after.find(({ copy }) => copy.kind === 'changed')
      return (
        damaged && {
          code: 'text-garbled',
          message: `It changes text that it was not asked to change: ${placeOf(field.path)} from ${pair.skill.name}, as ${damaged.call.skill} shows it.`,
          diff: diffOf(record.framed, damaged),
        }
      )
    }
  await verifyUntilError(context, proseFields(pair).map(survives))
}
