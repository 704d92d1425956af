import { isObject, type JsonObject, type Path, placeOf, valueAt } from '../../harness/core/json.ts'
import type { Model, Move } from '../../harness/core/model.ts'
import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { preview } from '../../harness/evidence/text.ts'
import type { Prompt } from './prompts.ts'

const defaultSystem =
  'You are a helpful assistant. Call a tool when one fits the request, and otherwise answer directly.'

/** Stand for "no call" and "no usable answer" among skill names, which have no brackets. */
export const noSkill = '(none)'
export const unreadable = '(unreadable)'

/** One answer to one prompt. */
export interface Attempt {
  prompt: Prompt
  expected: string
  picked: string
  move: Move
  /** What is wrong with the arguments, when the skill is the right one. */
  flaw?: string
}

export function isRight({ expected, picked, flaw }: Attempt): boolean {
  return expected === picked && flaw === undefined
}

/** People do not mind "paris" for "Paris", and YAML makes a number of the id 1001. Types are the schema's to check. */
function isAlike(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) return Array.isArray(actual) && actual.length === expected.length
  if (isObject(expected)) return isObject(actual)
  if (actual === undefined || typeof actual === 'object' || expected === null) return actual === expected
  return String(actual).trim().toLowerCase() === String(expected).trim().toLowerCase()
}

/** An object may hold more than is expected, and a list may not. */
function* differences(actual: unknown, expected: unknown, path: Path = []): Generator<string> {
  if (!isAlike(actual, expected))
    yield `${placeOf(path) || 'the input'} is ${preview(actual)} where ${preview(expected)} is expected`
  else if (Array.isArray(expected) || isObject(expected))
    for (const [step, part] of Array.isArray(expected) ? expected.entries() : Object.entries(expected))
      yield* differences(valueAt(actual, [step]), part, [...path, step])
}

function flawIn(
  context: SuiteContext,
  skill: Skill,
  args: unknown,
  expected: JsonObject = {},
): string | undefined {
  const inputs = context.inputs(skill)
  const [violation] = inputs.unusable ? [] : inputs.violations(args)
  if (!violation) return [...differences(args, expected)][0]
  const place = placeOf(violation.path)
  if (violation.keyword === 'required') return `${place} is missing`
  return place
    ? `${place} breaks ${violation.keyword} ${preview(violation.expected)}`
    : 'the arguments do not fit the schema'
}

/** Asks each prompt several times. The calls that the model makes are only looked at, never sent. */
export function attemptAll(
  context: SuiteContext,
  model: Model,
  skills: Skill[],
  prompts: Prompt[],
): Promise<Attempt[]> {
  const { repeats, system = defaultSystem, temperature } = context.settings.selection
  let done = 0
  async function attempt(prompt: Prompt, sample: number): Promise<Attempt> {
    const move = await model.act({ system, user: prompt.text, skills, sample, temperature })
    context.progress(`${++done} of ${prompts.length * repeats} answers`)
    const { skill, args } = prompt
    const picked = move.kind === 'call' ? move.skill : move.kind === 'reply' ? noSkill : unreadable
    const flaw =
      move.kind === 'call' && picked === skill?.name ? flawIn(context, skill, move.args, args) : undefined
    return { prompt, expected: skill?.name ?? noSkill, picked, move, flaw }
  }
  return Promise.all(
    prompts.flatMap((prompt) => Array.from({ length: repeats }, (_, sample) => attempt(prompt, sample))),
  )
}
