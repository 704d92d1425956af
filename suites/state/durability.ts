import type { Outcome } from '../../harness/core/call.ts'
import { wordsFor } from '../../harness/inference/effects.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import { markersIn, type Survey } from '../../harness/inference/read-backs/index.ts'
import { isDatabase } from '../../harness/lexicon/files.ts'
import { readCountsToo } from '../../harness/lexicon/ignore-rules.ts'
import { verbs } from '../../harness/lexicon/verbs.ts'
import { isBusy } from '../../harness/oracle/classifier.ts'
import { changeBetween } from './changes.ts'
import { reopen } from './breakage.ts'
import type { StateContext } from './context.ts'
import { setUpFixture } from './fixture.ts'
import { entryIn, read, type Reading } from './readings.ts'
import { TestCase } from './test-case.ts'

/** An acknowledged write. */
interface Stored {
  writer: Survey
  test: TestCase
  /** The files that it, or the making of its record, changed. */
  files: string[]
  changedFile: boolean
  /** Whether its text stood in a file as soon as it was acknowledged. */
  isOnDisk: boolean
  read(): Promise<Reading[]>
}

/** A read that shows the record otherwise after a restart. With `isFlag`, it shows all the same texts. */
interface Loss {
  before: Reading
  after: Outcome
  isFlag: boolean
}

async function store(context: StateContext, writer: Survey): Promise<Stored | undefined> {
  const test = new TestCase(context)
  const { result: fixture, files: made } = await watchDataFiles(context, () => setUpFixture(test, writer))
  const { result: write, files } = await watchDataFiles(context, () => test.write(writer, fixture?.draft))
  if (!fixture || !write) return undefined
  const contents = files.map(({ path }) => context.effects.read(path))
  const recordViews = context.targets.get(writer.skill)?.pair.views ?? []
  return {
    writer,
    test,
    files: [...files, ...made].map(({ path }) => path),
    changedFile: files.length > 0,
    isOnDisk:
      files.length > 0 &&
      [...write.marks.values()].every((marker) => contents.some((content) => content?.includes(marker))),
    read: async () => [
      ...(await read(context, writer.views, [write])),
      ...(await read(context, recordViews, fixture.record ? [fixture.record] : [])),
    ],
  }
}

function lossIn({ test }: Stored, readings: readonly Reading[], now: readonly Reading[]): Loss | undefined {
  const markers = test.writes.flatMap(({ marks }) => [...marks.values()])
  for (const [at, before] of readings.entries()) {
    const after = now[at]?.answer
    if (!after || isBusy(after)) continue
    if (markers.some((marker) => markersIn(before.answer).has(marker) !== markersIn(after).has(marker)))
      return { before, after, isFlag: false }
    // Figures may be clocks, and a flag that is off may be one that a start fills in.
    const [was, is] = [before.answer, after].map((answer) =>
      markers.map((marker) => entryIn(answer, marker)).filter((entry) => typeof entry === 'object'),
    )
    const { went = [], came = [] } = changeBetween(was, is, readCountsToo) ?? {}
    if ([...went, ...came].some((fact) => !/\d|: false$/.test(fact))) return { before, after, isFlag: true }
  }
  return undefined
}

/** Restarts the library once, and gives what each of the writes has lost by that. */
async function lossesInRestart(context: StateContext, all: readonly Stored[]): Promise<(Loss | undefined)[]> {
  const shown: Reading[][] = []
  for (const stored of all) shown.push(await stored.read())
  await context.restart()
  const losses: (Loss | undefined)[] = []
  for (const [at, stored] of all.entries()) {
    const look = async (): Promise<Loss | undefined> => lossIn(stored, shown[at]!, await stored.read())
    losses.push(await context.scheduler.eventually(look, (loss) => (loss && all.length === 1 ? 1 : 0)))
  }
  return losses
}

/** Where a library keeps its records in files, what it has acknowledged must be there after a restart. */
export async function checkDurability(context: StateContext): Promise<void> {
  if (context.library.info.remote) return
  const written: Stored[] = []
  for (const writer of context.writers.filter(
    ({ skill, views }) => views.length > 0 || context.targets.has(skill),
  ))
    written.push(...[(await store(context, writer)) ?? []].flat())
  const readersOf = ({ writer: { skill, views } }: Stored): string[] =>
    [...views, ...(context.targets.get(skill)?.pair.views ?? [])].map((view) => view.skill.name)
  // A record that is listed beside stored ones belongs in their file, though its own write changed none.
  const filesOf = (stored: Stored): string[] =>
    [stored, ...written]
      .filter((other) => readersOf(other).some((reader) => readersOf(stored).includes(reader)))
      .flatMap(({ files }) => files)
  const all = written.filter((stored) => filesOf(stored).length > 0)
  const losses = all.length > 0 ? await lossesInRestart(context, all) : []
  // An editor holds changes in memory until it is told to save them.
  const hasSave = context.callable.some(
    (skill) => wordsFor(skill).some((word) => verbs.saves.has(word)) && !context.pairs.has(skill.name),
  )
  // The next write that saves its file saves this one too, so one that is not on disk needs a restart to itself.
  const maySaveLater = (stored: Stored, at: number): boolean => {
    const own = stored.files.length > 0 ? stored.files : filesOf(stored)
    return !stored.isOnDisk && all.slice(at + 1).some(({ files }) => files.some((path) => own.includes(path)))
  }
  for (const suspect of all.filter((stored, at) => losses[at] || maySaveLater(stored, at))) {
    const stored = await store(context, suspect.writer)
    const [loss] = stored ? await lossesInRestart(context, [stored]) : []
    if (!stored || !loss) continue
    const [{ before, after, isFlag }, files] = [loss, filesOf(stored)]
    // A file that is never read back may be an export or a log.
    const isStore =
      markersIn(after).size > 0 || files.some((path) => isDatabase(path) || path.endsWith('.json'))
    const reader = before.call.skill
    context.report(
      stored.test.withEvidence({
        code: 'write-not-kept',
        severity: isStore && !hasSave && !(isFlag && stored.changedFile) ? 'error' : 'warning',
        place: 'after a restart',
        message: `The library keeps its records in ${files[0]}, but after a restart ${reader} no longer shows what this call acknowledged.`,
        hint: 'Save or commit the change before acknowledging it, and load the store when the library starts.',
        diff: [
          { label: `${reader} before the restart`, text: before.answer.text.slice(-400) },
          { label: `${reader} after it`, text: after.text.slice(-400) },
        ],
      }),
    )
  }
  if (all.length > 0) await reopen(context)
}
