import type { EarlierCall } from '../../core/finding.ts'
import type { JsonObject } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { creates } from '../effects.ts'
import { valuesInArguments } from '../extraction.ts'
import type { KnownValue, Link } from './attempt.ts'
import type { Producer } from './producer.ts'

export interface PassedStep {
  skill: Skill
  args: JsonObject
  result: unknown
}

/** Turns the steps of one of the user's cases into set-ups, and its values into values. */
export function learnFromCase(producer: Producer, steps: readonly PassedStep[], generation: number): void {
  const before: EarlierCall[] = []
  const made: KnownValue[] = []
  for (const { skill, args, result } of steps) {
    const call: EarlierCall = { skill: skill.name, args }
    const values = producer.pool.learn(skill, call, result, before, 'user')
    producer.pool.add(values)
    for (const { value } of call.yields ?? []) producer.provenance.remember(value, [...before, call])
    // What the case has made, it may also delete, so such arguments work again only with a new one.
    const links = linksIn(skill, args, made)
    if (!producer.setUps.has(skill.name))
      producer.setUps.set(skill.name, {
        args,
        links,
        varying: [],
        generation: links.length > 0 ? -1 : generation,
      })
    if (!mayWrite(skill)) continue
    before.push(call)
    made.push(...values.filter(({ ours, from }) => ours && (from === 'result' || creates(skill))))
  }
}

/** The arguments that refer to what earlier steps made. */
function linksIn(skill: Skill, args: JsonObject, made: readonly KnownValue[]): Link[] {
  return valuesInArguments(args).flatMap(({ key, value, path }) => {
    const known = made.findLast(
      (each) => each.value === value && (each.from === 'result' || each.key === key),
    )
    return known && (known.from === 'result' || !creates(skill)) ? { path, known } : []
  })
}
