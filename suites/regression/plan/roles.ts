// Which skills can share a state. A wrong yes costs only precision, as recording masks what depends on the order of
// reads; a wrong no costs a restart in each replay.
import { isDeepStrictEqual } from 'node:util'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Player } from '../player.ts'
import type { Chain } from './chain.ts'
import type { Subject } from './subject.ts'

type Candidate = Pick<Subject, 'skill' | 'bases' | 'found'>

const mostWitnesses = 3
const mostFound = 30

/** `witnesses` are reads, which must answer as before. */
async function leavesNoTrace(
  chain: Chain,
  { skill, bases }: Candidate,
  witnesses: readonly SequenceStep[],
): Promise<boolean> {
  const isDoubted = roleOf(skill) === 'unknown'
  const look = async (): Promise<unknown[]> => {
    const seen: unknown[] = []
    for (const read of isDoubted ? witnesses : []) seen.push((await chain.attempt(read, 'read', 0)).behaviour)
    return seen
  }
  for (const base of bases) {
    const step = await chain.prepare(base, true)
    const before = await look()
    const { behaviour } = await chain.attempt(step, 'write')
    if (behaviour.outcome === 'unanswered' && !behaviour.files) continue
    if (behaviour.files || roleOf(skill) === 'writes' || !isDeepStrictEqual(before, await look()))
      return false
    // A random number that is not held differs too, but only a skill of unknown purpose is doubted for that.
    if (isDoubted && !isDeepStrictEqual(behaviour, (await chain.attempt(step, 'write')).behaviour))
      return false
  }
  return true
}

/** One of its operations may write, though its simplest call does not. */
async function changesFiles(chain: Chain, { found }: Candidate): Promise<boolean> {
  const successes = found.filter(({ outcome }) => succeeded(outcome))
  for (const { sequence } of successes.slice(0, mostFound))
    if ((await chain.attempt(await chain.prepare(sequence, false), 'write')).behaviour.files) return true
  return false
}

/** The skills that only read. They are tried on `chain`, whose state is thrown away. */
export async function readersAmong(
  player: Player,
  chain: Chain,
  candidates: readonly Candidate[],
): Promise<Set<Skill>> {
  const setup = candidates.flatMap(({ found }) => found.flatMap(({ sequence }) => sequence.slice(0, -1)))
  const keepsFiles = candidates.some(({ skill }) => player.writesFiles(skill.name))
  const witnesses: SequenceStep[] = []
  for (const { skill, bases } of candidates)
    if (roleOf(skill) === 'reads' && bases[0] && witnesses.length < mostWitnesses)
      witnesses.push(await chain.prepare(bases[0], true))
  const readers = new Set<Skill>()
  for (const candidate of candidates) {
    const { skill, found } = candidate
    const hasCompany =
      setup.some((step) => step.skill === skill.name) || found.some(({ sequence }) => sequence.length > 1)
    // A store in memory may change where no read shows it.
    const mayHideWrite = roleOf(skill) === 'unknown' && hasCompany && !keepsFiles
    const onlyReads =
      !mayWrite(skill) ||
      (!mayHideWrite &&
        (await leavesNoTrace(chain, candidate, witnesses)) &&
        !(keepsFiles && (await changesFiles(chain, candidate))))
    if (onlyReads) readers.add(skill)
  }
  return readers
}
