import { succeeded } from '../../harness/oracle/classifier.ts'
import { Answers } from './answers.ts'
import type { Deviation } from './baseline.ts'
import type { Context } from './codes.ts'
import { evidenceAt, evidenceOf, report, titleOf } from './findings.ts'
import type { Population } from './population.ts'
import type { User } from './user.ts'

async function speakUntil(user: User, turns: number): Promise<void> {
  while (user.turns.length < turns && (await user.speak()));
}

/** Restarts the library between any two turns. Users who keep apart can each wait at one gap, and share a restart. */
export async function checkRestarts(
  context: Context,
  population: Population,
  keepApart: boolean,
): Promise<void> {
  const { conversation } = population
  const play = async (gaps: number[], users: User[]): Promise<{ gap: number; found: Deviation }[]> => {
    context.progress(`${titleOf(conversation)}, across a restart`)
    for (const [at, user] of users.entries()) await speakUntil(user, gaps[at]!)
    await context.restart()
    for (const user of users) context.count((await user.finish()).turns.length, conversation.steps[0]?.skill)
    return users.flatMap((user, at) => {
      const found = population.deviationOf(user, { from: gaps[at] })
      return found ? [{ gap: gaps[at]!, found }] : []
    })
  }
  const gaps = conversation.steps.map((_, at) => at).slice(1)
  const groups = keepApart && population.isIndependent ? [gaps] : gaps.map((gap) => [gap])
  for (const group of groups.filter(({ length }) => length > 0)) {
    const suspects = await play(group, await population.users(group.length))
    if (suspects.length > 0) await population.control()
    for (const { gap } of suspects) {
      await population.reset()
      const [again] = await play([gap], population.newcomers(1))
      if (!again) continue
      return report(context, conversation, {
        code: 'conversation-lost',
        message: `When the library restarts after turn ${gap} of ${titleOf(conversation)}, turn ${again.found.at + 1} gets another answer than it does without.`,
        ...evidenceOf(again.found, 'after a restart'),
      })
    }
  }
}

/** Sends each turn twice, in a play of its own. */
export async function checkRepeats(context: Context, population: Population): Promise<void> {
  const { conversation } = population
  const code = 'turn-not-idempotent'
  for (const at of conversation.steps.keys()) {
    context.progress(`${titleOf(conversation)}, with turn ${at + 1} sent twice`)
    const user = (await population.users(1))[0]!
    await speakUntil(user, at + 1)
    const [first, second] = [user.turns[at], await user.repeat()]
    if (!first || !second) continue
    context.count((await user.finish()).turns.length + 1, first.call.skill)
    const opening = `When turn ${at + 1} of ${titleOf(conversation)} is sent twice`
    const deviation = (): Deviation | undefined => population.deviationOf(user, { from: at + 1 })
    if (deviation()) await population.control()
    const found = deviation()
    if (found) {
      const message = `${opening}, turn ${found.at + 1} gets another answer.`
      return report(context, conversation, { code, message, ...evidenceOf(found, 'after the repeat') })
    }
    // No later turn shows what the last one did twice. The same words with a new id do.
    const isLast = at === conversation.steps.length - 1
    const [one, other] = [first.outcome, second.outcome]
    const alone = new Answers(one, JSON.stringify(first.call.args))
    const isDoneAgain = succeeded(one) && succeeded(other) && alone.resembles(other) && !alone.fits(other)
    if (isLast && isDoneAgain)
      report(context, conversation, {
        code,
        message: `${opening}, both are answered as done, with other ids or figures.`,
        ...evidenceAt(user, at),
        diff: [
          { label: 'first', text: one.text },
          { label: 'second', text: other.text },
        ],
      })
  }
}
