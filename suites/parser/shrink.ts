import { isObject, type JsonObject } from '../../harness/core/json.ts'
import type { Result } from './examiner.ts'
import { generate, withoutRepeats, type Generated, type Recipe } from './samples.ts'
import type { Dialect } from './text/dialects.ts'

const mostRounds = 40
const mostCandidates = 60
const variantsToTry = 3
/** Shorter strings are left as they are, since a finding is easier to read with real words in it. */
const shortEnough = 8

/** The value with one member or item left out, or one string halved. Shallow changes come first. */
function smallerValues(value: unknown): unknown[] {
  if (typeof value === 'string') {
    const characters = Array.from(value)
    const half = characters.length >> 1
    return characters.length > shortEnough
      ? [characters.slice(0, half).join(''), characters.slice(half).join('')]
      : []
  }
  if (Array.isArray(value)) {
    const inside = value.flatMap((item, index) => smallerValues(item).map((less) => value.with(index, less)))
    return [...value.map((_, index) => value.toSpliced(index, 1)), ...inside]
  }
  if (!isObject(value)) return []
  const members = Object.entries(value)
  const inside = members.flatMap(([key, item]) =>
    smallerValues(item).map((less) => ({ ...value, [key]: less })),
  )
  return [...members.map((_, index) => Object.fromEntries(members.toSpliced(index, 1))), ...inside]
}

function smallerRecipes(recipe: Recipe): Recipe[] {
  const { steps, subject } = recipe
  const fewerSteps =
    steps.length > 1 ? steps.map((_, index) => ({ ...recipe, steps: steps.toSpliced(index, 1) })) : []
  const values = smallerValues(recipe.value).filter((value) => subject.inputs.isValid(value)) as JsonObject[]
  // In a smaller value the same variant may choose another spot, so the first few are tried too.
  const stepLists = [
    steps,
    ...Array.from({ length: variantsToTry }, (_, variant) =>
      steps.map((step) => (step.kind.part === 'content' ? step : { ...step, variant })),
    ),
  ]
  const lessData = values
    .slice(0, mostCandidates)
    .flatMap((value) => stepLists.map((list) => ({ subject, value, steps: list })))
  return [...fewerSteps, ...lessData]
}

/** The smallest text that fails in the same way. `firstFailing` tries candidates and gives the first that does. */
export async function shrink(
  failure: Result<Generated>,
  dialect: Dialect,
  firstFailing: (candidates: Generated[]) => Promise<Result<Generated> | undefined>,
): Promise<Result<Generated>> {
  let smallest = failure
  for (let round = 0; round < mostRounds; round++) {
    const candidates = withoutRepeats(
      smallerRecipes(smallest.sample.recipe).map((recipe) => generate(recipe, dialect)),
    )
    const smaller = await firstFailing(candidates)
    if (!smaller) break
    smallest = smaller
  }
  return smallest
}
