import type { SuiteContext } from '../../../harness/core/suite.ts'
import { creates, wordsFor } from '../../../harness/inference/effects.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { verbs } from '../../../harness/lexicon/verbs.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { isRealSuccess } from '../../../harness/search/feedback.ts'
import { lineageOf, simplestOf } from '../../../harness/search/history.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import { follow } from '../../../harness/search/mutations/links.ts'
import type { Search } from '../../../harness/search/search.ts'
import type { Entry } from '../../../harness/search/types.ts'
import type { Suspect } from '../confirm.ts'
import { checkAliases } from './aliases.ts'
import { checkFilters, checkPages, listingOf } from './listings.ts'
import { checkOverlap } from './overlap.ts'
import { recordsIn } from './records.ts'
import { firstRun, Stage } from './stage.ts'
import { checkWrite } from './writes.ts'

const maxWriters = 6
const maxVariants = 3

const hasOptions = ({ editor }: Agenda): boolean => editor.inputs.fields.some(({ required }) => !required)
const lists = ({ successes }: Agenda): boolean =>
  successes.some((entry) => recordsIn(firstRun(entry))?.length)

/** Records in several states, one of them deleted again, from the writers that have to do with the reader. */
async function populate(stage: Stage, reader: Agenda, made: Map<Agenda, Entry[]>): Promise<Entry[]> {
  const nouns = nounsOf(reader.editor.skill)
  const related = stage.writers.filter(({ editor }) =>
    nounsOf(editor.skill).some((noun) => nouns.includes(noun)),
  )
  const writers = (related.some(({ editor }) => creates(editor.skill)) ? related : stage.writers).slice(
    0,
    maxWriters,
  )
  for (const writer of writers) if (!made.has(writer)) made.set(writer, await writesOf(stage, writer))
  return writers.flatMap((writer) => made.get(writer)!)
}

async function writesOf(stage: Stage, { editor: { skill }, successes }: Agenda): Promise<Entry[]> {
  const models = successes.filter(
    (entry) => isRealSuccess(entry) && (creates(skill) || entry.links.length > 0),
  )
  if (wordsFor(skill).some((word) => verbs.destroys.has(word) && !verbs.deletes.has(word))) return []
  const plainest = simplestOf(models)
  const first = plainest && (await stage.make(plainest))
  if (!first || !creates(skill)) return first ? [first] : []
  // These share the parent of the first, so that a listing by parent has several.
  const writes = [first, await stage.send(stage.renamed(first)), await stage.send(stage.renamed(first))]
  for (const model of models
    .filter((one) => one !== plainest && lineageOf(one).length <= lineageOf(plainest).length + 1)
    .slice(0, maxVariants))
    writes.push(...[(await stage.make(model)) ?? []].flat())
  return writes
}

async function checkListings(stage: Stage, reader: Agenda, writes: readonly Entry[]): Promise<void> {
  const { editor } = reader
  const bare = editor.fresh()
  if (!bare) return
  const needsRecord =
    marksIn(bare.args).length > 0 ||
    reader.best!.links.some(({ at }) =>
      editor.inputs.fields.some(({ path, required }) => required && path.join() === at.join()),
    )
  const bases = needsRecord
    ? writes
        .toReversed()
        .flatMap((write) => follow(editor, bare, write) ?? [])
        .slice(0, 6)
    : [bare]
  for (const base of writes.length === 0 && needsRecord ? [reader.best!] : bases) {
    const listing = await listingOf(stage, reader, base, writes)
    if (!listing || (listing.records.length < 2 && base !== bases.at(-1))) continue
    await checkPages(stage, listing)
    return checkFilters(stage, listing)
  }
}

/** What must hold between answers, whatever they are. It is tried with the calls that the search found to work. */
export async function checkRelations(
  context: SuiteContext,
  search: Search,
  timeLimitMs: number,
): Promise<Suspect[]> {
  const stage = new Stage(context, search)
  const readers = stage.readers.filter((reader) => stage.isOpen(reader))
  const writers = stage.readers.length > 0 ? stage.writers.filter((writer) => stage.isOpen(writer)) : []
  const listers = readers.filter((reader) => hasOptions(reader) && lists(reader))
  if (writers.length + listers.length === 0) return []
  // The search has left so many odd records that listings are cut short.
  if (stage.writers.length > 0) await context.reset()
  const deadline = performance.now() + timeLimitMs
  const made = new Map<Agenda, Entry[]>()
  const checks = [
    ...listers.map((reader) => async () => checkListings(stage, reader, await populate(stage, reader, made))),
    ...readers.map((reader) => () => checkAliases(stage, reader)),
    ...writers.map((writer) => () => checkWrite(stage, writer)),
    // Last, since writes that overlap may spoil the store.
    ...writers.map((writer) => () => checkOverlap(stage, writer)),
  ]
  for (const check of checks) {
    if (performance.now() > deadline) {
      context.notChecked({
        reason: 'the library is slow, so not every relation between its answers was tried; raise --runs',
      })
      break
    }
    await check()
  }
  return stage.suspects
}
