import { relative } from 'node:path'
import type { Transport } from '../../harness/cases/transports.ts'
import { mapStrings } from '../../harness/core/json.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { preview } from '../../harness/evidence/text.ts'
import { playProbes, type Probe, type Reply, type Which } from './probes.ts'
import { hashSources } from './sources.ts'
import type { Deployment } from './deployment.ts'

export type Answer = { kind: 'answer'; label: string; value: unknown; reply: Reply }

/** One thing by which two versions may be told apart. */
export type Fact = Answer | { kind: 'contract' | 'source'; label: string; value: unknown }

export interface Snapshot {
  /** Why the library or an app does not start. There are then only the sources. */
  down: string | undefined
  facts: Map<string, Fact>
}

/** A clock that shows only minutes looks constant for the length of a drill, until it ticks. */
const timeOfDay = /(?<!\d)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?/g

function answerOf(reply: Reply): Answer {
  const { call, outcome } = reply
  const sent = JSON.stringify(call.args) ?? ''
  const content =
    'value' in outcome ? (outcome.value ?? outcome.text) : outcome.kind === 'threw' ? outcome.text : ''
  const value = mapStrings(content, (text) =>
    text.replace(timeOfDay, (time) => (sent.includes(time) ? time : '#')),
  )
  return { kind: 'answer', reply, label: `${call.skill} ${preview(call.args, 60)}`, value }
}

export const repliesIn = ({ facts }: Snapshot): Reply[] =>
  [...facts.values()].flatMap((fact) => (fact.kind === 'answer' ? fact.reply : []))

export function replyAt({ facts }: Snapshot, key: string): Reply | undefined {
  const fact = facts.get(key)
  return fact?.kind === 'answer' ? fact.reply : undefined
}

export const merged = (earlier: Snapshot, later: Snapshot): Snapshot => ({
  down: later.down,
  facts: new Map([...earlier.facts, ...later.facts]),
})

async function answersTo(
  probes: Probe[],
  transports: Iterable<Transport>,
  which: Which,
): Promise<[string, Fact][]> {
  const replies = await playProbes(probes, transports, which)
  return replies
    .filter(({ outcome }) => outcome.kind !== 'withheld')
    .map((reply) => [reply.key, answerOf(reply)])
}

const versionKey = 'the version'

/** A glance has no declarations, nor has a library that is down. */
export const holdsContract = ({ facts }: Snapshot): boolean => facts.has(versionKey)

export const holdsCode = ({ facts }: Snapshot): boolean =>
  [...facts.values()].some(({ kind }) => kind === 'source')

function contractOf({ library }: SuiteContext): [string, Fact][] {
  const declared = library.skills.map(({ name, declaration }): [string, unknown] => [
    `the declaration of ${name}`,
    declaration,
  ])
  return [...declared, [versionKey, library.info.version] as const].map(([label, value]) => [
    label,
    { kind: 'contract', label, value },
  ])
}

export async function takeSnapshot(
  context: SuiteContext,
  deployment: Deployment,
  probes: Probe[],
  which: Which,
): Promise<Snapshot> {
  const facts = new Map<string, Fact>(deployment.down ? [] : contractOf(context))
  for (const [file, hash] of await hashSources(context)) {
    facts.set(file, {
      kind: 'source',
      label: `the file ${relative(context.launcher.root, file)}`,
      value: hash.slice(0, 12),
    })
  }
  const answers = deployment.down ? [] : await answersTo(probes, deployment.transports.values(), which)
  return { down: deployment.down, facts: new Map([...facts, ...answers]) }
}

/** The answers alone, and only by direct calls, which are the cheapest. */
export async function glance(deployment: Deployment, probes: Probe[], which: Which): Promise<Snapshot> {
  const own = [...deployment.transports.values()].filter(({ platform }) => !platform)
  return { down: undefined, facts: new Map(await answersTo(probes, own, which)) }
}
