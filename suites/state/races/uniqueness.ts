import {
  aimAt,
  draft,
  type Draft,
  readAll,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { markersIn } from '../../../harness/inference/read-backs/markers.ts'
import { wasRefused, isBusy } from '../../../harness/oracle/classifier.ts'
import { objectsOf, ownIdOf, readRecords } from '../changes/evidence.ts'
import type { Study } from '../study.ts'
import { confirmed } from '../watch.ts'
import { evidenceOf } from './findings.ts'
import { type Played, playRound, several } from './rounds.ts'

const burstSize = 3

/** What is unique when writes take turns must be so when they overlap. */
export async function checkUniqueness(study: Study, writer: Survey): Promise<void> {
  if (writer.views.length === 0) return
  const trials = [
    [
      repeatGetsThrough,
      'Sent twice in turn, this write is refused the second time. Sent at once, it is stored more than once.',
    ],
    [idIsShared, 'Records that are made at once get the same id. Made one after another, each gets its own.'],
  ] as const
  for (const [trial, message] of trials) {
    const burst = await confirmed(() => trial(study, writer))
    if (burst) return study.report({ code: 'duplicate-under-concurrency', ...evidenceOf(burst), message })
  }
}

function play(study: Study, writer: Survey, drafts: Draft[], how: 'in-turn' | 'at-once'): Promise<Played> {
  study.count(drafts.length, writer.skill.name)
  return playRound(study, writer, Promise.resolve({ drafts, losses: async () => new Map() }), how, [])
}

/** How often the write's markers stand in what its reads show. */
async function copiesOf(study: Study, { views }: Survey, write: Write): Promise<number> {
  const answers = await readAll(
    study,
    views.map((view) => aimAt(study, view, write)),
  )
  const counts = answers.flatMap((answer) =>
    [...write.marks.values()].map((marker) => markersIn(answer).get(marker) ?? 0),
  )
  return Math.max(0, ...counts)
}

async function repeatGetsThrough(study: Study, writer: Survey): Promise<Played | undefined> {
  const once = await draft(study, writer)
  const [first, second] = once ? (await play(study, writer, [once, once], 'in-turn')).writes : []
  if (
    first?.outcome.kind !== 'ok' ||
    !second ||
    second.outcome.kind === 'threw' ||
    !wasRefused(second.outcome) ||
    isBusy(second.outcome)
  )
    return undefined
  const usual = await copiesOf(study, writer, first)
  const other = await draft(study, writer)
  const burst = other && (await play(study, writer, Array(burstSize).fill(other), 'at-once'))
  const [stored, again] = burst?.acknowledged ?? []
  return stored && again && usual > 0 && (await copiesOf(study, writer, stored)) > usual ? burst : undefined
}

async function idIsShared(study: Study, writer: Survey): Promise<Played | undefined> {
  const key = ownIdOf(writer.first)?.key
  if (!key) return undefined
  const idOf = (write: Write): unknown => ownIdOf(write)?.value
  const sharing = ({ acknowledged }: Played): Write[] =>
    acknowledged.filter((write) =>
      acknowledged.some((other) => other !== write && idOf(other) === idOf(write)),
    )
  const round = async (how: 'in-turn' | 'at-once'): Promise<Played> =>
    play(study, writer, await several(burstSize, () => draft(study, writer)), how)

  const burst = await round('at-once')
  const twins = sharing(burst)
  if (twins.length === 0 || sharing(await round('in-turn')).length > 0) return undefined
  // A number in an answer is an id only if the records are stored under it.
  const readings = await readRecords(study, writer, twins)
  const isStoredSo = (twin: Write): boolean =>
    objectsOf(readings, twin).some(([, shown]) => shown[key] === idOf(twin))
  return twins.every(isStoredSo) ? burst : undefined
}
