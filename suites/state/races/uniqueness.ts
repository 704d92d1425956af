import {
  callFor,
  draft,
  type Draft,
  readAll,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { markersIn } from '../../../harness/inference/read-backs/markers.ts'
import { wasRefused, isBusy } from '../../../harness/oracle/classifier.ts'
import { objectsOf, ownIdOf, readRecords } from '../changes/evidence.ts'
import type { StateContext } from '../context.ts'
import { confirmed } from '../watch.ts'
import { evidenceOf } from './findings.ts'
import { type Played, playRound, several } from './rounds.ts'

const burstSize = 3

/** What is unique when writes take turns must be so when they overlap. */
export async function checkUniqueness(context: StateContext, writer: Survey): Promise<void> {
  if (writer.views.length === 0) return
  const trials = [
    [
      repeatGetsThrough,
      'Sent twice in turn, this write is refused the second time. Sent at once, it is stored more than once.',
    ],
    [idIsShared, 'Records that are made at once get the same id. Made one after another, each gets its own.'],
  ] as const
  for (const [roundTrip, message] of trials) {
    const burst = await confirmed(() => roundTrip(context, writer))
    if (burst) return context.report({ code: 'duplicate-under-concurrency', ...evidenceOf(burst), message })
  }
}

function play(
  context: StateContext,
  writer: Survey,
  drafts: Draft[],
  how: 'in-turn' | 'at-once',
): Promise<Played> {
  context.count(drafts.length, writer.skill.name)
  return playRound(context, writer, Promise.resolve({ drafts, losses: async () => new Map() }), how, [])
}

/** How often the write's markers stand in what its reads show. */
async function copiesOf(context: StateContext, { views }: Survey, write: Write): Promise<number> {
  const answers = await readAll(
    context,
    views.map((view) => callFor(context, view, write)),
  )
  const counts = answers.flatMap((answer) =>
    [...write.marks.values()].map((marker) => markersIn(answer).get(marker) ?? 0),
  )
  return Math.max(0, ...counts)
}

async function repeatGetsThrough(context: StateContext, writer: Survey): Promise<Played | undefined> {
  const once = await draft(context, writer)
  const [first, second] = once ? (await play(context, writer, [once, once], 'in-turn')).writes : []
  if (
    first?.outcome.kind !== 'ok' ||
    !second ||
    second.outcome.kind === 'threw' ||
    !wasRefused(second.outcome) ||
    isBusy(second.outcome)
  )
    return undefined
  const usual = await copiesOf(context, writer, first)
  const other = await draft(context, writer)
  const burst = other && (await play(context, writer, Array(burstSize).fill(other), 'at-once'))
  const [stored, again] = burst?.acknowledged ?? []
  return stored && again && usual > 0 && (await copiesOf(context, writer, stored)) > usual ? burst : undefined
}

async function idIsShared(context: StateContext, writer: Survey): Promise<Played | undefined> {
  const key = ownIdOf(writer.first)?.key
  if (!key) return undefined
  const idOf = (write: Write): unknown => ownIdOf(write)?.value
  const sharing = ({ acknowledged }: Played): Write[] =>
    acknowledged.filter((write) =>
      acknowledged.some((other) => other !== write && idOf(other) === idOf(write)),
    )
  const round = async (how: 'in-turn' | 'at-once'): Promise<Played> =>
    play(context, writer, await several(burstSize, () => draft(context, writer)), how)

  const burst = await round('at-once')
  const twins = sharing(burst)
  if (twins.length === 0 || sharing(await round('in-turn')).length > 0) return undefined
  // A number in an answer is an id only if the records are stored under it.
  const readings = await readRecords(context, writer, twins)
  const isStoredSo = (twin: Write): boolean =>
    objectsOf(readings, twin).some(([, shown]) => shown[key] === idOf(twin))
  return twins.every(isStoredSo) ? burst : undefined
}
