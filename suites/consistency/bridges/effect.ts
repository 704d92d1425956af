import { placeOf, withValueAt } from '../../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { compare, Variation } from '../../../harness/oracle/comparer/index.ts'
import type { Context } from '../codes.ts'
import type { Crossing } from './flaws.ts'

/** With these, an answer that is a coin toss passes for a difference once in about 30,000 tries. */
const rounds = 8

/** Whether what a bridge did at `place` changes the skill's answer. Only a read that may be called is asked. */
export async function answersOtherwise(
  { library, settings }: Context,
  skill: Skill,
  { args, outcome }: Crossing,
  place: string | undefined,
): Promise<boolean> {
  if (mayWrite(skill) || library.access(skill).level !== 'generated' || outcome.kind !== 'ok') return false
  const bridged = compare(args, outcome.value)
    .filter(({ path }) => placeOf(path) === place)
    .reduce((changed, { path, right }) => withValueAt(changed, path, right), args)
  const turns = Array.from({ length: rounds }, () => [args, bridged]).flat()
  const outcomes = await library.callEach(turns.map((sent) => ({ skill: skill.name, args: sent })))
  if (outcomes[0]?.kind !== 'ok' || outcomes.some(({ kind }) => kind === 'withheld')) return false

  const answers = outcomes.map((answer) => (answer.kind === 'ok' ? answer.value : answer.kind))
  const variation = new Variation(settings.consistency.ignore)
  for (const [at, answer] of answers.slice(2).entries()) variation.learn(answers[at], answer, args)
  return variation.between(answers[0], answers[1], args).length > 0
}
