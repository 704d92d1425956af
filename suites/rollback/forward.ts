import { placeOf } from '../../harness/core/json.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { clip, preview } from '../../harness/evidence/text.ts'
import { platformOf, type Change } from './comparer.ts'
import { readRecords, type ReadBack } from './data.ts'
import { awaitVersion, look, type Drill } from './drill.ts'
import type { Echo } from './echoes.ts'
import { merged, repliesIn, type Snapshot } from './snapshot.ts'
import { marksOf } from './version.ts'

/** What the drill saw of the new version, and the data that must outlive the revert. */
export interface Deployed {
  /** From just after the deploy. */
  snapshot: Snapshot
  /** The reads just before the revert, if it came to any writes. */
  lastReads?: Snapshot
  /** The keys of the reads that show what only the new version can write. */
  showingNovelties: Set<string>
  oldRecords: ReadBack[]
  newRecords: ReadBack[]
  echoes: Echo[]
}

const mostRows = 30

const isInOutage = (snapshot: Snapshot): boolean =>
  snapshot.down !== undefined ||
  repliesIn(snapshot).some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')

const hasSuccess = (snapshot: Snapshot): boolean =>
  repliesIn(snapshot).some(({ outcome }) => outcome.kind === 'ok')

/** One row for each place in each skill's answers, however many calls and transports show it. */
function showChanges({ context }: Drill, changes: Change[]): void {
  const subjectOf = ({ fact, differences: [{ path }] }: Change): string =>
    (fact.kind === 'answer' ? `the answer of ${fact.reply.call.skill}` : fact.label) +
    (path.length > 0 ? `, at ${placeOf(path)}` : '')
  const answersFirst = changes.toSorted(
    (a, b) => Number(b.fact.kind === 'answer') - Number(a.fact.kind === 'answer'),
  )
  const rows = [...groupBy(answersFirst, subjectOf)].map(([subject, own]) => {
    const { left, right } = (own[0] as Change).differences[0]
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
function noteBlindSpots({ context, deployment }: Drill, changes: Change[]): void {
  const marks = marksOf(changes)
  if (marks.length === 0) {
    context.inconclusive(
      'the deploy changed only answers that depend on stored data, so nothing shows which version came back. Raise the version, or add a case that tells the two apart.',
    )
  }
  for (const { platform } of deployment.transports.values()) {
    if (platform && !marks.some((mark) => platformOf(mark) === platform)) {
      context.notChecked({ reason: `which version runs on ${platform}: the deploy changed no answer there` })
    }
  }
}

/** A version that does not work takes no data, so the way back from one that does is not proved. */
function reportBroken({ context }: Drill, what: string, observed: string | undefined): void {
  context.report({ code: 'new-version-broken', message: `After the deploy, ${what}.`, observed })
  context.inconclusive(
    `after the deploy ${what}, so the revert was tried without the new version having been used`,
  )
}

/** Whether the new version fails to show older data. A read that its contract no longer allows is not asked. */
async function checkOldData({ context, deployment, baseline }: Drill): Promise<boolean> {
  const isAllowed = ({ read }: ReadBack): boolean => {
    const skill = context.library.skill(read.skill)
    return skill !== undefined && context.inputs(skill).isValid(read.args)
  }
  const [lost] = (await readRecords(deployment, baseline.records.filter(isAllowed))).lost
  if (!lost) return false
  context.report({
    code: 'new-version-broken',
    message: `After the deploy, ${lost.read.skill} does not show what ${lost.write.call.skill} stored before it.`,
    input: lost.read.args,
    observed: clip(lost.answer.text, 500),
  })
  return true
}

/** Looks at what the deploy left, and shows how it differs. Gives nothing if nothing does. */
export async function observeDeployed(drill: Drill): Promise<Deployed | undefined> {
  const { context, settings, baseline } = drill
  const changesIn = (snapshot: Snapshot): Change[] => baseline.comparer.changes(baseline.snapshot, snapshot)
  const isNew = (snapshot: Snapshot): boolean => !isInOutage(snapshot) && changesIn(snapshot).length > 0
  const deadline = performance.now() + settings.recoverWithin
  const { snapshot: reads } = await awaitVersion(drill, deadline, isNew, context.signal)
  const data = {
    oldRecords: baseline.records,
    newRecords: [],
    echoes: baseline.echoes,
    showingNovelties: new Set<string>(),
  }
  if (reads.down) {
    reportBroken(drill, 'the library does not start', reads.down)
    return { ...data, snapshot: reads }
  }

  const losesData = hasSuccess(reads) && (await checkOldData(drill))
  const snapshot = merged(reads, await look(drill, 'writes'))
  const changes = changesIn(snapshot)
  if (changes.length === 0 && !losesData) return undefined
  if (hasSuccess(baseline.snapshot) && !hasSuccess(snapshot))
    reportBroken(drill, 'no call succeeds', repliesIn(snapshot)[0]?.outcome.text)
  if (changes.length > 0) showChanges(drill, changes)
  noteBlindSpots(drill, changes)
  return { ...data, snapshot }
}
