import { setTimeout as sleep } from 'node:timers/promises'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import { isObject, placeOf, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import { creates, roleOf, wordsFor } from '../../../harness/inference/effects.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { saysNotYet } from '../../../harness/lexicon/answers.ts'
import { severityUnlessExplained } from '../../../harness/lexicon/language.ts'
import { verbs } from '../../../harness/lexicon/verbs.ts'
import { isEmptyResult, succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { lineageOf, simplestOf } from '../../../harness/search/history.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import type { Draft, Entry } from '../../../harness/search/types.ts'
import { firstRun, ownMarks, shownBy, type Run, type Stage } from './stage.ts'

/** A store may take this long to catch up. */
const settleMs = 150

/** One read, before and after a write. */
interface View {
  before: Entry
  after: Entry
}

interface Change {
  writer: Agenda
  write: Entry
  /** The call that made what it acts on, and one that made another like it. */
  subject: Entry
  twin: Entry | undefined
  views: View[]
  steps: Entry[]
}

const hasVerb = ({ editor }: Agenda, kind: ReadonlySet<string>): boolean =>
  wordsFor(editor.skill).some((word) => kind.has(word))
const isAcknowledged = (write: Entry, run: Run): boolean =>
  succeeded(run(write).outcome) && !isEmptyResult(run(write).outcome)
const showing = (read: Entry, maker: Entry, run: Run): string[] =>
  ownMarks(maker, run).filter((mark) => shownBy(run(read)).includes(mark))
const sides = ({ before, after }: View, run: Run): Pick<FindingDraft, 'diff'> => ({
  diff: [
    { label: `${before.skill} before`, text: run(before).outcome.text },
    { label: `${after.skill} after`, text: run(after).outcome.text },
  ],
})

/** The latest call that made something which the draft names. */
export function subjectOf(stage: Stage, draft: Draft): Entry | undefined {
  const contents = stage
    .contentFields(stage.search.agendas.get(draft.skill)!, draft)
    .map(({ path }) => path.join())
  const keys = draft.links.filter(({ at }) => !contents.includes(at.join()))
  const named = keys.map(({ token }) => (token.inherits ?? token).entry)
  return lineageOf(draft).findLast(
    (entry) =>
      named.includes(entry) &&
      succeeded(entry.outcome) &&
      creates(stage.context.library.skill(entry.skill)!) &&
      ownMarks(entry).length > 0,
  )
}

/** A change to one record leaves another that was made in the same way. */
function leavesOtherRecords(stage: Stage, { write, subject, twin, views, steps }: Change): boolean {
  if (!twin) return false
  // A read that picks one record, such as the next or the latest, may rightly pick another now.
  const isAboutTwin = ({ before }: View): boolean =>
    before.links.some(({ token }) => token.entry === twin) ||
    (before.links.length === 0 && showing(before, subject, firstRun).length > 0)
  return views.filter(isAboutTwin).some((view) => {
    const message = `After it acted on one record, ${view.after.skill} no longer shows another that ${twin.skill} had made.`
    return stage.expect(
      { code: 'collateral-loss', place: 'another record', message },
      { steps, about: write },
      (run) =>
        showing(view.before, twin, run).length > 0 &&
        showing(view.after, twin, run).length === 0 &&
        sides(view, run),
    )
  })
}

/** An update takes away no more of the record's texts than it was given new ones for. */
function leavesOtherFields(stage: Stage, { writer, write, subject, views, steps }: Change): boolean {
  const keys = write.links
    .filter(({ token }) => (token.inherits ?? token).entry === subject)
    .map(({ at }) => placeOf(at))
  const sent = Object.entries(write.args as object).filter(([name]) => !keys.includes(name))
  if (sent.length === 0 || sent.some(([, value]) => typeof value === 'object')) return false
  return views.some((view) =>
    stage.expect(
      {
        code: 'collateral-loss',
        place: 'other fields',
        severity: severityUnlessExplained(writer.editor.skill.description),
        message: '',
      },
      { steps, about: write },
      (run) => {
        const { args } = run(subject).call
        const left = showing(view.after, subject, run)
        const gone = showing(view.before, subject, run).filter((mark) => !left.includes(mark))
        const lost = Object.keys(isObject(args) ? args : {}).filter((name) =>
          marksIn((args as JsonObject)[name]).some((mark) => gone.includes(mark)),
        )
        const isStillThere = left.length > 0 || showing(view.after, write, run).length > 0
        const unsent = lost.filter((name) => !sent.some(([given]) => given === name))
        return (
          isStillThere &&
          lost.length > sent.length && {
            ...sides(view, run),
            message: `It was not sent ${unsent.join(' or ')}, yet ${view.after.skill} no longer shows that.`,
          }
        )
      },
    ),
  )
}

/** What one read says is deleted, another does not go on showing as it was. */
function staysDeleted(stage: Stage, { writer, write, subject, views, steps }: Change): boolean {
  const isGoneFrom = (view: View, run: Run): boolean =>
    showing(view.before, subject, run).length > 0 && showing(view.after, subject, run).length === 0
  return views.some((view) => {
    const descriptions = [writer.editor.skill, stage.context.library.skill(view.after.skill)!].map(
      ({ description }) => description,
    )
    const message = `${view.after.skill} still shows, unchanged, a record that this has deleted and that another read no longer shows.`
    return stage.expect(
      {
        code: 'deleted-still-shown',
        place: view.after.skill,
        severity: severityUnlessExplained(...descriptions),
        message,
      },
      { steps, about: write },
      (run) =>
        views.some((other) => isGoneFrom(other, run)) &&
        showing(view.after, subject, run).length > 0 &&
        run(view.before).outcome.text === run(view.after).outcome.text &&
        sides(view, run),
    )
  })
}

/** The write, between two rounds of reads. With `isSilent`, it touched no file and made no request. */
async function observe(
  stage: Stage,
  draft: Draft,
  reads: readonly Entry[],
): Promise<{ write: Entry; views: View[]; isSilent: boolean }> {
  const { effects, instruments } = stage.context
  const {
    result: { result: write, requests },
    files,
  } = await effects.watch(() => instruments.upstreams.record(() => stage.send(draft)))
  const look = async (): Promise<View[]> =>
    (await stage.search.send(reads)).map((after, at) => ({ before: reads[at]!, after }))
  let views = await look()
  const isSilent = files.length === 0 && requests.length === 0
  const same = views.filter(({ before, after }) => before.outcome.text === after.outcome.text)
  if (succeeded(write.outcome) && isSilent && same.length === views.length)
    views = await sleep(settleMs).then(look)
  return { write, views, isSilent }
}

/** An acknowledged write changes a file, a request or a read. */
function hasAnEffect(
  stage: Stage,
  writer: Agenda,
  write: Entry,
  views: readonly View[],
  steps: readonly Entry[],
): boolean {
  const { skill } = writer.editor
  const isNews = ownMarks(write).length > 0 || hasVerb(writer, verbs.deletes)
  if (
    roleOf(skill) !== 'writes' ||
    !isNews ||
    views.length === 0 ||
    saysNotYet.test(write.outcome.text.slice(0, 200).replace(/"\w+":\s*(?:false|0)/g, ''))
  )
    return false
  const readers = [...new Set(views.map(({ after }) => after.skill))].join(' or ')
  const message = `It succeeded, but changed no file, made no request, and changed nothing that ${readers} shows.`
  return stage.expect(
    { code: 'write-not-kept', place: 'no effect?', severity: 'warning', message },
    { steps, about: write },
    (run) =>
      isAcknowledged(write, run) &&
      views.every(({ before, after }) => run(before).outcome.text === run(after).outcome.text) && {
        observed: run(write).outcome.text,
      },
  )
}

/** What was created shows, in a read by its own values or in a listing of its kind. */
async function checkCreation(stage: Stage, writer: Agenda): Promise<void> {
  const nouns = nounsOf(writer.editor.skill)
  const first = await stage.make(writer.best!)
  if (!first || (await stage.viewsOf(first)).length > 0) return
  const isOfItsKind = ({ skill }: Draft): boolean => nounsOf({ name: skill }).at(-1) === nouns.at(-1)
  const draft = await stage.prepare(writer.best!)
  const listings = stage.readsOf(first).filter((read) => isOfItsKind(read) && read.links.length === 0)
  const reads = (await stage.search.send(listings)).filter(({ outcome }) => succeeded(outcome))
  if (reads.length === 0) return
  const { write, views, isSilent } = await observe(stage, draft, reads)
  const others = await stage.search.send(stage.readsOf(write).filter(({ links }) => links.length > 0))
  const isFound = others.some((read) => isOfItsKind(read) && isAcknowledged(read, firstRun))
  if (isSilent && !isFound)
    hasAnEffect(stage, writer, write, views, [...reads, write, ...views.map(({ after }) => after)])
}

/** What a write may and may not change, judged by the reads that showed the records before it. */
export async function checkWrite(stage: Stage, writer: Agenda): Promise<void> {
  const model = simplestOf(
    writer.successes.filter((entry) => isAcknowledged(entry, firstRun) && subjectOf(stage, entry)),
  )
  const [updates, deletes] = [hasVerb(writer, verbs.updates), hasVerb(writer, verbs.deletes)]
  if (!updates && !deletes) return creates(writer.editor.skill) ? checkCreation(stage, writer) : undefined
  const prepared = model && (await stage.prepare(model))
  const texts = prepared && updates ? stage.contentFields(writer, prepared) : []
  const text = texts.find(({ path }) => valueAt(prepared!.args, path) !== undefined) ?? texts[0]
  const draft = (text && writer.editor.fill(prepared, text)) ?? prepared
  const subject = draft && subjectOf(stage, draft)
  if (!subject) return
  const made = await stage.send(stage.renamed(subject))
  const twin = succeeded(made.outcome) ? made : undefined
  const seen = [...(await stage.viewsOf(subject)), ...(twin ? await stage.viewsOf(twin) : [])]
  const reads = [...new Map(seen.map((read) => [JSON.stringify([read.skill, read.args]), read])).values()]
  if (reads.length === 0) return
  const { write, views, isSilent } = await observe(stage, draft, reads)
  if (!isAcknowledged(write, firstRun)) return
  const steps = [subject, ...(twin ? [twin] : []), ...reads, write, ...views.map(({ after }) => after)]
  const change = { writer, write, subject, twin, views, steps }
  if (leavesOtherRecords(stage, change) || (deletes ? staysDeleted : leavesOtherFields)(stage, change)) return
  // No read need show every field, so an update is judged only by one that shows the old text.
  const old = text ? marksIn(valueAt(subject.args, text.path)) : []
  // To delete what is not there may be a success.
  const isOfItsKind = nounsOf({ name: subject.skill }).at(-1) === nounsOf(writer.editor.skill).at(-1)
  const isTelling =
    (deletes && isOfItsKind && ownMarks(write).length === 0) ||
    reads.some((read) => shownBy(firstRun(read)).some((mark) => old.includes(mark)))
  if (isSilent && isTelling) hasAnEffect(stage, writer, write, views, steps)
}
