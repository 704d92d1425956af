import type { SuiteContext } from '../../../harness/core/suite.ts'
import { overlap } from '../../../harness/inference/names.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { isRealSuccess } from '../../../harness/search/feedback.ts'
import { lineageOf, simplestOf } from '../../../harness/search/history.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import { follow } from '../../../harness/search/mutations/links.ts'
import { linkAt } from '../../../harness/search/fields.ts'
import type { Search } from '../../../harness/search/search.ts'
import type { Entry } from '../../../harness/search/types.ts'
import type { Suspect } from '../confirm.ts'
import { aliasChecks } from './aliases.ts'
import { firstRun, Fixture } from './fixture.ts'
import { checkFilters, checkPages, listingOf } from './listings.ts'
import { itemsIn } from './records.ts'
import { checkSpellings } from './statements.ts'

const maxWriters = 6
const maxVariants = 3

const lists = ({ mutator, successes }: Agenda): boolean =>
  mutator.fields.some(({ required }) => !required) &&
  successes.some((entry) => itemsIn(firstRun(entry))?.length)

/** Records in several states, one of them deleted again, from the writers that have to do with the reader. */
async function populate(fixture: Fixture, reader: Agenda, made: Map<Agenda, Entry[]>): Promise<Entry[]> {
  const related = fixture.writers.filter(({ mutator }) =>
    overlap(mutator.operation.nouns, reader.mutator.operation.nouns),
  )
  const writers = (related.some((one) => fixture.makers.includes(one)) ? related : fixture.writers).slice(
    0,
    maxWriters,
  )
  for (const writer of writers) if (!made.has(writer)) made.set(writer, await writesOf(fixture, writer))
  return writers.flatMap((writer) => made.get(writer)!)
}

async function writesOf(fixture: Fixture, writer: Agenda): Promise<Entry[]> {
  const { mutator, successes } = writer
  const makes = fixture.makers.includes(writer)
  // A write that names no record may clear them all.
  const models = successes.filter((entry) => isRealSuccess(entry) && (makes || entry.links.length > 0))
  const plainest = simplestOf(models)
  const first = plainest && (await fixture.make(mutator, plainest))
  if (!first || !makes) return first ? [first] : []
  // These share the parent of the first, so that a listing by parent has several.
  const writes = [
    first,
    await fixture.send(mutator.renamed(first)),
    await fixture.send(mutator.renamed(first)),
  ]
  // One that builds on another of its kind may share that one's name.
  const variants = models.filter(
    (one) =>
      one !== plainest &&
      lineageOf(one).length <= lineageOf(plainest).length + 1 &&
      !lineageOf(one).some(({ skill }) => skill === one.skill),
  )
  for (const model of variants.slice(0, maxVariants))
    writes.push(...[(await fixture.make(mutator, model)) ?? []].flat())
  return writes
}

async function checkListings(
  fixture: Fixture,
  { mutator, best }: Agenda,
  writes: readonly Entry[],
): Promise<void> {
  const bare = mutator.fresh()
  if (!bare) return
  const needsRecord =
    marksIn(bare.args).length > 0 || mutator.fields.some((field) => field.required && linkAt(best!, field))
  const followed = writes.toReversed().flatMap((write) => follow(mutator, bare, write) ?? [])
  const bases = !needsRecord ? [bare] : writes.length === 0 ? [best!] : followed.slice(0, maxWriters)
  for (const base of bases) {
    const listing = await listingOf(fixture, mutator, base, writes)
    if (!listing || (listing.items.length < 2 && base !== bases.at(-1))) continue
    await checkPages(fixture, listing)
    return checkFilters(fixture, listing)
  }
}

/** What must hold between reads, whatever they answer. It is tried with the calls that the search found to work. */
export async function checkRelations(
  context: SuiteContext,
  search: Search,
  timeLimitMs: number,
): Promise<Suspect[]> {
  const fixture = new Fixture(context, search)
  for (const agenda of [...fixture.readers, ...fixture.writers])
    if (fixture.isOpen(agenda)) await checkSpellings(fixture, agenda)
  const readers = fixture.readers.filter((reader) => fixture.isOpen(reader))
  const made = new Map<Agenda, Entry[]>()
  const checks = [
    ...readers.flatMap((reader) => aliasChecks(fixture, reader)),
    ...readers
      .filter(lists)
      .map((reader) => async () => checkListings(fixture, reader, await populate(fixture, reader, made))),
  ]
  // The search has left so many odd records that listings are cut short.
  if (checks.length > 0 && fixture.writers.length > 0) await context.reset()
  const deadline = performance.now() + timeLimitMs
  while (checks.length > 0 && performance.now() < deadline) await checks.shift()!()
  if (checks.length > 0)
    context.notChecked({
      reason: 'the library is slow, so not every relation between its answers was tried; raise --runs',
    })
  return fixture.suspects
}
