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

/** When kinds are combined, the first of these that any of them has is the verdict. */
const prevailing: Verdict[] = ['survive', 'refuse', 'recover']

function chooser(variant: number): Choose {
  let rest = variant
  const below = (count: number): number => {
    const index = count > 0 ? rest % count : 0
    rest = Math.floor(rest / Math.max(count, 1))
    return index
  }
  const choose = <Item>(items: readonly Item[]): Item | undefined => items[below(items.length)]
  choose.below = below
  return choose as Choose
}

/** A draft, with the recipe that has led to it. */
export interface Stage {
  recipe: Recipe
  draft: Draft
}

export function begin({ subject, value }: Original, dialect: Dialect): Stage | undefined {
  const draft = draftOf({ subject, value }, dialect)
  return draft && { draft, recipe: { subject, value, steps: [] } }
}

/** The next stage, unless the kind has no place in this value or dialect. */
export function advance(stage: Stage | undefined, step: Step): Stage | undefined {
  const change = stage && step.kind.apply(stage.draft, chooser(step.variant))
  if (!stage || !change) return undefined
  const { subject, value, steps } = stage.recipe
  return {
    draft: Object.assign({ ...stage.draft }, change),
    recipe: { subject, value, steps: [...steps, step] },
  }
}

export function finish({ draft, recipe }: Stage): Generated {
  const verdict =
    prevailing.find((strongest) => recipe.steps.some(({ kind }) => kind.verdict === strongest)) ?? 'keep'
  const { subject, harmless, isForeign, meant = answerWith(draft, draft.value) } = draft
  return { text: wholeText(draft), subject, verdict, meant, harmless, isForeign, recipe }
}

export function generate(recipe: Recipe, dialect: Dialect): Generated | undefined {
  const stage = recipe.steps.reduce(advance, begin(recipe, dialect))
  return stage && finish(stage)
}

/** The kind applied to the stage in each of its first `count` ways. */
export function variantsOf(stage: Stage | undefined, kind: Kind, count: number): Generated[] {
  const stages = Array.from({ length: count }, (_, variant) => advance(stage, { kind, variant }))
  return withoutRepeats(stages.map((next) => next && finish(next)))
}

export function withoutRepeats(samples: (Generated | undefined)[]): Generated[] {
  const distinct = new Map<string, Generated>()
  for (const sample of samples) {
    const key = `${sample?.subject.name} ${sample?.text}`
    if (sample && !distinct.has(key)) distinct.set(key, sample)
  }
  return [...distinct.values()]
}
