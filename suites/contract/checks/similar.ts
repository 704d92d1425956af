import type { Skill } from '../../../harness/core/skill.ts'
import { preview } from '../../../harness/evidence/text.ts'
import type { Draft } from '../codes.ts'
import { listed } from '../wording.ts'
import { termsOf } from './descriptions.ts'

/** The share of their terms that two descriptions have in common. */
const threshold = 0.8
const maxGroupsPerTerm = 32

interface Group {
  terms: Set<string>
  skills: Skill[]
}

/**
 * Two sets that overlap this much must share one of the rarest terms of each. So each description is
 * compared only with the groups filed under its rarest terms, and not with every other.
 */
export function* similarDescriptions(skills: readonly Skill[]): Generator<Draft> {
  const described = skills.map((skill) => ({ skill, terms: new Set(termsOf(skill.description)) }))
  const frequency = new Map<string, number>()
  for (const { terms } of described)
    for (const term of terms) frequency.set(term, (frequency.get(term) ?? 0) + 1)

  const groups: Group[] = []
  const byTerm = new Map<string, Group[]>()
  for (const { skill, terms } of described) {
    const rarest = [...terms]
      .sort((one, other) => frequency.get(one)! - frequency.get(other)! || (one < other ? -1 : 1))
      .slice(0, terms.size - Math.ceil(terms.size * threshold) + 1)
    const candidates = new Set(rarest.flatMap((term) => byTerm.get(term) ?? []))
    const match = [...candidates].find((group) => overlap(group.terms, terms) >= threshold)
    if (match) {
      match.skills.push(skill)
      continue
    }
    const group = { terms, skills: [skill] }
    groups.push(group)
    for (const term of rarest)
      byTerm.set(term, [group, ...(byTerm.get(term) ?? [])].slice(0, maxGroupsPerTerm))
  }

  for (const group of groups) {
    const names = [...new Set(group.skills.map(({ name }) => name))].sort()
    if (names.length < 2) continue
    const example = preview(group.skills[0]!.description)
    yield {
      code: 'similar-descriptions',
      skill: names[0]!,
      message: `${listed(names)} are described almost alike: ${example}`,
    }
  }
}

function overlap(one: Set<string>, other: Set<string>): number {
  let shared = 0
  for (const term of one) if (other.has(term)) shared++
  return shared / (one.size + other.size - shared)
}
