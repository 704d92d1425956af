// What a skill does, by its annotations or else by its verb. A verb is good for ordering, never for safety.
import { mayWrite, type Annotations, type Effect, type Skill } from '../core/skill.ts'
import { isVerb, openingVerb, verbs, wordsOfName } from '../lexicon/verbs.ts'

/** How a fact is known, the strongest first. */
export type FactSource = 'configured' | 'declared' | 'observed' | 'name' | 'prose'

export interface Fact<Value> {
  value: Value
  source: FactSource
}

type Named = Pick<Skill, 'name' | 'description' | 'effect'>

const known = new WeakMap<Named, string[]>()

/** The words of the skill's name. One that has no verb gets that of its description in front, and the config's beats both. */
export function wordsFor(skill: Named): string[] {
  let words = known.get(skill)
  if (words) return words
  words = wordsOfName(skill.name)
  if (skill.effect) words = [skill.effect.slice(0, -1), ...words.filter((word) => !isVerb(word))]
  const verb = words.some(isVerb) ? undefined : openingVerb(skill.description)
  known.set(skill, (words = verb ? [verb, ...words] : words))
  return words
}

/** Whether the skill has a verb of this kind before any of the `rivals`. In `get_book`, the later verb is a noun. */
function leadsWith(
  words: readonly string[],
  kind: ReadonlySet<string>,
  ...rivals: ReadonlySet<string>[]
): boolean {
  return kind.has(words.find((word) => [kind, ...rivals].some((each) => each.has(word))) ?? '')
}

/** Some SDKs send all of MCP's defaults for a tool whose author said nothing, and then they say nothing. */
function hintsOf({ annotations }: Skill): Annotations {
  const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = annotations
  return readOnlyHint === false && destructiveHint && idempotentHint === false && openWorldHint
    ? {}
    : annotations
}

/** Whether a skill's annotation or name suggests an effect that cannot be undone. */
export function looksDestructive(skill: Skill): boolean {
  if (!mayWrite(skill)) return false
  return hintsOf(skill).destructiveHint ?? leadsWith(wordsOfName(skill.name), verbs.destroys, verbs.reads)
}

export function looksReadOnly(skill: Skill): boolean {
  const words = wordsFor(skill)
  const reads = (word: string, at: number): boolean =>
    verbs.reads.has(word) && !(word === 'check' && /^(?:in|out)$/.test(words[at + 1] ?? ''))
  return hintsOf(skill).readOnlyHint ?? words.slice(0, 2).some(reads)
}

/** Whether a skill makes a new thing. */
export function creates(skill: Named): boolean {
  return leadsWith(wordsFor(skill), verbs.creates, verbs.actions)
}

export type Role = 'reads' | 'writes' | 'unknown'

export function roleOf(skill: Skill): Role {
  if (skill.effect) return skill.effect === 'reads' ? 'reads' : 'writes'
  if (!mayWrite(skill)) return 'reads'
  const words = wordsFor(skill)
  // A list can be a verb or, as in `add_to_list`, a noun.
  if (creates(skill) || leadsWith(words, verbs.destroys, verbs.reads)) return 'writes'
  if ([verbs.reads, verbs.shows].some((kind) => leadsWith(words, kind, verbs.changes))) return 'reads'
  const { readOnlyHint, idempotentHint, destructiveHint } = hintsOf(skill)
  return leadsWith(words, verbs.changes) || readOnlyHint === false || idempotentHint || destructiveHint
    ? 'writes'
    : 'unknown'
}

/** What the skill is said to do, before any call. */
export function claimedEffect(skill: Skill): Fact<Effect | 'writes'> | undefined {
  if (skill.effect) return { value: skill.effect, source: 'configured' }
  const vouched = skill.declaredAnnotations && skill.declaredAnnotations.readOnlyHint !== true
  if (!mayWrite(skill)) return { value: 'reads', source: vouched ? 'configured' : 'declared' }
  const role = roleOf(skill)
  if (role === 'unknown') return undefined
  const words = wordsFor(skill)
  const kinds = ['updates', 'appends', 'deletes', 'creates'] as const
  const kind =
    role === 'writes' ? words.flatMap((word) => kinds.filter((each) => verbs[each].has(word)))[0] : undefined
  return {
    value: kind ?? role,
    source: wordsOfName(skill.name).some(isVerb) ? 'name' : words.some(isVerb) ? 'prose' : 'declared',
  }
}
