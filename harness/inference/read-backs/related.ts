import type { SkillInputs } from '../../core/inputs.ts'
import { type Skill } from '../../core/skill.ts'
import { nounsOf, parseKey } from '../names.ts'

/** A word that this many skills share says nothing about which of them belong together. */
const commonWord = 64

/**
 * Ranks `members` by the rare words that their names and fields share with a skill's. The work for one skill
 * does not grow with the library. Members that share nothing follow, nearest in the library's order first.
 */
export function relatedAmong(
  members: readonly Skill[],
  all: readonly Skill[],
  inputs: (skill: Skill) => SkillInputs,
): (skill: Skill, count: number) => Skill[] {
  const wordsFor = (skill: Skill): Set<string> =>
    new Set([
      ...nounsOf(skill),
      ...inputs(skill)
        .fields.slice(0, 12)
        .map(({ name }) => `.${parseKey(name).head}`),
      ...(skill.package ? [`/${skill.package}`] : []),
    ])
  const byWord = new Map<string, Skill[]>()
  for (const member of members)
    for (const word of wordsFor(member))
      byWord.set(word, byWord.get(word)?.concat(member).slice(0, commonWord) ?? [member])
  const isMember = new Set(members)
  const position = new Map<Skill, number>()
  let passed = 0
  for (const skill of all) position.set(skill, isMember.has(skill) ? passed++ : passed)

  return (skill, count) => {
    const scores = new Map<Skill, number>()
    for (const word of wordsFor(skill)) {
      const sharing = byWord.get(word) ?? []
      const weight = (word.startsWith('.') ? 0.3 : 1) / sharing.length
      if (sharing.length < commonWord)
        for (const member of sharing) scores.set(member, (scores.get(member) ?? 0) + weight)
    }
    const start = Math.max(0, Math.min((position.get(skill) ?? 0) - (count >> 1), members.length - count - 1))
    const ranked = [...scores].toSorted((a, b) => b[1] - a[1]).map(([member]) => member)
    return [...new Set([...ranked, ...members.slice(start, start + count + 1)])]
      .filter((member) => member !== skill)
      .slice(0, count)
  }
}
