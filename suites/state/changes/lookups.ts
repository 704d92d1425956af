import { setTimeout as sleep } from 'node:timers/promises'
import type { Field } from '../../../harness/core/inputs.ts'
import { severityFor } from '../../../harness/inference/announcements.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import {
  draft,
  historyOf,
  type Survey,
  type View,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { amended } from '../../../harness/inference/read-backs/writes.ts'
import { asksLowerCase, announcesCleaning } from '../../../harness/lexicon/descriptions.ts'
import type { StateContext } from '../context.ts'
import { acknowledged, keysOf } from './action.ts'
import { blaming, type Experiment, lasting, ownIdOf, readRecords, shownOf } from './evidence.ts'

async function writeWith(
  context: StateContext,
  writer: Survey,
  field: Field,
  text: (marker: string) => string,
): Promise<Write | undefined> {
  const plain = await draft(context, writer)
  const marker = plain?.marks.get(field)
  return plain && marker ? acknowledged(context, writer, amended(plain, field, text(marker))) : undefined
}

/** A slug that keeps only ASCII gives all Chinese titles one file. */
export function collidingKeys(context: StateContext, writer: Survey): Experiment[] {
  const isFreeName = (field: Field): boolean =>
    writer.fields.includes(field) &&
    /\b(title|name)$/.test(spelt(field)) &&
    !announcesCleaning.test(`${field.schema.description} ${writer.skill.description}`)
  return keysOf(context, writer)
    .filter(isFreeName)
    .map((key) => async () => {
      const stem = context.markers.next()
      const first = await writeWith(context, writer, key, () => `${stem} 日本`)
      const before = first ? await readRecords(context, writer, [first]) : []
      const second = await writeWith(context, writer, key, () => `${stem} 中国`)
      if (!first || !second || shownOf(before, first).length === 0) return undefined
      const after = await readRecords(context, writer, [first])
      const usurped = after.find(
        (reading) => reading.view.bindings.length > 0 && shownOf([reading], second).length > 0,
      )
      if (!usurped || shownOf(after, first).length > 0) return undefined
      return {
        code: 'collateral-loss',
        ...blaming({ ...second, before: historyOf(first) }, usurped),
        place: key.name,
        message: `Of two records whose ${key.name} differs only in letters outside ASCII, the second replaces the first, as ${usurped.call.skill} shows.`,
        hint: 'Keep every letter in the key, or refuse a write whose key another record has.',
      }
    })
}

const looksLikeTime = /(?<![\da-f])(?:1\d{9}|20\d\d-?[01]\d-?[0-3]\d)/
const betweenWritesMs = 5
const pastNextSecondMs = 1050

/** An id that is the time in seconds is the same for two records in a row. */
export function idsFromClock(context: StateContext, writer: Survey): Experiment {
  const writeAfter = async (pauseMs: number): Promise<Write | undefined> =>
    sleep(pauseMs).then(() => writeOne(context, writer))
  const idOf = (write: Write | undefined): unknown => write && ownIdOf(write)?.value
  return async () => {
    if (!creates(writer.skill) || !looksLikeTime.test(String(idOf(writer.first)))) return undefined
    // The second try is for a second that has just turned.
    let [first, second] = [await writeAfter(0), await writeAfter(betweenWritesMs)]
    if (idOf(first) !== idOf(second)) [first, second] = [second, await writeAfter(betweenWritesMs)]
    if (!first || !second || idOf(first) !== idOf(second)) return undefined
    const later = await writeAfter(pastNextSecondMs)
    const readings = await readRecords(context, writer, [first, second])
    const usurped = readings.find((reading) => shownOf([reading], second).length > 0)
    if (!usurped || idOf(later) === idOf(second) || shownOf(readings, first).length > 0) return undefined
    return {
      code: 'collateral-loss',
      ...blaming({ ...second, before: historyOf(first) }, usurped),
      place: 'id',
      message: `It gives two records in a row the same id, and ${usurped.call.skill} shows only the second.`,
      hint: 'Take ids from a counter or a UUID, and not from the clock.',
    }
  }
}

/** A search that folds the stored text but not the query finds nothing that has a capital. */
export function searchInCapitals(context: StateContext, writer: Survey): Experiment[] {
  return writer.views.flatMap((view) => {
    const paths = view.bindings.flatMap(({ source }) =>
      source.from === 'arguments' && source.part === 'first-word' ? source.path.join() : [],
    )
    const field = writer.fields.find(({ path }) => paths.includes(path.join()))
    const asksForLowerCase = asksLowerCase.test(JSON.stringify(view.skill.declaration))
    return field && !asksForLowerCase ? trySearch(context, writer, view, field) : []
  })
}

function trySearch(context: StateContext, writer: Survey, view: View, field: Field): Experiment {
  const search = { ...writer, views: [view] }
  return async (pace) => {
    const write = await writeWith(context, writer, field, (marker) => marker.toUpperCase())
    const marker = write?.marks.get(field)
    if (!write || !marker) return undefined
    const inLowerCase = { ...write, call: amended(write, field, marker).call }
    return lasting(pace, async () => {
      const [folded, exact] = await readRecords(context, search, [inLowerCase, write])
      const isStored = folded?.answer.text.includes(marker.toUpperCase())
      if (!isStored || !exact || shownOf([exact], write).length > 0) return undefined
      return {
        code: 'read-misses-write',
        severity: severityFor(view.skill, ...context.inputs(view.skill).fields),
        skill: view.skill.name,
        place: 'letter case',
        message: `It does not find a word in capitals that ${writer.skill.name} has stored just so. It finds the word in lower case.`,
        hint: 'Fold the letter case of the query as well as that of the stored text.',
        input: exact.call.args,
        observed: exact.answer.text,
        reproduction: { before: historyOf(write) },
      }
    })
  }
}
