import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { isWrite } from '../../../harness/http/requests.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { namesIdempotencyKey, namesSideChannel } from '../../../harness/lexicon/fields.ts'
import type { Shortcoming } from '../rubric/remark.ts'

/** A POST may be a search, or a note for statistics, which nobody minds losing or sending twice. */
export function mattersToUser(skill: Skill, { url }: OutboundRequest): boolean {
  const isIncidental = namesSideChannel.test(new URL(url).pathname)
  return !isIncidental && !looksReadOnly(skill)
}

/** What lets a service tell a retry from a new request. It has to be the same each time. */
function keysOf({ headers, body }: OutboundRequest): string[] {
  const inBody = [...body.matchAll(/([\w-]{1,40})"?[:=]\s*"?([^"&,}]+)/g)].map(([, name = '', value]) => [
    name,
    value,
  ])
  return [...Object.entries(headers), ...inBody]
    .filter(([name = '']) => namesIdempotencyKey.test(name) || name === 'id')
    .map((pair) => pair.join('='))
}

function isRetryOf(first: OutboundRequest, later: OutboundRequest): boolean {
  const isSame = later.method === first.method && later.url === first.url
  return isSame && !keysOf(first).some((key) => keysOf(later).includes(key))
}

/** Whether a write that failed, and so may have been applied, was sent again with nothing to mark it as a retry. */
export function doubleWrite(
  skill: Skill,
  requests: readonly OutboundRequest[],
  healthy: readonly OutboundRequest[],
): Omit<Shortcoming, 'grade'> | undefined {
  // HTTP defines PUT and DELETE as safe to repeat.
  const first = requests.find((request) => request.faulted && request.method === 'POST' && isWrite(request))
  if (!first || !mayWrite(skill) || skill.annotations.idempotentHint) return undefined
  const retries = requests.slice(requests.indexOf(first) + 1).filter((later) => isRetryOf(first, later))
  const sent = (list: readonly OutboundRequest[]): number =>
    list.filter(({ method, url }) => method === 'POST' && url === first.url).length
  // A skill that posts once for each item repeats itself with another body.
  const isRepeat = sent(healthy) > 1 ? sent(requests) > sent(healthy) : retries.length > 0
  if (!isRepeat || retries.length === 0) return undefined
  const detail = `POST ${new URL(first.url).pathname} is sent again, with no idempotency key that stays the same`
  return { code: 'write-sent-twice', sure: mattersToUser(skill, first), detail }
}
