import type { ParsedCall } from '../../harness/core/adapter.ts'
import type { Choose, Kind, Verdict } from './kinds/kind.ts'
import type { Original, Subject } from './subjects.ts'
import type { Dialect } from './text/dialects.ts'
import { answerWith, draftOf, wholeText, type Draft } from './text/draft.ts'

/** `variant` decides every choice that the kind makes. */
export interface Step {
  kind: Kind
  variant: number
}

/** All that a text is made from, so that a smaller one can be made the same way. */
export interface Recipe extends Original {
  steps: Step[]
}

/** A text, and what a parser may answer. */
export interface Sample extends Pick<Draft, 'harmless' | 'isForeign'> {
  text: string
  subject: Subject
  verdict: Verdict
  meant: ParsedCall[]
}

export interface Generated extends Sample {
  recipe: Recipe
}

const strictness: Verdict[] = ['keep', 'recover', 'refuse', 'survive']

function chooser(variant: number): Choose {
  let rest = variant
  return (<Item>(items: readonly Item[]) => {
    const item = items[rest % items.length]
    rest = Math.floor(rest / Math.max(items.length, 1))
    return item
  }) as Choose
}

/** The sample, unless one of the kinds has no place in this value or dialect. */
export function generate(recipe: Recipe, dialect: Dialect): Generated | undefined {
  const wellFormed = draftOf(recipe, dialect)
  if (!wellFormed) return undefined
  let draft = wellFormed
  let verdict: Verdict = 'keep'
  for (const { kind, variant } of recipe.steps) {
    const change = kind.apply(draft, chooser(variant))
    if (!change) return undefined
    draft = { ...draft, ...change }
    if (strictness.indexOf(kind.verdict) > strictness.indexOf(verdict)) verdict = kind.verdict
  }
  const { subject, harmless, isForeign, meant = answerWith(draft, draft.value) } = draft
  return { text: wholeText(draft), subject, verdict, meant, harmless, isForeign, recipe }
}

export function withoutRepeats(samples: (Generated | undefined)[]): Generated[] {
  const distinct = new Map<string, Generated>()
  for (const sample of samples) {
    const key = `${sample?.subject.name} ${sample?.text}`
    if (sample && !distinct.has(key)) distinct.set(key, sample)
  }
  return [...distinct.values()]
}
