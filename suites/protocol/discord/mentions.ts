import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { contentOf } from '../../../harness/platforms/discord/message.ts'
import { listOf } from '../../../harness/schema/reading/keywords.ts'

const otherUser = '1100000000000000009'

/** A mention pings nobody inside code, so the second comes after a fence that would close the app's own. */
export const mentioningText = `<@${otherUser}> \`\`\` <@${otherUser}> @everyone`

/** The mention from `mentioningText` by which this message pings, if it does. */
export function pingIn(message: JsonObject): string | undefined {
  const outsideCode = contentOf(message)
    .join('\n')
    .replace(/```[^]+?```|`[^`]+`/g, '')
  // In answers to interactions, only users are pinged unless the message says otherwise.
  const allowed = isObject(message.allowed_mentions) ? message.allowed_mentions : { parse: ['users'] }
  const kinds = listOf(allowed.parse)
  if (kinds.includes('everyone') && /(?<!\\)@everyone/.test(outsideCode)) return '@everyone'
  const pingsUser = kinds.includes('users') || listOf(allowed.users).includes(otherUser)
  return pingsUser && new RegExp(`(?<!\\\\)<@${otherUser}>`).test(outsideCode) ? `<@${otherUser}>` : undefined
}

export const repeatsMention = (text: string): boolean => text.includes(otherUser)
