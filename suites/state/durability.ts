import type { Outcome } from '../../harness/core/call.ts'
import { sumOf } from '../../harness/evidence/groups.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import { wordsFor } from '../../harness/inference/effects.ts'
import { names, watchDataFiles } from '../../harness/inference/files.ts'
import { amended, draft, markersIn, send, type Survey } from '../../harness/inference/read-backs/index.ts'
import { isDatabase } from '../../harness/lexicon/files.ts'
import { readCountsToo } from '../../harness/lexicon/ignore-rules.ts'
import { verbs } from '../../harness/lexicon/verbs.ts'
import { isBusy, succeeded } from '../../harness/oracle/classifier.ts'
import { RandomSource } from '../../harness/schema/random-source.ts'
import { changeBetween } from './changes.ts'
import { reopen } from './breakage.ts'
import type { StateContext } from './context.ts'
import { setUpFixture } from './fixture.ts'
import { entryIn, read, type Reading } from './readings.ts'
import { TestCase } from './test-case.ts'
import { roomIn } from './text/framing.ts'

const paddingLength = 2000

/** An acknowledged write. */
interface Stored {
  writer: Survey
  test: TestCase
  /** The files that it, or the making of its record, changed. */
  files: string[]
  changedFile: boolean
  /** The file that it named and wrote. */
  document: string | undefined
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
    document: files.find((file) => file.change !== 'deleted' && names(write.call, file))?.path,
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

/** Whether the files that a write leaves grow with its text, which shows even in a zip file. Unknown if it takes no long text. */
async function filesGrowWithText(context: StateContext, writer: Survey): Promise<boolean | undefined> {
  const shown = writer.fields.filter((field) => writer.views.some(({ echoes }) => echoes.has(field)))
  const field = shown.find((one) => roomIn(one) >= paddingLength)
  const sizes: number[] = []
  for (const padding of ['', new RandomSource(context.seed).text(paddingLength)]) {
    const plain = await draft(context, writer)
    if (!plain || !field) return undefined
    const padded = amended(plain, field, `${plain.marks.get(field)} ${padding}`)
    const { result, files } = await watchDataFiles(context, () => send(context, padded))
    if (!succeeded(result.outcome) || files.some(({ path }) => isDatabase(path))) return undefined
    sizes.push(sumOf(files, ({ path }) => context.effects.read(path)?.length ?? 0))
  }
  // An empty file only reserves its name.
  return sizes[0] === 0 ? undefined : sizes[1]! - sizes[0]! > paddingLength / 10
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
  const tried = new Map<Survey, { stored?: Stored; loss?: Loss }>()
  const alone = async (writer: Survey): Promise<{ stored?: Stored; loss?: Loss }> => {
    if (!tried.has(writer)) {
      const stored = await store(context, writer)
      tried.set(writer, { stored, loss: stored && (await lossesInRestart(context, [stored]))[0] })
    }
    return tried.get(writer)!
  }
  // The next write that saves its file saves this one too, so one that is not on disk needs a restart to itself.
  const maySaveLater = (stored: Stored, at: number): boolean => {
    const own = stored.files.length > 0 ? stored.files : filesOf(stored)
    return !stored.isOnDisk && all.slice(at + 1).some(({ files }) => files.some((path) => own.includes(path)))
  }
  for (const suspect of all.filter((stored, at) => losses[at] || maySaveLater(stored, at))) {
    const { stored, loss } = await alone(suspect.writer)
    if (!stored || !loss) continue
    // A record that is lost in any case is its maker's to answer for.
    const maker = context.pairs.get(loss.before.write.call.skill)
    if (maker && maker !== suspect.writer && (await alone(maker)).loss) continue
    const [{ before, after, isFlag }, files] = [loss, filesOf(stored)]
    const { writer, document } = stored
    const isSaved =
      document === undefined ? undefined : stored.isOnDisk || (await filesGrowWithText(context, writer))
    // The restart has only closed the document.
    if (isSaved && !succeeded(after)) continue
    const isBlank =
      isSaved === false && !wordsOf(writer.skill.description).some((word) => verbs.saves.has(word))
    // A file that is never read back may be an export or a log.
    const isStore =
      markersIn(after).size > 0 || files.some((path) => isDatabase(path) || path.endsWith('.json'))
    const reader = before.call.skill
    context.report(
      stored.test.withEvidence({
        code: 'write-not-kept',
        severity: isBlank || (isStore && !hasSave && !(isFlag && stored.changedFile)) ? 'error' : 'warning',
        place: 'after a restart',
        message: isBlank
          ? `It writes ${document} without the text that it was given, and after a restart ${reader} no longer shows that.`
          : `The library keeps its records in ${files[0]}, but after a restart ${reader} no longer shows what this call acknowledged.`,
        hint: 'Save or commit the change before acknowledging it, and load the store when the library starts.',
        diff: [
          { label: `${reader} before the restart`, text: before.answer.text.slice(-400) },
          { label: `${reader} after it`, text: after.text.slice(-400) },
        ],
      }),
    )
  }
  const listed = context.writers.filter(({ views }) => views.some(({ bindings }) => bindings.length === 0))
  if (all.length > 0) await reopen(context, listed, 'its reads fail after a restart')
}
