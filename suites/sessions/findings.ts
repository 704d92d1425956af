import { createHash } from 'node:crypto'
import type { Exchange } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import type { Deviation } from './baseline.ts'
import type { Code, Context } from './codes.ts'
import type { ConversationCase, User } from './user.ts'

export const titleOf = ({ name, steps }: ConversationCase): string =>
  name ? `"${name}"` : `the conversation with ${steps[0]?.skill}`

/** Reports about a conversation as a whole, so that the id does not depend on the turn at which a race was lost. */
export function report(context: Context, { name, steps }: ConversationCase, draft: FindingDraft<Code>): void {
  const calls = JSON.stringify(steps.map(({ skill, args }) => [skill, args])).replaceAll(
    context.launcher.scratch,
    '',
  )
  const place = name ?? createHash('sha1').update(calls).digest('hex').slice(0, 8)
  context.report({ skill: steps[0]?.skill, place, ...draft })
}

const shown = ({ outcome }: Exchange): string =>
  outcome.kind === 'ok' ? outcome.text : `(${outcome.kind}) ${outcome.text}`

/** The turn, and what the user and those in their `company` had said before it. */
export function evidenceAt(user: User, at: number, company = [user]): Partial<FindingDraft<Code>> {
  const last = user.turns.slice(0, at + 1).at(-1)
  const before = company
    .flatMap(({ turns }) => turns)
    .filter(({ answeredAt }) => last && answeredAt < last.answeredAt)
    .sort((one, other) => one.answeredAt - other.answeredAt)
  return { input: last?.call.args, reproduction: { before: before.map(({ call }) => call) } }
}

export function evidenceOf(
  { user, at, alone, got }: Deviation,
  label: string,
  company?: User[],
): Partial<FindingDraft<Code>> {
  return {
    ...evidenceAt(user, at, company),
    diff: [
      { label: 'alone', text: shown(alone) },
      { label, text: got ? shown(got) : '(not sent: the answers before it lack what it refers to)' },
    ],
  }
}
