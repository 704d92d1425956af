import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, placeOf } from '../../../harness/core/json.ts'
import { announces, mayAnnounce } from '../../../harness/inference/announcements.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { type Survey } from '../../../harness/inference/read-backs/index.ts'
import { admitsCut } from '../../../harness/lexicon/answers.ts'
import { changesText } from '../../../harness/lexicon/descriptions.ts'
import { declaresPaging, namesListing, namesOtherForm, namesProse } from '../../../harness/lexicon/fields.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import type { Failure, StateContext } from '../context.ts'
import { TestCase } from '../test-case.ts'
import { isMisdecoded, readBack, written } from './compare.ts'
import {
  diffOf,
  type FramedWrite,
  isIntact,
  readText,
  roomIn,
  type TextReading,
  writeFramed,
} from './framing.ts'
import type { Sample } from './samples.ts'

export interface RoundTrip {
  writer: Survey
  field: Field
  sample: Sample
  write: FramedWrite
  readings: TextReading[]
}

/** A list may show less than it has. A read of one record, by its id or path, has no such excuse. */
export const showsOneRecord = ({ view }: TextReading): boolean =>
  view.bindings.length > 0 && !namesListing.test(wordsFor(view.skill).join(' '))

/** No sample holds a tag, so one inside the text is the reader's own way to show it. */
const tag = /<\/?[a-z][^<>]*>/i

function isDamage({ copy, view }: TextReading, { text }: Sample): boolean {
  // A search may not find awkward text, and a key may be stored in another form.
  if (copy.kind === 'absent')
    return view.bindings.every(({ source }) => source.from !== 'arguments') && !view.option
  // An option such as `head` counts lines, and the plain text has only one.
  if (copy.kind === 'cut') return !(view.option && text.includes('\n')) && !admitsCut.test(copy.shown)
  return copy.kind === 'changed' && !/…|\.\.\./.test(copy.shown) && !tag.test(copy.shown)
}

function isAnnounced({ view }: TextReading, { writer, field, sample }: RoundTrip): boolean {
  // "Removes a quote" is about a record, where records are quotes.
  if (nounsOf(writer.skill).some((noun) => sample.topic.test(noun))) return false
  const said = [writer.skill, field.schema, view.skill, view.option?.schema].map((part) => part?.description)
  return announces(said, sample.topic, changesText)
}

/** Whether only white space differs where it may mean nothing, or a list shows only a record's first line. */
function isAboutWhiteSpace(reading: TextReading, { field, sample }: RoundTrip): boolean {
  const { copy } = reading
  if (!('shown' in copy) || isMisdecoded(copy)) return false
  if (copy.kind === 'cut') return sample.text.includes('\n') && !showsOneRecord(reading)
  return copy.shown.replace(/\s/g, '') === sample.text.replace(/\s/g, '') && !namesProse.test(glossed(field))
}

/** Whether the text has only lost characters, by a rule that one of the descriptions may announce. */
function mayBeCleaning(reading: TextReading, { writer, field, sample }: RoundTrip): boolean {
  const { copy, view } = reading
  if (!('shown' in copy) || isMisdecoded(copy)) return false
  // No rule about signs takes away the plain word that follows them.
  if (copy.kind === 'cut' && showsOneRecord(reading) && namesProse.test(glossed(field))) return false
  const letters = (text: string): string[] => [...text.normalize('NFD').replace(/\s/g, '')]
  const sent = letters(sample.text)
  let at = 0
  const isThinnedOut = letters(copy.shown).every((letter) => (at = sent.indexOf(letter, at) + 1) > 0)
  return isThinnedOut && (mayAnnounce(writer.skill, field) || mayAnnounce(view.skill))
}

/** Only a read that shows as much plain text whole is expected to show this text whole. */
async function damagedAmong(context: StateContext, trip: RoundTrip): Promise<TextReading[]> {
  const { writer, field, sample, readings } = trip
  const doubted = readings.filter((reading) => isDamage(reading, sample) && !isAnnounced(reading, trip))
  // Words of as many bytes, so that any limit on size cuts both alike.
  const text = sample.text.replace(/\S+/g, (word) => 'x'.repeat(Buffer.byteLength(word))).replace(/\s/g, ' ')
  const plain =
    doubted.length > 0
      ? await writeFramed(new TestCase(context), writer, field, text.slice(0, roomIn(field)))
      : undefined
  const control = plain
    ? await readText(
        context,
        doubted.map(({ view }) => view),
        plain,
      )
    : []
  return readings.filter(
    ({ view, copy }) => isMisdecoded(copy) || control.some((other) => other.view === view && isIntact(other)),
  )
}

/** With a single reader, the file that the write named can still tell which of the two is at fault. */
function isIntactOnDisk({ launcher, effects }: StateContext, { call, framed }: FramedWrite): boolean {
  const files: string[] = []
  forEachLeaf(
    call.args,
    (leaf) => String(leaf).startsWith(`${launcher.scratch}/`) && files.push(String(leaf)),
  )
  return files.some((file) => effects.read(file)?.includes(written(framed)))
}

/** The failures for text that some read did not show intact. */
export async function judge(
  context: StateContext,
  trip: RoundTrip,
): Promise<Failure | Failure[] | undefined> {
  const { writer, field, sample, write, readings } = trip
  const damaged = await damagedAmong(context, trip)
  const intact = readings.find(isIntact)
  if (damaged.length === 0) return intact ? undefined : cutShort(trip)
  const garbled = (reading: TextReading, message: string): Failure => ({
    code: 'text-garbled',
    ...(mayBeCleaning(reading, trip) && { severity: 'warning' }),
    ...(isAboutWhiteSpace(reading, trip) && { severity: 'warning', place: 'white space' }),
    message,
    hint: sample.hint,
    diff: diffOf(write.framed, reading),
  })

  if (intact || isIntactOnDisk(context, write)) {
    const isOwnForm = ({ view }: TextReading): boolean =>
      Boolean(view.option?.schema.enum) || namesOtherForm.test(glossed(view.skill))
    return damaged
      .filter((reading) => isMisdecoded(reading.copy) || (showsOneRecord(reading) && !isOwnForm(reading)))
      .map((reading) => {
        const {
          view: { option },
          call,
        } = reading
        const [subject, witness] = option
          ? [`With ${option.name}, it`, 'without that']
          : ['It', `from ${intact?.call.skill ?? 'the file'}`]
        const message = `${subject} garbles ${sample.name} that ${writer.skill.name} wrote. Read ${witness}, the text is whole.`
        return { ...garbled(reading, message), skill: call.skill, input: call.args }
      })
  }
  const plainly = damaged.filter(({ view }) => !view.option)
  const reading = plainly.find((one) => !isAboutWhiteSpace(one, trip)) ?? plainly[0]
  if (!reading) return undefined
  const how = { absent: 'is not shown at all', cut: 'is cut short', changed: 'is changed', intact: '' }[
    reading.copy.kind
  ]
  const message = `Text with ${sample.name} in ${placeOf(field.path)} ${how} when ${reading.call.skill} reads it back. Plain text comes back whole.`
  return (isAboutWhiteSpace(reading, trip) ? cutShort(trip) : undefined) ?? garbled(reading, message)
}

/** No read shows the end of the text, and nothing says that it was cut. */
function cutShort({ writer, field, write: { outcome, framed }, readings }: RoundTrip): Failure | undefined {
  const echoIsCut =
    readBack(outcome, framed).kind === 'cut' && outcome.kind === 'ok' && typeof outcome.value === 'object'
  const reading = readings.find(
    (one) => !one.view.option && one.copy.kind === 'cut' && (showsOneRecord(one) || echoIsCut),
  )
  if (reading?.copy.kind !== 'cut') return undefined
  const {
    view: { skill: reader },
    answer,
    copy,
  } = reading
  const around = answer.text.slice(Math.max(0, answer.text.indexOf(framed.start) - 200))
  const said = [
    outcome.text,
    around,
    writer.skill.description,
    field.schema.description,
    JSON.stringify(reader.declaration),
  ]
  // That `get_snippet` speaks of a snippet is no admission.
  const words = nounsOf(writer.skill).reduce(
    (rest, noun) => rest.replaceAll(noun, ''),
    said.join(' ').toLowerCase(),
  )
  if (declaresPaging.test(JSON.stringify(reader.inputSchema)) || admitsCut.test(words)) return undefined
  return {
    code: 'text-cut',
    message: `It acknowledged ${written(framed).length} characters in ${placeOf(field.path)}, but ${reader.name} shows only about the first ${copy.shown.length + framed.start.length + 1}.`,
  }
}
