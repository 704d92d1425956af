// What must hold of a new record.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Field } from '../../../harness/core/inputs.ts'
import { announces, nameOf, severityFor } from '../../../harness/inference/announcements.ts'
import { creates } from '../../../harness/inference/effects.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import {
  amended,
  type CallTemplate,
  draft,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { saysNotYet } from '../../../harness/lexicon/answers.ts'
import {
  announcesCleaning,
  asksLowerCase,
  comesLater,
  holdsSecrets,
  keptOnlySometimes,
  saysNotShown,
} from '../../../harness/lexicon/descriptions.ts'
import { notFound } from '../../../harness/lexicon/failures.ts'
import { namesKind, namesProse } from '../../../harness/lexicon/fields.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { isBusy, isMalfunction, succeeded, wasRefused } from '../../../harness/oracle/classifier.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { withEffects } from '../changes.ts'
import type { Failure, StateContext } from '../context.ts'
import { blaming, isShown, objectsOf, ownIdOf, read, readRecords, shownOf, withOptions } from '../readings.ts'
import type { TestCase } from '../test-case.ts'
import type { Property } from '../verify.ts'
import { claimsDeed, keysOf } from './action.ts'

/** For a writer whose text no read shows: the reads that are named after its records must at least know of them. */
export function creationShows(context: StateContext, writer: Survey): Property[] {
  const { skill, views, first, tried } = writer
  // A mocked service keeps nothing.
  if (!creates(skill) || views.length > 0 || context.settings.upstreams.length > 0) return []
  const namesakes = tried.filter(
    ({ skill: reader }) =>
      nounsOf(reader).join() === nounsOf(skill).join() &&
      !comesLater.test(`${skill.description} ${reader.description} ${first.outcome.text}`),
  )
  const key = String(ownIdOf(first)?.path.at(-1))
  const getter = namesakes.find(
    ({ args, bindings }) =>
      Object.keys(args).length === 1 &&
      bindings.some(({ source }) => source.from === 'id' && source.key === key),
  )
  if (getter && /^id$|_id$|Id$/.test(key)) return [(test) => idIsKnown(test, writer, getter)]
  const listings = namesakes.filter(({ bindings }) => bindings.length === 0)
  const isListed =
    listings.length > 0 &&
    first.marks.size > 0 &&
    !context.gauges.has(skill.name) &&
    !context.library.info.remote
  const isClaimed = claimsDeed(skill, first.outcome) || ownIdOf(first) !== undefined
  return isListed && isClaimed ? [(test) => leavesATrace(test, writer, listings)] : []
}

async function idIsKnown(test: TestCase, writer: Survey, getter: CallTemplate): Promise<Failure | undefined> {
  const write = await test.write(writer, await draft(test.context, writer))
  return test.lasting(async () => {
    const [{ answer } = {}] = write ? await read(test.context, [getter], [write]) : []
    if (!answer || !wasRefused(answer) || isBusy(answer) || isMalfunction(answer)) return undefined
    return {
      code: 'write-not-kept',
      severity: notFound.test(answer.text) ? severityFor(writer.skill) : 'warning',
      message: `It acknowledged a new record, but ${getter.skill.name} does not know the id that it returned.`,
      observed: answer.text,
    }
  })
}

async function leavesATrace(
  test: TestCase,
  writer: Survey,
  listings: CallTemplate[],
): Promise<Failure | undefined> {
  const { context } = test
  const drafted = await draft(context, writer)
  const before = await read(context, listings, [writer.first])
  const { result: write, files, requests } = await withEffects(context, () => test.send(drafted))
  const outcome = write?.outcome
  if (!outcome || !succeeded(outcome) || files.length + requests.length > 0) return undefined
  if (saysNotYet.test(outcome.text.replace(/"\w+":/g, '')) || !before.some(({ answer }) => succeeded(answer)))
    return undefined
  return test.lasting(async () => {
    const after = await read(context, listings, [writer.first])
    if (after.some(({ answer }, at) => answer.text !== before[at]?.answer.text)) return undefined
    return {
      code: 'write-not-kept',
      severity: 'warning',
      place: 'no effect?',
      message: `It succeeded, but changed no file, made no request, and changed nothing that ${listings[0]?.skill.name} shows.`,
      observed: outcome.text,
    }
  })
}

/** Whether the writer or its reads say that the field is kept out of sight. */
function isWithheld({ skill, views }: Survey, field: Field): boolean {
  const readers = views.map((view) => view.skill.description)
  return (
    keptOnlySometimes.test(String(field.schema.description)) ||
    announces([skill.name, skill.description, field.schema.description, ...readers], holdsSecrets) ||
    announces([skill.description], nameOf(field), saysNotShown) ||
    readers.every((description) => announces([description], nameOf(field), saysNotShown))
  )
}

/** Prose that a new record was given must not come back as an empty property of the same name. */
export function fieldsAreKept(context: StateContext, writer: Survey): Property[] {
  const { skill, views, fields } = writer
  const dependsOnKind = context.inputs(skill).fields.some((field) => namesKind.test(glossed(field)))
  // A listing may leave bodies empty, for a reader that we may not call to fill in.
  const seesAll =
    context.callable.length === context.library.skills.length ||
    views.some(({ bindings }) => bindings.length > 0)
  if (!creates(skill) || dependsOnKind || !seesAll || views.length === 0) return []
  return fields
    .filter((field) => field.path.length === 1 && namesProse.test(glossed(field)))
    .filter((field) => !isWithheld(writer, field) && !views.some(({ echoes }) => echoes.has(field)))
    .map((field) => async (test) => {
      // Another optional field might take precedence.
      const few = fields.filter((other) => other === field || other.required)
      const write = await test.write(writer, await draft(context, { ...writer, fields: few }))
      if (!write?.marks.has(field)) return undefined
      return test.lasting(async () => {
        const readings = await readRecords(context, { ...writer, views: withOptions(context, views) }, write)
        const having = objectsOf(readings, write).filter(
          ({ object }) => propertyNamed(object, field.name) !== undefined,
        )
        const isEmpty = having.every(({ object }) => (propertyNamed(object, field.name) ?? '') === '')
        if (!having[0] || !isEmpty || shownOf(readings, write).includes(field)) return undefined
        return {
          code: 'write-not-kept',
          severity: severityFor(skill, field),
          place: field.name,
          message: `It acknowledged a record with ${field.name}, but ${having[0].call.skill} shows it with an empty ${field.name}.`,
          observed: having[0].answer.text,
        }
      })
    })
}

async function writeWith(
  test: TestCase,
  writer: Survey,
  field: Field,
  text: (marker: string) => string,
): Promise<Write | undefined> {
  const plain = await draft(test.context, writer)
  const marker = plain?.marks.get(field)
  return test.write(writer, plain && marker ? amended(plain, field, text(marker)) : undefined)
}

/** A slug that keeps only ASCII gives all Chinese titles one file. */
export function keysKeepTheirLetters(context: StateContext, writer: Survey): Property[] {
  return keysOf(context, writer)
    .filter((key) => writer.fields.includes(key) && /\b(title|name)$/.test(glossed(key)))
    .filter((key) => !announcesCleaning.test(`${key.schema.description} ${writer.skill.description}`))
    .map((key) => async (test) => {
      const stem = context.markers.next()
      const first = await writeWith(test, writer, key, () => `${stem} 日本`)
      if (!first || !isShown(await readRecords(context, writer, first), first)) return undefined
      const second = await writeWith(test, writer, key, () => `${stem} 中国`)
      const after = await readRecords(context, writer, first)
      const usurped =
        second && after.find((reading) => reading.view.bindings.length > 0 && isShown([reading], second))
      if (!usurped || isShown(after, first)) return undefined
      return {
        code: 'collateral-loss',
        place: key.name,
        message: `Of two records whose ${key.name} differs only in letters outside ASCII, the second replaces the first, as ${usurped.call.skill} shows.`,
        hint: 'Keep every letter in the key, or refuse a write whose key another record has.',
        observed: usurped.answer.text,
      }
    })
}

const looksLikeTime = /(?<![\da-f])(?:1\d{9}|20\d\d-?[01]\d-?[0-3]\d)/
const betweenWritesMs = 5

/** An id that is the time in seconds is the same for two records in a row. */
export function idsAreNotTimes(context: StateContext, writer: Survey): Property[] {
  const idOf = (write: Write | undefined): unknown => write && ownIdOf(write)?.value
  const property: Property = async (test) => {
    const createNext = (): Promise<Write | undefined> =>
      sleep(betweenWritesMs).then(() => test.create(writer))
    let [first, second] = [await createNext(), await createNext()]
    // The second of the clock may just have turned.
    if (idOf(first) !== idOf(second)) [first, second] = [second, await createNext()]
    if (!first || !second || idOf(first) !== idOf(second)) return undefined
    // One record for each day may be meant.
    const later = test.isPatient
      ? await context.scheduler.pause(1050).then(() => writeOne(context, writer))
      : undefined
    const readings = await readRecords(context, writer, first, second)
    const usurped = readings.find((reading) => isShown([reading], second))
    if (!usurped || idOf(later) === idOf(second) || isShown(readings, first)) return undefined
    return {
      code: 'collateral-loss',
      place: 'id',
      message: `It gives two records in a row the same id, and ${usurped.call.skill} shows only the second.`,
      hint: 'Take ids from a counter or a UUID, and not from the clock.',
      observed: usurped.answer.text,
    }
  }
  return creates(writer.skill) && looksLikeTime.test(String(idOf(writer.first))) ? [property] : []
}

/** A search that folds the stored text but not the query finds nothing that has a capital. */
export function searchFindsCapitals(context: StateContext, writer: Survey): Property[] {
  return writer.views.flatMap((view): Property[] => {
    const terms = view.bindings.flatMap(({ source }) =>
      source.from === 'arguments' && source.part === 'first-word' ? source.path.join() : [],
    )
    const field = writer.fields.find(({ path }) => terms.includes(path.join()))
    if (!field || asksLowerCase.test(JSON.stringify(view.skill.declaration))) return []
    const property: Property = async (test) => {
      const write = await writeWith(test, writer, field, (marker) => marker.toUpperCase())
      const marker = write?.marks.get(field)
      if (!write || !marker) return undefined
      const inLowerCase = { ...write, call: amended(write, field, marker).call }
      return test.lasting(async () => {
        const [folded, exact] = await readRecords(context, { ...writer, views: [view] }, inLowerCase, write)
        if (!folded?.answer.text.includes(marker.toUpperCase()) || !exact || isShown([exact], write))
          return undefined
        return {
          ...blaming(exact),
          code: 'read-misses-write',
          severity: severityFor(view.skill, ...context.inputs(view.skill).fields),
          place: 'letter case',
          message: `It does not find a word in capitals that ${writer.skill.name} has stored just so. It finds the word in lower case.`,
          hint: 'Fold the letter case of the query as well as that of the stored text.',
        }
      })
    }
    return [property]
  })
}
