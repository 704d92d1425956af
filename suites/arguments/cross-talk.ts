import type { Call, Outcome } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import { isObject } from '../../harness/core/json.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { looksReadOnly } from '../../harness/inference/effects.ts'
import type { Code } from './codes.ts'
import type { Investigation } from './investigate.ts'

const callers = 4

interface Caller {
  call: Call
  /** Text that only this call sent. */
  marker?: string
}

/** Calls with a marker each in every free text. */
async function callersOf({ subject, sender, context }: Investigation, round: number): Promise<Caller[]> {
  const { skill, inputs } = subject
  const texts = inputs.fields.filter(({ role }) => role === 'text').slice(0, 4)
  const marked: Caller[] = []
  for (let index = 0; index < callers && texts.length > 0; index++) {
    const marker = `zq${'abcdefgh'[round]}${'abcd'[index]}${(context.seed % 1296).toString(36)}k`
    const { args: base } = await sender.renew({ args: sender.base, purpose: '' })
    const args = texts.reduce(
      (current, { path }) => (isObject(current) && inputs.withField(current, path, marker)) || current,
      base,
    )
    if (args !== base) marked.push({ call: { skill: skill.name, args }, marker })
  }
  return marked
}

async function oneByOne({ context }: Investigation, group: readonly Caller[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const { call } of group) outcomes.push(await context.library.call(call))
  return outcomes
}

const shows = (outcome: Outcome | undefined, { marker }: Caller): boolean =>
  marker !== undefined && (outcome?.text.toLowerCase().includes(marker) ?? false)

/** The index of a call whose answer holds another's marker and lacks its own. */
function strayMarker(group: readonly Caller[], outcomes: readonly Outcome[]): number {
  return group.findIndex(
    (own, at) => !shows(outcomes[at], own) && group.some((other) => shows(outcomes[at], other)),
  )
}

async function byMarkers(investigation: Investigation): Promise<FindingDraft<Code> | undefined> {
  const { context } = investigation
  const race = async (round: number): Promise<FindingDraft<Code> | undefined> => {
    const group = await callersOf(investigation, round)
    if (group.length < 2) return undefined
    const outcomes = await context.library.callAtOnce(group.map(({ call }) => call))
    context.count(group.length, investigation.subject.skill.name)
    const at = strayMarker(group, outcomes)
    return at < 0 ? undefined : draftOf(group, at, outcomes)
  }
  if (!(await race(0))) return undefined
  // A skill that answers with the previous value does so one call at a time too.
  const group = await callersOf(investigation, 1)
  return strayMarker(group, await oneByOne(investigation, group)) < 0 ? race(2) : undefined
}

/** For a skill that does not repeat its input: a call gets the very answer that another gets alone. */
async function byAnswers(investigation: Investigation): Promise<FindingDraft<Code> | undefined> {
  const { context, subject } = investigation
  const pool = distinct(subject.successes.map(({ args }) => args)).slice(0, 2 * callers)
  const group = pool.map((args) => ({ call: { skill: subject.skill.name, args } }))
  // A write that reads its record back rightly shows the one that came last.
  if (group.length < 2 || !looksReadOnly(subject.skill)) return undefined
  const alone = await oneByOne(investigation, group)
  const race = async (): Promise<FindingDraft<Code> | undefined> => {
    const outcomes = await context.library.callAtOnce(group.map(({ call }) => call))
    const at = outcomes.findIndex(
      ({ kind, text }, own) =>
        kind === 'ok' && text !== alone[own]?.text && alone.some((other) => other.text === text),
    )
    return at < 0 ? undefined : draftOf(group, at, outcomes)
  }
  if (new Set(alone.map(({ text }) => text)).size < 2) return undefined
  context.count(group.length, subject.skill.name)
  if (!(await race())) return undefined
  // An answer that changes by itself, or with the call before it, proves nothing.
  for (const order of [group.toReversed(), group, group.toReversed()]) {
    const again = await oneByOne(investigation, order)
    if (order.some((caller, at) => again[at]?.text !== alone[group.indexOf(caller)]?.text)) return undefined
  }
  return race()
}

function draftOf(group: readonly Caller[], at: number, outcomes: readonly Outcome[]): FindingDraft<Code> {
  const { call } = group[at] as Caller
  return {
    code: 'cross-talk',
    skill: call.skill,
    message: `Of ${group.length} calls at once, one was answered with another's arguments. One at a time, each gets its own.`,
    input: call.args,
    observed: outcomes[at]?.text,
    reproduction: { together: group.map((caller) => caller.call) },
  }
}

/** Sends calls at once. That can corrupt a store for good, so skills that write get them last of all. */
export async function findCrossTalk(investigation: Investigation): Promise<void> {
  if (investigation.subject.successes.length === 0) return
  const finding = (await byMarkers(investigation)) ?? (await byAnswers(investigation))
  if (finding) investigation.context.report(finding)
}
