import type { Skill } from '../../../harness/core/skill.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { termsOf } from '../../../harness/lexicon/language.ts'
import type { Draft } from '../codes.ts'
import { listed } from '../wording.ts'

/** The share of their terms that two descriptions have in common. */
const threshold = 0.8
const maxGroupsPerTerm = 32
/** A later sentence that this many descriptions share is boilerplate, such as a list of error codes. */
const boilerplateFrom = 4

interface Group {
  terms: Set<string>
  skills: Skill[]
}

/**
 * Two sets that overlap this much must share one of the rarest terms of each. So each description is
 * compared only with the groups filed under its rarest terms, and not with every other.
 */
export function* similarDescriptions(skills: readonly Skill[]): Generator<Draft> {
  const described = withoutBoilerplate(skills).map(({ skill, text }) => ({
    skill,
    terms: new Set(termsOf(text)),
  }))
  const frequency = tally(described.flatMap(({ terms }) => [...terms]))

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

function withoutBoilerplate(skills: readonly Skill[]): { skill: Skill; text: string }[] {
  const sentencesOf = ({ description }: Skill): string[] => description.trim().split(/(?<=[.!?]) |(?<=。)|\n/)
  const uses = tally(skills.flatMap((skill) => [...new Set(sentencesOf(skill))]))
  return skills.map((skill) => {
    const own = sentencesOf(skill).filter((sentence, at) => at === 0 || uses.get(sentence)! < boilerplateFrom)
    return { skill, text: own.join(' ') }
  })
}

function tally(texts: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1)
  return counts
}

function overlap(one: Set<string>, other: Set<string>): number {
  let shared = 0
  for (const term of one) if (other.has(term)) shared++
  return shared / (one.size + other.size - shared)
}
