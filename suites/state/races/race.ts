import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { FileChange } from '../../../harness/core/effects.ts'
import { sumOf } from '../../../harness/evidence/groups.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { names, watchDataFiles } from '../../../harness/inference/files.ts'
import {
  type Draft,
  markersIn,
  send,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { fileError } from '../../../harness/lexicon/runtimes.ts'
import { acknowledges, isBusy, isMalfunction } from '../../../harness/oracle/classifier.ts'
import { throwIfBroken } from '../breakage.ts'
import type { Failure, StateContext } from '../context.ts'
import type { TestCase } from '../test-case.ts'
import { verify } from '../verify.ts'

/** A read that falls short, and the number of writes that its skill misses. */
export interface Loss {
  call: Call
  answer: Outcome
  missing: number
  /** That of a record which it misses, or misses the change to. */
  marker?: string
  /** It is the same call for every write. */
  isListing: boolean
}

/** Some writes, and how to tell which of those that are acknowledged had no effect. */
export interface Round {
  drafts: Draft[]
  losses(acknowledged: Write[]): Promise<Loss[]>
}

/** One way for writes to get in each other's way. */
export interface Race {
  readers: string[]
  /** For a race that has only one. */
  size?: number
  prepare(size: number, readers: ReadonlySet<string>): Promise<Round>
}

/** A small burst fits a short list. A large one catches rarer races. */
export const smallBurst = 3
const largeBurst = 16
/** Large bursts are most of the suite's time where writes take this long, so only the first few such writers get them. */
const slowMs = 10
const slowWriters = 6
export const tries = 4
/** Writes in turn are this far apart, so that ids made from the clock differ. */
const paceMs = 2
/** A library that has saved its files before it answers has no more than a queue to work off. */
const patienceOnDiskMs = 75

function failedInternally({ outcome }: Write): boolean {
  const isFileError = outcome.kind !== 'ok' && !isBusy(outcome) && fileError.test(outcome.text)
  return outcome.kind === 'timed-out' || isMalfunction(outcome) || isFileError
}

export const acknowledgedAmong = (writes: readonly Write[], { first }: Survey): Write[] =>
  writes.filter(({ outcome }) => acknowledges(outcome, first.outcome))

/** `count` of something, less those that could not be made. */
export async function several<Item>(count: number, make: () => Promise<Item | undefined>): Promise<Item[]> {
  const items: (Item | undefined)[] = []
  while (items.length < count) items.push(await make())
  return items.filter((item) => item !== undefined)
}

export async function sendInTurn(context: StateContext, drafts: readonly Draft[]): Promise<Write[]> {
  const writes: Write[] = []
  for (const draft of drafts) {
    if (writes.length > 0) await sleep(paceMs)
    writes.push(await send(context, draft))
  }
  return writes
}

/**
 * Writes that all survive in turn must all survive at once. `unfit`: even in turn they do not all show, as with a
 * setter or a short list, so a race proves nothing.
 */
export async function checkRace(
  context: StateContext,
  writer: Survey,
  { readers, size: onlySize, prepare }: Race,
): Promise<'held' | 'unfit' | 'failed'> {
  let fit = new Set(readers)
  let mayHideLateWrites = false
  let isControlled = false
  let sharesFiles = true

  /** Sends as many writes in turn, and drops the readers that miss some even so. */
  async function control(
    size: number,
    order = (drafts: Draft[]): Draft[] => drafts,
  ): Promise<{ allSucceed: boolean; isQuick: boolean }> {
    const { drafts, losses } = await prepare(size, fit)
    const started = performance.now()
    const acknowledged = acknowledgedAmong(await sendInTurn(context, order(drafts)), writer)
    // A queue of slow writes may pass the deadline with nothing wrong.
    const isQuick = performance.now() - started < context.library.deadlineMs(writer.skill) / 4
    if (acknowledged.length < 2) fit.clear()
    for (const { call } of await losses(acknowledged)) fit.delete(call.skill)
    return { allSucceed: acknowledged.length === size, isQuick }
  }

  async function burst(test: TestCase, size: number): Promise<Failure | undefined> {
    // A full list that is sorted by whole seconds hides what is written late in a busy one.
    if (test.isPatient && mayHideLateWrites) await context.scheduler.pause(1005 - (Date.now() % 1000))
    const round = await prepare(size, fit)
    const { result: writes, files } = await watchDataFiles(context, () => test.sendAtOnce(round.drafts))
    if (writes.length < 2) return void (isControlled || fit.clear())
    const acknowledged = acknowledgedAmong(writes, writer)
    // After a restart, a store in memory is empty through no fault of these writes.
    const restarted = writes.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
    const losses = await context.scheduler.eventually(
      async () => (restarted ? [] : round.losses(acknowledged)),
      (seen) => (test.isPatient ? sumOf(seen, ({ missing }) => missing) : 0),
      files.length > 0 ? patienceOnDiskMs : undefined,
    )
    const failures = writes.filter(failedInternally)
    if (losses.some(({ answer }) => answer.kind !== 'ok'))
      await throwIfBroken(test, writer, `${writes.length} writes sent at once`, { place: 'at once' })
    if (!isControlled && (losses.length + failures.length > 0 || acknowledged.length < 2)) {
      isControlled = true
      // Writes at once may land in any order, so this control goes backwards.
      await control(2, (drafts) => drafts.toReversed())
      if (fit.size === 0) return undefined
    }
    sharesFiles = !haveOwnFiles(writes, files)
    const isInDoubt = failures.length > 0 || losses.some(({ call }) => fit.has(call.skill))
    const inTurn = isInDoubt ? await control(writes.length) : undefined
    if (fit.size > 0) context.count(writes.length, writer.skill.name)

    const lasting = losses.filter(({ call }) => fit.has(call.skill))
    const loss = lasting.find(({ isListing }) => !isListing) ?? lasting[0]
    if (loss) {
      // Later bursts need only this reader.
      fit = new Set([loss.call.skill])
      const now = markersIn(await context.library.call(loss.call))
      const then = [...markersIn(loss.answer).keys()]
      mayHideLateWrites = loss.isListing && then.some((marker) => !now.has(marker))
      return lossOf(loss, acknowledged.length)
    }
    const failure = failures.find(({ outcome }) => inTurn?.isQuick || outcome.kind !== 'timed-out')
    if (!failure || !inTurn?.allSucceed) return undefined
    const { kind, text } = failure.outcome
    const how =
      kind === 'timed-out'
        ? 'got no answer'
        : kind === 'crashed'
          ? 'ended in a crash'
          : 'hit an internal error'
    return {
      code: 'fails-under-concurrency',
      message: `Of ${writes.length} writes sent at once, ${failures.length} ${how}. Sent one after another, all succeed.`,
      observed: text,
    }
  }

  const sizes = onlySize ? [onlySize] : [smallBurst, largeBurst]
  for (const size of sizes) {
    if (size === largeBurst && !(sharesFiles && affordsLargeBurst(context, writer))) break
    if (fit.size > 0 && (await verify(context, (test) => burst(test, size), tries)).length > 0)
      return 'failed'
    if (fit.size === 0) return size === sizes[0] ? 'unfit' : 'held'
  }
  return 'held'
}

/** Whether each file that changed was named by one write alone. Then they have no store to meet in. */
function haveOwnFiles(writes: readonly Write[], files: readonly FileChange[]): boolean {
  return (
    files.length > 0 && files.every((file) => writes.filter(({ call }) => names(call, file)).length === 1)
  )
}

export function affordsLargeBurst(
  { library, slowlyRaced, notChecked }: StateContext,
  { skill }: Survey,
): boolean {
  if (library.quickestMs(skill) < slowMs) return true
  if (slowlyRaced.size < slowWriters) slowlyRaced.add(skill.name)
  if (slowlyRaced.has(skill.name)) return true
  notChecked({
    skill: skill.name,
    reason: `it is slow, so it got ${smallBurst} writes at once, and not ${largeBurst}`,
  })
  return false
}

function lossOf({ call, answer, missing, marker }: Loss, count: number): Failure {
  const which = marker ? `, and not of that on "${marker}"` : ''
  return {
    code: 'lost-write',
    message: `It acknowledged ${count} writes sent at once, but ${call.skill} shows the effect of only ${count - missing}${which}. Sent one after another, all survive.`,
    observed: `${call.skill} ${preview(call.args, 200)} answered: ${answer.text}`,
  }
}
