import { placeOf } from '../../harness/core/json.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { clip, preview } from '../../harness/evidence/text.ts'
import { platformOf, type Change } from './comparer.ts'
import { noteUnwritten, onRoutesOf, readRecords, writeRecords, type Sighting } from './data.ts'
import { awaitVersion, withWrites, type Drill } from './drill.ts'
import type { Snapshot } from './snapshot.ts'
import { marksOf } from './standing.ts'

const mostRows = 30

const isInOutage = ({ down, facts }: Snapshot): boolean =>
  down !== undefined ||
  [...facts.values()].some(
    (fact) =>
      fact.kind === 'answer' && !('value' in fact.reply.outcome) && fact.reply.outcome.kind !== 'threw',
  )

/** One row for each place in each skill's answers, however many calls and doors show it. */
function showChanges({ context }: Drill, changes: Change[]): void {
  const subjectOf = ({ fact, difference: { path } }: Change): string =>
    (fact.kind === 'answer' ? `the answer of ${fact.reply.call.skill}` : fact.label) +
    (path.length > 0 ? `, at ${placeOf(path)}` : '')
  const rows = [...groupBy(changes, subjectOf)].map(([subject, own]) => {
    const { left, right } = (own[0] as Change).difference
    return [
      subject,
      preview(left, 40),
      preview(right, 40),
      [...new Set(own.map((change) => platformOf(change) ?? 'the library'))].join(', '),
    ]
  })
  const title = `What the deploy changed${rows.length > mostRows ? ` (${mostRows} of ${rows.length})` : ''}`
  context.show({
    kind: 'table',
    title,
    columns: ['What', 'Old', 'New', 'Where'],
    rows: rows.slice(0, mostRows),
  })
}

/** Says where the drill will not be able to tell the versions apart. */
function noteBlindSpots({ context, stage }: Drill, changes: Change[]): void {
  const marks = marksOf(changes)
  if (marks.length === 0) {
    context.inconclusive(
      'the deploy changed only answers that depend on stored data, so nothing shows which version came back. Raise the version, or add a case that tells the two apart.',
    )
  }
  for (const { platform } of stage.doors.values()) {
    if (platform && !marks.some((mark) => platformOf(mark) === platform)) {
      context.notChecked({ reason: `which version runs on ${platform}: the deploy changed no answer there` })
    }
  }
}

/** Looks at what the deploy left, and shows how it differs. There is no snapshot if nothing does. */
export async function observeDeployed(drill: Drill): Promise<Snapshot | undefined> {
  const { context, settings, stage, baseline } = drill
  const changesIn = (snapshot: Snapshot): Change[] => baseline.comparer.changes(baseline.snapshot, snapshot)
  const isNew = (snapshot: Snapshot): boolean => !isInOutage(snapshot) && changesIn(snapshot).length > 0
  const { snapshot: reads } = await awaitVersion(
    drill,
    performance.now() + settings.recoverWithin,
    isNew,
    context.signal,
  )
  if (reads.down) {
    context.report({
      code: 'new-version-broken',
      message: 'After the deploy, the library does not start.',
      observed: reads.down,
    })
    return reads
  }

  const [lost] = (await readRecords(stage, baseline.records)).lost
  if (lost) {
    const message = `After the deploy, ${lost.read.skill} does not show what ${lost.write.call.skill} stored before it.`
    context.report({
      code: 'new-version-broken',
      message,
      input: lost.read.args,
      observed: clip(lost.answer.text, 500),
    })
  }
  const snapshot = await withWrites(drill, reads)
  const changes = changesIn(snapshot)
  if (changes.length === 0 && !lost) return undefined
  if (changes.length > 0) showChanges(drill, changes)
  noteBlindSpots(drill, changes)
  return snapshot
}

/** Writes on the new version. What it reads back by a route that the old version has must outlive the revert. */
export async function writeOnNewVersion({
  context,
  stage,
  baseline: { pairs, durable },
}: Drill): Promise<Sighting[]> {
  const written = stage.down ? [] : await writeRecords(context, stage, pairs)
  const { shown } = await readRecords(stage, onRoutesOf(durable, written))
  if (durable.length > 0)
    noteUnwritten(
      context,
      pairs,
      shown,
      'no data from after the deploy was checked, as the new version did not take or show it',
    )
  return shown
}
