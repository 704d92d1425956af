import type { SkillInputs } from '../../core/inputs.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { creates, nounsOf, parseKey } from '../names.ts'
import { looksDestructive } from '../effects.ts'
import { wordsOf } from '../../evidence/text.ts'

const reading =
  /^(get|list|read|search|find|show|fetch|look|lookup|query|view|describe|count|recall|retrieve|load|export|peek|check|browse|cat|ls|dump|inspect|select|has|exists|details?|info)$/
const changing = new Set(
  `update edit patch modify change replace rename move copy mark complete finish close reopen toggle archive restore
   assign tag untag pin unpin star like rate increment increase decrement decrease deposit withdraw adjust pop dequeue
   take claim consume run execute import undo push vote forget approve reject reply enable disable`.split(
    /\s+/,
  ),
)

/** What a skill does, by its annotation or else by the first verb in its name. */
export function roleOf(skill: Skill): 'reads' | 'writes' | 'unknown' {
  if (!mayWrite(skill)) return 'reads'
  const verb = wordsOf(skill.name).find((word) => reading.test(word) || changing.has(word))
  const isPlainRead = verb !== undefined && reading.test(verb)
  // A list can be a verb or, as in `add_to_list`, a noun.
  if (creates(skill) || looksDestructive({ ...skill, annotations: {} })) return 'writes'
  if (isPlainRead) return 'reads'
  const { readOnlyHint, idempotentHint, destructiveHint } = skill.annotations
  return verb !== undefined || readOnlyHint === false || idempotentHint || destructiveHint
    ? 'writes'
    : 'unknown'
}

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
