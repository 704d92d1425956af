import type { Call } from '../core/call.ts'
import { isObject, valueAt, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { distinct } from '../evidence/groups.ts'
import { succeeded } from '../oracle/classifier.ts'
import { vary } from '../schema/vary.ts'
import type { Transport } from '../sequence/index.ts'
import { AloneRead } from './alone.ts'

const wantedReads = 4
const mostTries = 12
/** A slow skill is not kept for more than the two reads that an overlap needs. */
const patienceMs = 1000

/** Arguments of a read that are likely to be about different things that exist, the likeliest first. */
export async function argumentsToOverlap(context: SuiteContext, skill: Skill): Promise<JsonObject[]> {
  const inputs = context.inputs(skill)
  const known = await context.knowledge.successes(skill)
  const [base] = known
  if (!base) return []
  const others = context.knowledge.setbacks(skill).filter(({ outcome }) => succeeded(outcome))
  const choices = inputs.fields.flatMap(({ path, schema }) =>
    [schema.enum ?? [], schema.examples ?? []]
      .flat()
      .slice(0, wantedReads)
      .map((value) => inputs.withField(base, path, value)),
  )
  const free = inputs.fields.filter(
    ({ role, path }) => role !== 'id' && role !== 'path' && valueAt(base, path) !== undefined,
  )
  const varied = [137, 11, 1].map((serial) => vary(inputs, base, free, serial))
  return [
    ...known,
    ...others.map(({ call }) => call.args),
    ...skill.examples,
    ...choices,
    ...inputs.plausible(2),
    ...varied,
  ].filter(isObject)
}

/** Makes the calls one at a time, until a few have succeeded with different answers. */
export async function readAlone(transport: Transport, calls: readonly Call[]): Promise<AloneRead[]> {
  const different = distinct(calls, ({ args }) => args)
  const started = performance.now()
  const reads: AloneRead[] = []
  for (const call of different.length > 1 ? different.slice(0, mostTries) : []) {
    const outcome = await transport.call(call)
    if (outcome.kind === 'timed-out' || outcome.kind === 'crashed') break
    if (succeeded(outcome) && !reads.some(({ first }) => first.text === outcome.text))
      reads.push(new AloneRead(call, outcome))
    if (reads.length >= (performance.now() - started > patienceMs ? 2 : wantedReads)) break
  }
  return reads
}

/** Repeats the reads in several orders, which shows what depends on the time and on the call before. */
export async function repeatAlone(transport: Transport, reads: readonly AloneRead[]): Promise<void> {
  const twice = reads.flatMap((read) => [read, read])
  for (const read of [...reads.toReversed(), ...twice]) read.learn(await transport.call(read.call))
}
