import { createHash } from 'node:crypto'
import { isObject, placeOf, valueAt, withValueAt } from '../../harness/core/json.ts'
import type { Context } from './codes.ts'
import { sessionPath, writtenIds, type ConversationCase, type UserId } from './user.ts'

const firstTurnOf = ({ steps, session }: ConversationCase, id: UserId): ConversationCase['steps'][number] =>
  steps.find(({ args }) => valueAt(args, sessionPath(session)) === id)!

/** Ways to make up an id like this one. Those that no real user is likely to have come first. */
function shapesOf(id: UserId): ((digits: string) => UserId)[] {
  if (typeof id === 'number')
    return [9, 6, 4, 2].map((length) => (digits) => Number(`1${digits.slice(0, length - 1)}`))
  const sameShape = (digits: string): string => {
    let at = 0
    return id.replace(/\d/g, () => digits[at++ % digits.length]!)
  }
  const uuid = /^[\da-f]{8}-[\da-f]{4}-/i
  return [
    (digits) => (uuid.test(id) ? digits.slice(0, 8) + id.slice(8) : `${id}${digits.slice(0, 8)}`),
    sameShape,
    (digits) => id.slice(0, -3) + digits.slice(0, 3).replace(/./g, (digit) => 'abcdefghij'[Number(digit)]!),
  ]
}

/** Makes ids that the schema takes and that no one has used. It gives `undefined` when it can find none. */
export function idMaker(context: Context, conversation: ConversationCase): () => UserId | undefined {
  const [written] = writtenIds(conversation)
  if (written === undefined) return () => undefined
  const { skill: name, args } = firstTurnOf(conversation, written)
  const skill = context.library.skill(name)
  const inputs = skill && context.inputs(skill)
  const path = sessionPath(conversation.session)
  const fits = (id: UserId): boolean =>
    !inputs
      ?.violations(withValueAt(args, path, id))
      .some((violation) => placeOf(violation.path) === placeOf(path))
  const used = new Set<UserId>([written])
  let draws = 0
  return () => {
    for (const shape of shapesOf(written)) {
      for (let tries = 0; tries < 20; tries++) {
        const digest = createHash('sha1').update(`${context.seed} ${draws++}`).digest()
        const id = shape(Array.from(digest, (byte) => byte % 10).join(''))
        if (!used.has(id) && fits(id)) return (used.add(id), id)
      }
    }
    return undefined
  }
}

/** Other users that the library should know: the config's, else those of other cases and of the field's enum. */
export function knownIds(context: Context, conversation: ConversationCase): UserId[] {
  const [written] = writtenIds(conversation)
  if (written === undefined) return []
  const { session } = conversation
  const skill = context.library.skill(firstTurnOf(conversation, written).skill)
  const schema = skill && context.inputs(skill).fields.find(({ path }) => placeOf(path) === session)?.schema
  const found: unknown[] = [
    ...context.cases.flatMap((other) => writtenIds({ ...other, session })),
    ...(isObject(schema) ? [schema.enum ?? [], schema.examples ?? []].flat(2) : []),
  ]
  const { users } = context.settings.sessions
  // YAML reads an unquoted 1001 as a number, whatever the field takes.
  const configured = users.map((id) => (typeof written === 'string' ? String(id) : Number(id)))
  return [...new Set(users.length > 0 ? configured : found)].filter(
    (id): id is UserId => typeof id === typeof written && id !== written,
  )
}

/** Whether a real person may have this id, and the config does not name it. */
export function mayBeSomeoneElse(context: Context, conversation: ConversationCase, id?: UserId): boolean {
  const { cases, settings } = context
  const { session } = conversation
  const named = [...settings.sessions.users, ...cases.flatMap((other) => writtenIds({ ...other, session }))]
  if (id === undefined || named.map(String).includes(String(id))) return false
  const made = String(id)
  // An outside service has users enough for any number to be somebody's telephone or account.
  if (settings.allowHosts.length > 0 && /^\+?\d+$/.test(made)) return true
  const drawn = made.replace(String(writtenIds(conversation)[0]), '').replace(/\D/g, '')
  return drawn.length < 8 || knownIds(context, conversation).includes(id)
}
