import {
  draft,
  type Draft,
  markersIn,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { isBusy, wasRefused } from '../../../harness/oracle/classifier.ts'
import type { Failure, StateContext } from '../context.ts'
import { ownIdOf, read, readRecords, storedIdOf } from '../readings.ts'
import type { TestCase } from '../test-case.ts'
import { verify } from '../verify.ts'
import { acknowledgedAmong, sendInTurn, several, smallBurst, tries } from './race.ts'

const code = 'duplicate-under-concurrency'

/** What is unique when writes take turns must be so when they overlap. */
export async function checkUniqueness(context: StateContext, writer: Survey): Promise<void> {
  for (const property of [repeatStaysRefused, idsStayDistinct])
    if ((await verify(context, (test) => property(test, writer), tries)).length > 0) return
}

async function repeatStaysRefused(test: TestCase, writer: Survey): Promise<Failure | undefined> {
  const { context } = test
  const copiesOf = async (write: Write): Promise<number> => {
    const readings = await read(context, writer.views, [write])
    return Math.max(
      0,
      ...readings.flatMap(({ answer }) =>
        [...write.marks.values()].map((marker) => markersIn(answer).get(marker) ?? 0),
      ),
    )
  }
  const once = await draft(context, writer)
  const [first, second] = once ? await sendInTurn(context, [once, once]) : []
  context.count(1, writer.skill.name)
  if (first?.outcome.kind !== 'ok' || !second || second.outcome.kind === 'threw') return undefined
  if (!wasRefused(second.outcome) || isBusy(second.outcome)) return undefined
  const usual = await copiesOf(first)
  const [stored, again] = acknowledgedAmong(
    await test.sendAtOnce(Array(smallBurst).fill(await draft(context, writer))),
    writer,
  )
  if (!stored || !again || usual === 0 || (await copiesOf(stored)) <= usual) return undefined
  return {
    code,
    message:
      'Sent twice in turn, this write is refused the second time. Sent at once, it is stored more than once.',
  }
}

async function idsStayDistinct(test: TestCase, writer: Survey): Promise<Failure | undefined> {
  const { context } = test
  if (!ownIdOf(writer.first)) return undefined
  const sharingAnId = (writes: Write[]): Write[] =>
    acknowledgedAmong(writes, writer).filter((write, _, all) =>
      all.some((other) => other !== write && ownIdOf(other)?.value === ownIdOf(write)?.value),
    )
  const drafts = (): Promise<Draft[]> => several(smallBurst, () => draft(context, writer))
  const twins = sharingAnId(await test.sendAtOnce(await drafts()))
  if (twins.length === 0 || sharingAnId(await sendInTurn(context, await drafts())).length > 0)
    return undefined
  // A number in an answer is an id only if the records are stored under it.
  const readings = await readRecords(context, writer, ...twins)
  if (twins.some((twin) => storedIdOf(readings, twin) === undefined)) return undefined
  return {
    code,
    message: 'Records that are made at once get the same id. Made one after another, each gets its own.',
  }
}
