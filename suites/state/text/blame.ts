import { readFile } from 'node:fs/promises'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, placeOf } from '../../../harness/core/json.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import { callFor, historyOf, type Survey } from '../../../harness/inference/read-backs/index.ts'
import { admitsCut } from '../../../harness/lexicon/answers.ts'
import { changesText } from '../../../harness/lexicon/descriptions.ts'
import { namesProse, namesOtherForm, namesListing, declaresPaging } from '../../../harness/lexicon/fields.ts'
import { announces, mayAnnounce } from '../../../harness/inference/announcements.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import type { Code } from '../codes.ts'
import type { StateContext } from '../context.ts'
import { isMisdecoded, readBack, written } from './compare.ts'
import type { Sample } from './samples.ts'
import { diffOf, type Framing, isIntact, look, roomIn, type Sight, writeFramed } from './framing.ts'

export interface RoundTrip {
  writer: Survey
  field: Field
  sample: Sample
  framing: Framing
  sights: Sight[]
}

type Finding = FindingDraft<Code>

/** A list may show less than it has. A read of one record, by its id or path, has no such excuse. */
const showsOneRecord = ({ view }: Sight): boolean =>
  view.bindings.length > 0 && !namesListing.test(wordsFor(view.skill).join(' '))

/** No sample holds a tag, so one inside the text is the reader's own way to show it. */
const tag = /<\/?[a-z][^<>]*>/i

/** Whether a healthy library might show the text so, which makes the finding a warning. */
function isDoubtful(sight: Sight, { field, sample }: RoundTrip): boolean {
  const { reading } = sight
  if (!('shown' in reading) || isMisdecoded(reading)) return false
  // A list may well show only a record's first line.
  if (reading.kind === 'cut') return sample.text.includes('\n') && !showsOneRecord(sight)
  // White space may mean nothing in a formula or the like.
  const bare = (text: string): string => text.replace(/\s/g, '')
  return bare(reading.shown) === bare(sample.text) && !namesProse.test(spelt(field))
}

/** Whether the text has only lost characters, by a rule that one of the descriptions may announce. */
function mayBeCleaning({ reading, view }: Sight, { writer, field, sample }: RoundTrip): boolean {
  if (!('shown' in reading) || isMisdecoded(reading)) return false
  const letters = (text: string): string[] => [...text.normalize('NFD').replace(/\s/g, '')]
  const sent = letters(sample.text)
  let at = 0
  const isThinnedOut = letters(reading.shown).every((letter) => (at = sent.indexOf(letter, at) + 1) > 0)
  return isThinnedOut && (mayAnnounce(writer.skill, field) || mayAnnounce(view.skill))
}

/** The findings for text that some read did not show intact. */
export async function judge(context: StateContext, roundTrip: RoundTrip): Promise<Finding[]> {
  const { writer, field, sample, sights } = roundTrip
  // Only a read that shows as much plain text whole is expected to show this text whole.
  const plain = await writeFramed(context, writer, field, plainLike(sample.text).slice(0, roomIn(field)))
  const control = plain ? await look(context, sights, plain) : []
  const doubted = sights.filter(
    (sight, at) =>
      !isIntact(sight) &&
      (isMisdecoded(sight.reading) ||
        (control[at]?.reading.kind === 'intact' &&
          isDamage(sight, sample) &&
          !isAnnounced(sight, roundTrip))),
  )
  const again = doubted.length > 0 ? await writeFramed(context, writer, field, sample.text) : undefined
  const damaged = again ? (await look(context, doubted, again)).filter((sight) => !isIntact(sight)) : []
  if (!again || !damaged[0]) return sights.some(isIntact) ? [] : cutShort(roundTrip)

  const witness =
    sights.find(isIntact)?.view.skill.name ??
    ((await isIntactOnDisk(context, again)) ? 'the file' : undefined)
  const evidence = (sight: Sight): Omit<Finding, 'message'> => ({
    code: 'text-garbled',
    ...(mayBeCleaning(sight, roundTrip) && { severity: 'warning' }),
    ...(isDoubtful(sight, roundTrip) && { severity: 'warning', place: 'white space' }),
    hint: sample.hint,
    diff: diffOf(again.framed, sight),
  })
  if (witness) {
    const readers = damaged.filter(
      (sight) =>
        isMisdecoded(sight.reading) ||
        (showsOneRecord(sight) &&
          !sight.option?.schema.enum &&
          !namesOtherForm.test(spelt(sight.view.skill))),
    )
    return readers.map((sight) => ({
      ...evidence(sight),
      skill: sight.view.skill.name,
      message: `${sight.option ? `With ${sight.option.name}, it` : 'It'} garbles ${sample.name} that ${writer.skill.name} wrote. Read ${sight.option ? 'without that' : `from ${witness}`}, the text is whole.`,
      input: callFor(context, sight.view, again.write)?.args,
      reproduction: { before: historyOf(again.write) },
    }))
  }
  const plainly = damaged.filter(({ option }) => !option)
  const sight = plainly.find((sight) => !isDoubtful(sight, roundTrip)) ?? plainly[0]
  if (!sight) return []
  const cut = isDoubtful(sight, roundTrip) ? cutShort(roundTrip) : []
  if (cut.length > 0) return cut
  const how =
    sight.reading.kind === 'absent'
      ? 'is not shown at all'
      : sight.reading.kind === 'cut'
        ? 'is cut short'
        : 'is changed'
  return [
    {
      ...evidence(sight),
      skill: writer.skill.name,
      message: `Text with ${sample.name} in ${placeOf(field.path)} ${how} when ${sight.view.skill.name} reads it back. Plain text comes back whole.`,
      input: again.write.call.args,
      reproduction: { before: again.write.before },
    },
  ]
}

/** Words of as many bytes as those of the text, so that any limit on size cuts both alike. */
function plainLike(text: string): string {
  return text.replace(/\S+/g, (word) => 'x'.repeat(Buffer.byteLength(word))).replace(/\s/g, ' ')
}

function isAnnounced({ view, option }: Sight, { writer, field, sample }: RoundTrip): boolean {
  // "Removes a quote" is about a record, where records are quotes.
  if (nounsOf(writer.skill).some((noun) => sample.topic.test(noun))) return false
  const said = [writer.skill, field.schema, view.skill, option?.schema].map((part) => part?.description)
  return announces(said, sample.topic, changesText)
}

function isDamage(sight: Sight, sample: Sample): boolean {
  const { reading, view } = sight
  // A search may not find awkward text, and a key may be stored in another form.
  if (reading.kind === 'absent')
    return view.bindings.every(({ source }) => source.from !== 'arguments') && !sight.option
  // An option such as `head` counts lines, and the plain text has only one.
  const mayCountLines = sight.option !== undefined && sample.text.includes('\n')
  if (reading.kind === 'cut') return !mayCountLines && !admitsCut.test(reading.shown)
  return reading.kind === 'changed' && !/…|\.\.\./.test(reading.shown) && !tag.test(reading.shown)
}

/** No read shows the end of the text, and nothing says that it was cut. */
function cutShort({ writer, field, framing, sights }: RoundTrip): Finding[] {
  const { write, framed } = framing
  const echoIsCut =
    readBack(write.outcome, framed).kind === 'cut' &&
    write.outcome.kind === 'ok' &&
    typeof write.outcome.value === 'object'
  const sight = sights.find(
    (sight) => !sight.option && sight.reading.kind === 'cut' && (showsOneRecord(sight) || echoIsCut),
  )
  if (sight?.reading.kind !== 'cut') return []
  const { skill: reader } = sight.view
  const around = sight.answer.text.slice(Math.max(0, sight.answer.text.indexOf(framed.start) - 200))
  const said = [
    write.outcome.text,
    around,
    writer.skill.description,
    field.schema.description,
    JSON.stringify(reader.declaration),
  ]
  const isPaged = declaresPaging.test(JSON.stringify(reader.inputSchema))
  // That `get_snippet` speaks of a snippet is no admission.
  const words = nounsOf(writer.skill).reduce(
    (rest, noun) => rest.replaceAll(noun, ''),
    said.join(' ').toLowerCase(),
  )
  if (isPaged || admitsCut.test(words)) return []
  return [
    {
      code: 'text-cut',
      skill: writer.skill.name,
      message: `It acknowledged ${written(framed).length} characters in ${placeOf(field.path)}, but ${reader.name} shows only about the first ${sight.reading.shown.length + framed.start.length + 1}.`,
      input: write.call.args,
      reproduction: { before: write.before },
    },
  ]
}

/** With a single reader, the file that the write named can still tell which of the two is at fault. */
async function isIntactOnDisk({ launcher }: StateContext, { write, framed }: Framing): Promise<boolean> {
  const files: string[] = []
  forEachLeaf(
    write.call.args,
    (leaf) => String(leaf).startsWith(`${launcher.scratch}/`) && files.push(String(leaf)),
  )
  const contents = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')))
  return contents.some((content) => content.includes(written(framed)))
}
