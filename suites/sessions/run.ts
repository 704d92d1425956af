import { unmetExpectation } from '../../harness/cases/index.ts'
import type { Context } from './codes.ts'
import { evidenceAt, report, titleOf } from './findings.ts'
import { checkRepeats, checkRestarts } from './interruptions.ts'
import { Isolation } from './isolation.ts'
import { Population } from './population.ts'
import { writtenIds, type ConversationCase, type User } from './user.ts'

/** The first turn that went wrong with nobody else about. */
function shortfallOf(
  { steps }: ConversationCase,
  { turns }: User,
): { at: number; problem: string } | undefined {
  for (const [at, { expect }] of steps.entries()) {
    const outcome = turns[at]?.outcome
    if (!outcome) return { at, problem: 'the answers before it lack what it refers to' }
    if (outcome.kind === 'crashed') return { at, problem: 'the library crashes' }
    if (outcome.kind === 'timed-out') return { at, problem: 'no answer comes' }
    const problem = expect && unmetExpectation(expect, outcome)
    if (problem) return { at, problem }
  }
  return undefined
}

/** Whether it went as written, so that other plays can be held against it. */
function judgeAlone(context: Context, conversation: ConversationCase, user: User): boolean {
  const title = titleOf(conversation)
  const withheld = user.turns.find(({ outcome }) => outcome.kind === 'withheld')
  if (withheld) {
    context.inconclusive(`${title} could not be sent: ${withheld.outcome.text}`)
    return false
  }
  for (const { call } of user.turns) context.count(1, call.skill)
  const shortfall = shortfallOf(conversation, user)
  if (!shortfall) {
    if (user.turns.some(({ outcome }) => outcome.kind === 'ok')) return true
    context.inconclusive(`no turn of ${title} succeeds: ${user.turns[0]?.outcome.text}`)
    return false
  }
  const { at, problem } = shortfall
  const skill = conversation.steps[at]?.skill
  context.notChecked({ skill, reason: `${title} with other users and restarts: it fails alone` })
  if (!context.earlierFindings.some((found) => found.code === 'case-failed' && found.skill === skill))
    report(context, conversation, {
      code: 'conversation-failed',
      message: `In turn ${at + 1} of ${title}, ${problem}.`,
      observed: user.turns.slice(0, at + 1).at(-1)?.outcome.text,
      ...evidenceAt(user, at),
    })
  return false
}

async function check(context: Context, conversation: ConversationCase, isUsed: boolean): Promise<void> {
  const title = titleOf(conversation)
  const skip = (what: string): void =>
    context.notChecked({ skill: conversation.steps[0]?.skill, reason: `${title}, ${what}` })
  const population = new Population(context, conversation)
  context.progress(`${title}, alone`)
  const written = await population.playAsWritten(isUsed)
  if (!judgeAlone(context, conversation, written)) return
  if (writtenIds(conversation).length > 1)
    return skip(
      `beyond once as written: it has several values of "${conversation.session}", and a conversation has one`,
    )
  await population.learn(written)

  if (population.obstacle) skip(`for several users: ${population.obstacle}`)
  else if (population.positions.length === 0)
    skip("for a leak of one user's text to another: its answers repeat no text that a user is free to choose")
  const keepApart = population.size > 1 && (await new Isolation(context, population).check())
  if (!population.isOurs) skip('across a restart: skillgate did not start the library')
  else if (context.settings.sessions.durable) await checkRestarts(context, population, keepApart)
  if (population.isOurs || population.isIndependent) await checkRepeats(context, population)
  const opaque = population.baselineOf(written).opaqueTurns.map((at) => at + 1)
  if (opaque.length > 0)
    skip(
      `the wording of turn ${opaque.join(', ')}: it varies by itself, so only the outcome, "expect" and leaks were checked`,
    )
}

export async function run(context: Context): Promise<void> {
  if (context.library.info.remote && !context.settings.allowRemote)
    return context.inconclusive(
      'the target is on another machine; --allow-remote lets made-up users talk to it',
    )
  const conversations = context.cases.filter(
    (written): written is ConversationCase => written.session !== undefined,
  )
  for (const [at, conversation] of conversations.entries()) await check(context, conversation, at > 0)
}
