import type { Call } from '../../harness/core/call.ts'
import { forEachLeaf } from '../../harness/core/json.ts'
import type { Loss } from './data.ts'
import type { Reply } from './probes.ts'
import { repliesIn, replyAt, type Snapshot } from './snapshot.ts'

/** Text that a probe wrote and another reads back. It checks a store that takes no markers, or only the user's cases. */
export interface Echo {
  write: { call: Call }
  text: string
  /** The key of the read. */
  key: string
}

/** Shorter text could be anywhere in an answer. */
const leastLength = 4

function holds(reply: Reply | undefined, text: string): boolean {
  return (
    reply?.outcome.kind === 'ok' &&
    reply.outcome.text.includes(text) &&
    !JSON.stringify(reply.call.args).includes(text)
  )
}

/** The echoes that are there both just after a restart and after more writes. */
export function echoesIn(restarted: Snapshot, later: Snapshot): Echo[] {
  const replies = repliesIn(restarted)
  const written = new Map<string, Call>()
  for (const { probe, call } of replies) {
    forEachLeaf(probe.reads ? {} : call.args, (leaf) => {
      if (typeof leaf === 'string' && leaf.length >= leastLength && !written.has(leaf))
        written.set(leaf, call)
    })
  }
  return replies
    .filter(({ probe }) => probe.reads)
    .flatMap((read) =>
      [...written]
        .filter(([text]) => holds(read, text) && holds(replyAt(later, read.key), text))
        .map(([text, call]) => ({ write: { call }, text, key: read.key })),
    )
}

export function silenced(echoes: Echo[], now: Snapshot): Loss[] {
  return echoes.flatMap(({ write, text, key }) => {
    const reply = replyAt(now, key)
    return reply && !holds(reply, text) ? [{ write, read: reply.call, answer: reply.outcome }] : []
  })
}
