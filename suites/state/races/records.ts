// Races that are judged by the markers of their records.
import { creates } from '../../../harness/inference/effects.ts'
import {
  actOn,
  amended,
  draft,
  type Draft,
  isKey,
  marked,
  shows,
  type Survey,
  type View,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { isBusy } from '../../../harness/oracle/classifier.ts'
import { changeBetween } from '../changes.ts'
import type { StateContext } from '../context.ts'
import { entryIn, read, type Reading } from '../readings.ts'
import { type Loss, type Race, several, smallBurst } from './race.ts'

const namesOf = (views: readonly View[]): string[] => views.map(({ skill }) => skill.name)

/** One read of each record is enough for a large burst, since the small one has tried every reader. */
function viewsFor(size: number, views: readonly View[], readers: ReadonlySet<string>): View[] {
  const fit = views.filter(({ skill }) => readers.has(skill.name))
  const byRecord = fit.find(({ bindings }) => bindings.length > 0)
  return size > smallBurst && byRecord ? [byRecord] : fit
}

const markerOf = ({ view, write }: Reading): string | undefined =>
  [...write.marks].find(([field]) => view.echoes.has(field))?.[1]

function lossesIn(readings: readonly Reading[], isKept: (reading: Reading) => boolean): Loss[] {
  return [...new Set(readings.map(({ view }) => view))].flatMap((view) => {
    const lacking = readings.filter(
      (reading) => reading.view === view && !isBusy(reading.answer) && !isKept(reading),
    )
    const [first] = lacking
    return first
      ? { ...first, marker: markerOf(first), missing: lacking.length, isListing: view.bindings.length === 0 }
      : []
  })
}

function showingMarkers(
  context: StateContext,
  { views }: Survey,
  draftsFor: (size: number) => Promise<Draft[]>,
): Race {
  const isKept = (reading: Reading): boolean =>
    shows(reading.view, reading.write, reading.answer) || !markerOf(reading)
  const listing = views
    .filter(({ bindings, echoes }) => bindings.length === 0 && echoes.size === views[0]?.echoes.size)
    .slice(0, 1)
  return {
    readers: namesOf(views),
    prepare: async (size, readers) => ({
      drafts: await draftsFor(size),
      async losses(writes) {
        // One look at a listing that shows them all spares a read for each.
        const listed = size > smallBurst ? await read(context, viewsFor(size, listing, readers), writes) : []
        if (listed.length > 0 && listed.every(isKept)) return []
        return lossesIn(await read(context, viewsFor(size, views, readers), writes), isKept)
      },
    }),
  }
}

/** Each write has a record, key or file to itself, so only a store that they share can lose one. */
export function newRecords(context: StateContext, writer: Survey): Race {
  return showingMarkers(context, writer, (size) => several(size, () => draft(context, writer)))
}

/** All writes add to the same record, as comments on a ticket or lines in a file do. */
export function oneRecord(context: StateContext, writer: Survey): Race | undefined {
  const contents = writer.fields.filter((field) => !isKey(field))
  const varying = contents.length > 0 ? contents : writer.fields.slice(-1)
  if (context.inputs(writer.skill).fields.length === varying.length) return undefined
  return showingMarkers(context, writer, async (size) => {
    const shared = await draft(context, writer)
    return shared ? Array.from({ length: size }, () => marked(context, shared, varying)) : []
  })
}

/** Two updates of one record, each to a field of its own. */
export function fieldsOfOneRecord(context: StateContext, writer: Survey): Race | undefined {
  const optional = writer.fields.filter(({ required, path }) => !required && path.length === 1)
  const shown = optional.filter((field) => writer.views.some(({ echoes }) => echoes.has(field))).slice(0, 2)
  if (shown.length < 2 || creates(writer.skill)) return undefined
  const race = showingMarkers(context, writer, async () => {
    const full = await draft(context, writer)
    const bare = full && optional.reduce((rest, field) => amended(rest, field, undefined), full)
    return bare
      ? shown.map((field) => marked(context, { call: bare.call, before: bare.before }, [field]))
      : []
  })
  return { ...race, size: 2 }
}

/** A skill that takes no text, such as one that completes or deletes, must change each record that it is given. */
export function changedRecords(context: StateContext, { skill, views: ownViews }: Survey): Race | undefined {
  const target = ownViews.length === 0 ? context.targets.get(skill) : undefined
  if (!target) return undefined
  const entryOf = (reading: Reading): unknown => entryIn(reading.answer, markerOf(reading) ?? '')
  return {
    readers: namesOf(target.pair.views),
    async prepare(size, readers) {
      const views = viewsFor(size, target.pair.views, readers)
      const acts = await several(size, async () => {
        const record = await writeOne(context, target.pair)
        const act = record && (await actOn(context, skill, target, record))
        return act && { record, draft: { ...act, marks: new Map() } }
      })
      const before = await read(
        context,
        views,
        acts.map(({ record }) => record),
      )
      const isChanged = (now: Reading): boolean =>
        before.some(
          (then) =>
            then.view === now.view &&
            then.write === now.write &&
            changeBetween(entryOf(then), entryOf(now), readCountsToo),
        )
      return {
        drafts: acts.map((act) => act.draft),
        async losses(writes) {
          const records = acts
            .filter((act) => writes.some(({ call }) => call === act.draft.call))
            .map(({ record }) => record)
          return lossesIn(await read(context, views, records), isChanged)
        },
      }
    },
  }
}
