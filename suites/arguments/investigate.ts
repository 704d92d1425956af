import type { FindingDraft } from '../../harness/core/finding.ts'
import { placeOf, valueAt } from '../../harness/core/json.ts'
import { type StepResult } from '../../harness/core/sequence.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import { jsonComplaint } from '../../harness/lexicon/runtimes.ts'
import { draftOf } from '../../harness/oracle/checks/draft.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { type Code, type Context } from './codes.ts'
import { type Occurrence, type Bucket } from './buckets.ts'
import type { Answered, Sender } from './sender.ts'
import type { Subject, TestCase } from '../../harness/oracle/checks/types.ts'
import { compare } from '../../harness/oracle/comparer/index.ts'
import { type Runner, runSequence, shrinkSequence } from '../../harness/sequence/index.ts'

const maxShrinkCalls = 150
/** Each step towards a smaller crash costs a restart. */
const maxShrinkCrashes = 4
const maxShrinkMs = 5000
const repeatsOfFlaky = 8
/** What has been seen more often than this is a fact, even if it comes and goes. */
const keptAsDoubt = 2

export interface Investigation {
  context: Context
  subject: Subject
  sender: Sender
}

function showsAgain(first: Occurrence, answered: Answered, subject: Subject): Occurrence | undefined {
  const failure = diagnose(answered.testCase, answered.outcome, subject)
  const { code, signature, severity } = first.failure
  const same = failure?.code === code && failure.signature === signature && failure.severity === severity
  return same ? { ...answered, original: first.original, failure } : undefined
}

/** Valid arguments must stay valid, and invalid ones must go on breaking the one constraint, by the same small step. */
function keepsItsPoint({ violation, args: original }: TestCase, args: unknown, { inputs }: Subject): boolean {
  if (!violation) return inputs.isValid(args)
  const atFault = valueAt(original, violation.path)
  if (typeof atFault !== 'object' && valueAt(args, violation.path) !== atFault) return false
  const [left, ...others] = inputs.violations(args)
  return (
    left?.keyword === violation.keyword &&
    others.length === 0 &&
    placeOf(left.path) === placeOf(violation.path)
  )
}

/** Whether it names another record than the one that was made for it, which only fuzzing can have left there. */
function strays(args: unknown, from: unknown, { context, subject }: Investigation): boolean {
  return compare(from, args).some(
    ({ path, left, right }) =>
      right !== undefined &&
      typeof left !== 'object' &&
      context.knowledge
        .prerequisites({ [String(path.findLast((step) => typeof step === 'string'))]: left })
        .some(({ skill }) => skill !== subject.skill.name),
  )
}

async function shrink(investigation: Investigation, found: Occurrence): Promise<Occurrence> {
  const { context, subject } = investigation
  if (found.failure.code === 'hang' || found.failure.code === 'oversized-result') return found
  const deadline = performance.now() + maxShrinkMs
  let crashes = 0
  let isOver = false
  const occurrenceIn = ([step]: StepResult[]): Occurrence | undefined =>
    step &&
    showsAgain(
      found,
      { testCase: { ...found.testCase, args: step.call.args }, outcome: step.outcome },
      subject,
    )
  const run: Runner = async (sequence) => {
    const results = await runSequence(context.library, sequence)
    const kind = results[0]?.outcome.kind
    if (kind === 'crashed') crashes++
    isOver = kind === 'withheld' || kind === 'timed-out' || crashes >= maxShrinkCrashes
    return results
  }
  function* simpler(_: string, from: unknown): Iterable<unknown> {
    for (const args of subject.inputs.simpler(from)) {
      if (isOver || performance.now() > deadline) return
      if (keepsItsPoint(found.testCase, args, subject) && !strays(args, from, investigation)) yield args
    }
  }
  const call = { skill: subject.skill.name, args: found.testCase.args }
  const start = { sequence: [call], results: [{ call, outcome: found.outcome }] }
  const fails = (results: StepResult[]): boolean => occurrenceIn(results) !== undefined
  const { results } = await shrinkSequence(run, start, fails, { simpler, maxRuns: maxShrinkCalls })
  const smallest = occurrenceIn(results) ?? found
  const { args } = smallest.testCase
  return holdsWhatWasTried(args, found.testCase) ? smallest : { ...smallest, testCase: { args, purpose: '' } }
}

/** If not, the words for what was tried would point at the wrong thing. */
function holdsWhatWasTried(args: unknown, { args: tried, path }: TestCase): boolean {
  if (!path) return true
  const [left, whole] = [valueAt(args, path), valueAt(tried, path)]
  if (typeof left !== 'string' || typeof whole !== 'string')
    return (left === undefined) === (whole === undefined)
  return left === whole || (left !== '' && whole.includes(left))
}

/** The occurrence as it shows a second time; `withheld` when the library will take no more calls. */
async function reproduce(
  { context, subject, sender }: Investigation,
  { occurrences }: Bucket,
): Promise<Occurrence | 'withheld' | undefined> {
  const [first] = occurrences
  const { library, knowledge } = context
  const isCostly = first.outcome.kind === 'crashed' || first.outcome.kind === 'timed-out'
  const repeats = isCostly
    ? [first]
    : [...occurrences, ...Array.from({ length: repeatsOfFlaky }, () => first)]
  for (const { testCase, original } of repeats) {
    // A restart forgets what the arguments refer to.
    const args = isCostly
      ? await knowledge.recreate(knowledge.prerequisites(testCase.args), testCase.args)
      : testCase.args
    const outcome = await library.call({ skill: subject.skill.name, args })
    if (outcome.kind === 'withheld') return 'withheld'
    // A write cannot always be made twice. A second call of a read could be hit by a timer that the first has set.
    const mayRenew = !isCostly || mayWrite(subject.skill)
    const again =
      showsAgain(first, { testCase, outcome }, subject) ??
      (mayRenew ? showsAgain(first, await sender.sendRenewed(original), subject) : undefined)
    if (again) return again
  }
  return undefined
}

async function reproduceAtOnce(
  { context, subject }: Investigation,
  { occurrences }: Bucket,
): Promise<FindingDraft<Code> | undefined> {
  const testCases = Array.from(
    { length: repeatsOfFlaky },
    (_, at) => (occurrences[at % occurrences.length] as Occurrence).testCase,
  )
  const together = testCases.map(({ args }) => ({ skill: subject.skill.name, args }))
  const outcomes = await context.library.callAtOnce(together)
  const again = outcomes
    .map((outcome, at) =>
      showsAgain(occurrences[0], { testCase: testCases[at] as TestCase, outcome }, subject),
    )
    .find(Boolean)
  if (!again) return undefined
  const draft = draftOf(context, subject.skill.name, again)
  return {
    ...draft,
    place: '',
    message: `When calls overlap, it ${again.failure.what}.`,
    reproduction: { ...draft.reproduction, together },
  }
}

/** Whether the skill succeeded at first, and now fails to parse something even with arguments that are made anew. */
async function meetsSpoiltStore({ context, subject }: Investigation, first: Occurrence): Promise<boolean> {
  const { skill, successes } = subject
  if (first.failure.code !== 'raw-error' || successes.length > 0 || !jsonComplaint.test(first.outcome.text))
    return false
  const [worked] = await context.knowledge.successes(skill)
  if (!worked) return false
  const args = (await context.knowledge.fresh(skill)) ?? worked
  const outcome = await context.library.call({ skill: skill.name, args })
  return showsAgain(first, { testCase: { args, purpose: '' }, outcome }, subject) !== undefined
}

/** Reproduces a suspected defect and shrinks its input. What shows only once is no more than a doubt. */
export async function investigate(
  investigation: Investigation,
  bucket: Bucket,
): Promise<FindingDraft<Code> | undefined> {
  const { context, subject } = investigation
  const [first] = bucket.occurrences
  const asSeen = draftOf(context, subject.skill.name, first)
  // Every later skill would be blamed for what one earlier call has done.
  if (await meetsSpoiltStore(investigation, first))
    return {
      code: 'raw-error',
      place: 'stored data',
      message: `An earlier call has left data that cannot be parsed: ${subject.skill.name} succeeded at first, and now fails whatever it is sent.`,
      hint: 'Validate a record before storing it, and replace files atomically. The state suite looks for the write at fault.',
      observed: first.outcome.text,
    }
  // A read that hangs has done so in the pipeline and then alone, and each try costs a deadline.
  if (first.failure.code === 'hang' && (!mayWrite(subject.skill) || bucket.count > 1)) return asSeen
  const again = await reproduce(investigation, bucket)
  if (again === 'withheld') return asSeen
  if (again)
    return {
      ...draftOf(context, subject.skill.name, await shrink(investigation, again)),
      place: asSeen.place,
    }
  // The call that a crash hits need not be the one that caused it. The search for late crashes takes over.
  if (first.failure.code === 'crash') return undefined
  const overlapping = mayWrite(subject.skill) ? undefined : await reproduceAtOnce(investigation, bucket)
  if (overlapping || bucket.count > keptAsDoubt) return overlapping ?? asSeen
  const message = `${asSeen.message} It did not happen again.`
  // No input makes a raw error right, however seldom it comes.
  if (asSeen.code === 'raw-error' || asSeen.code === 'stack-trace')
    return { ...asSeen, message, formerPlaces: [`${asSeen.place}?`] }
  return {
    ...asSeen,
    place: `${asSeen.place}?`,
    severity: 'warning',
    message,
  }
}
