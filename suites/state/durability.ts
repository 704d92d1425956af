import type { Call, Outcome } from '../../harness/core/call.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import {
  callFor,
  draft,
  readAll,
  send,
  type Survey,
  type Write,
  writeOne,
} from '../../harness/inference/read-backs/index.ts'
import { markersIn } from '../../harness/inference/read-backs/markers.ts'
import { actOn } from '../../harness/inference/read-backs/targets.ts'
import { marked } from '../../harness/inference/read-backs/writes.ts'
import { wordsFor } from '../../harness/inference/effects.ts'
import { isDatabase } from '../../harness/lexicon/files.ts'
import { verbs } from '../../harness/lexicon/verbs.ts'
import { acknowledges, isBusy } from '../../harness/oracle/classifier.ts'
import type { StateContext } from './context.ts'
import { eventually } from './eventually.ts'
import { factsOf, entryIn } from './facts.ts'
import { readCountsToo } from '../../harness/lexicon/ignore-rules.ts'

/** An acknowledged write, and what the reads showed of it. */
interface Stored {
  writer: Survey
  write: Write
  /** The files that it changed, and those that hold its record. */
  own: string[]
  store: string[]
  /** Whether its text stood in a file as soon as it was acknowledged. */
  isOnDisk: boolean
  markers: string[]
  reads: Call[]
  shown: Outcome[]
}

/** `known` are the files that the writer has been seen to change. */
async function store(
  context: StateContext,
  writer: Survey,
  known: readonly string[],
): Promise<Stored | undefined> {
  const target = context.targets.get(writer.skill)
  const made = target && (await watchDataFiles(context, () => writeOne(context, target.pair)))
  const record = made?.result
  const base = target && record && (await actOn(context, writer.skill, target, record))
  const drafted = base ? marked(context, base, writer.fields) : await draft(context, writer)
  if (!drafted) return undefined
  const { result: write, files } = await watchDataFiles(context, () => send(context, drafted))
  const pathsOf = (changes: typeof files): string[] => changes.map(({ path }) => path)
  const paths = [...pathsOf([...files, ...(made?.files ?? [])]), ...known]
  if (!acknowledges(write.outcome, writer.first.outcome)) return undefined
  const reads = [
    ...writer.views.map((view) => callFor(context, view, write)),
    ...(target && record ? target.pair.views.map((view) => callFor(context, view, record)) : []),
  ].filter((call) => call !== undefined)
  const contents = files.map(({ path }) => context.effects.read(path))
  const isOnDisk =
    files.length > 0 &&
    [...write.marks.values()].every((marker) => contents.some((content) => content?.includes(marker)))
  const markers = [...write.marks.values(), ...(record?.marks.values() ?? [])]
  return {
    writer,
    write,
    own: pathsOf(files),
    store: paths,
    isOnDisk,
    markers,
    reads,
    shown: await readAll(context, reads),
  }
}

/** The index of a read that shows the record otherwise than it did. Only an object's own properties are compared. */
function changedRead({ markers, shown }: Stored, now: readonly Outcome[]): number {
  const entry = (answer: Outcome, marker: string): string => {
    const found = entryIn(answer, marker)
    const flags =
      typeof found === 'object' ? factsOf(found, readCountsToo).filter((fact) => !/\d/.test(fact)) : []
    return `${markersIn(answer).has(marker)} ${flags
      .filter((fact) => !fact.endsWith(': false'))
      .toSorted()
      .join()}`
  }
  return now.findIndex(
    (answer, at) =>
      !isBusy(answer) &&
      markers.some((marker) => entry(answer, marker) !== entry(shown[at] as Outcome, marker)),
  )
}

/** Of writes that are followed by one restart, those that are undone by it, each with the read that shows so. */
async function undone(
  context: StateContext,
  writers: readonly Survey[],
  known: readonly string[] = [],
): Promise<[Stored, Call, Outcome][]> {
  const written: Stored[] = []
  for (const writer of writers) written.push(...[(await store(context, writer, known)) ?? []].flat())
  // A record that is listed beside stored ones belongs in their file, though its own write changed none.
  const readersOf = ({ reads }: Stored): string[] => reads.map(({ skill }) => skill)
  const all = written.flatMap((stored) => {
    const holder = [stored, ...written].find(
      (other) =>
        other.store.length > 0 && readersOf(other).some((reader) => readersOf(stored).includes(reader)),
    )
    return holder ? { ...stored, store: holder.store } : []
  })
  if (all.length === 0) return []
  // A later write may have hidden an earlier one.
  for (const stored of all) stored.shown = await readAll(context, stored.reads)
  await context.restart()
  const lost: [Stored, Call, Outcome][] = []
  for (const stored of all) {
    const look = (): Promise<Outcome[]> => readAll(context, stored.reads)
    const now =
      writers.length > 1
        ? await look()
        : await eventually(look, (seen) => Number(changedRead(stored, seen) >= 0))
    const at = changedRead(stored, now)
    // The next write that saves the store saves this one too, so it needs a restart to itself.
    if (at >= 0 || (writers.length > 1 && !stored.isOnDisk))
      lost.push([stored, stored.reads[at] as Call, now[at] as Outcome])
  }
  return lost
}

/** Where a library keeps its records in files, what it has acknowledged must be there after a restart. */
export async function checkDurability(context: StateContext): Promise<void> {
  if (context.library.info.remote) return
  const writers = context.writers.filter(({ skill, views }) => views.length > 0 || context.targets.has(skill))
  // An editor holds changes in memory until it is told to save them.
  const hasSave = context.callable.some(
    (skill) => wordsFor(skill).some((word) => verbs.saves.has(word)) && !context.pairs.has(skill.name),
  )
  for (const [{ writer, store: known }] of await undone(context, writers)) {
    const [[stored, read, answer] = []] = await undone(context, [writer], known)
    if (!stored || !read || !answer) continue
    const { write, own, store: files, shown, reads } = stored
    // A file that is never read back may be an export or a log.
    const isStore =
      markersIn(answer).size > 0 || files.some((path) => isDatabase(path) || path.endsWith('.json'))
    const isOnlyFlag =
      own.length > 0 &&
      stored.markers.every(
        (marker) =>
          markersIn(answer).has(marker) === markersIn(shown[reads.indexOf(read)] as Outcome).has(marker),
      )
    context.report({
      code: 'write-not-kept',
      severity: isStore && !hasSave && !isOnlyFlag ? 'error' : 'warning',
      skill: write.call.skill,
      place: 'after a restart',
      message: `The library keeps its records in ${files[0]}, but after a restart ${read.skill} no longer shows what this call acknowledged.`,
      hint: 'Save or commit the change before acknowledging it, and load the store when the library starts.',
      input: write.call.args,
      diff: [
        {
          label: `${read.skill} before the restart`,
          text: shown[reads.indexOf(read)]?.text.slice(-400) ?? '',
        },
        { label: `${read.skill} after it`, text: answer.text.slice(-400) },
      ],
      reproduction: { before: write.before },
    })
  }
}
