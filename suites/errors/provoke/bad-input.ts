import type { Outcome } from '../../../harness/core/call.ts'
import type { InvalidInput, SkillInputs, Violation } from '../../../harness/core/inputs.ts'
import { placeOf, valueAt, type JsonObject, type Path } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { aboutRecord } from '../../../harness/lexicon/failures.ts'
import { soundsLikeValidation } from '../../../harness/lexicon/messages.ts'
import { assess } from '../rubric/index.ts'
import { skeletonOf } from '../skeleton.ts'
import { hasMessage, provoked, type Context, type Provoked } from './provoked.ts'

interface FieldRefusal extends Provoked {
  path: Path
}

/** One input for each field and keyword. Arguments that are no object have no field to name. */
function probesOf(inputs: SkillInputs, base: JsonObject): InvalidInput[] {
  const probes = new Map<string, InvalidInput>()
  for (const input of inputs.invalid(base)) {
    const { path, keyword } = input.violation
    const key = `${placeOf(path)} ${keyword}`
    // Many libraries take null for a missing value, so another wrong type shows more.
    const earlier = probes.get(key)
    const isBetter = !earlier || valueAt(earlier.args, earlier.violation.path) === null
    if (isBetter && path.some((step) => typeof step === 'string')) probes.set(key, input)
  }
  return [...probes.values()]
}

function occasionOf({ path, keyword, expected }: Violation): string {
  const place = placeOf(path)
  if (keyword === 'required') return `${place} is missing`
  const rule = JSON.stringify(expected) ?? ''
  return `${place} breaks ${rule.length > 40 ? `its ${keyword}` : `${keyword} ${rule}`}`
}

function refusalsOf(
  context: Context,
  skill: Skill,
  probes: InvalidInput[],
  outcomes: Outcome[],
): FieldRefusal[] {
  const names = [...new Set(context.inputs(skill).fields.map(({ name }) => name))]
  const answered = probes.flatMap(({ args, violation }, at) => {
    const outcome = outcomes[at]!
    const name = violation.path.findLast((step) => typeof step === 'string')
    return hasMessage(outcome) ? { args, violation, outcome, name } : []
  })
  const byText = groupBy(answered, ({ outcome }) => outcome.text)

  return answered.map(({ args, violation, outcome, name }) => {
    const { path, schema, keyword, expected } = violation
    const others = names.filter((other) => other !== name)
    const sameForOthers = byText.get(outcome.text)!.some((other) => other.name !== name)
    const culprit = { path, schema, broken: { keyword, expected }, others, sameForOthers }
    const facts = {
      args,
      outcome,
      cause: { kind: 'input', culprit },
      occasion: occasionOf(violation),
    } as const
    return { ...provoked(context, skill, facts), path }
  })
}

/** Whether valid arguments got this refusal too, so that it is not about the constraint that we broke. */
function isSameRefusal(refusal: FieldRefusal, args: unknown, control: Outcome): boolean {
  if (!hasMessage(control)) return false
  const skeleton = (text: string, sent: unknown): string => skeletonOf({ ...refusal, args: sent, text })
  const unquoted = (text: string, sent: unknown): string =>
    skeleton(text.replace(String(valueAt(sent, refusal.path)), ''), sent).trim()
  return [skeleton, unquoted].some((shape) => shape(refusal.text, refusal.args) === shape(control.text, args))
}

/** "We have nothing under X" repeats the value, and has not a word of what validation says. */
function looksUpValue({ text, args, path }: FieldRefusal): boolean {
  const sent = String(JSON.stringify(valueAt(args, path)))
  const isQuoted = [sent.replace(/^"|"$/g, ''), '[object Object]'].some(
    (shown) => shown.length > 1 && text.includes(shown),
  )
  return isQuoted && !soundsLikeValidation.test(text)
}

/**
 * A library that lets the bad value through may still refuse the call for a reason of its own, such as an
 * unknown id. Where a message seems to miss the point, valid values at the same place show whether it does.
 */
async function isAboutSomethingElse(
  context: Context,
  skill: Skill,
  base: JsonObject,
  refusal: FieldRefusal,
): Promise<boolean> {
  const { grade, shortcomings } = assess(refusal)
  const isAtFaultAnyway = shortcomings.some((each) => each.grade === 1)
  if (grade >= 4 || isAtFaultAnyway) return false
  if (aboutRecord.test(refusal.text) || looksUpValue(refusal)) return true
  const inputs = context.inputs(skill)
  const values = new Set(Array.from(inputs.random(12), ({ args }) => valueAt(args, refusal.path)))
  const controls = [...values]
    .filter((value) => value !== undefined && value !== valueAt(base, refusal.path))
    .flatMap((value) => inputs.withField(base, refusal.path, value) ?? [])
    .slice(0, 2)
  const outcomes = await context.library.callEach(controls.map((args) => ({ skill: skill.name, args })))
  return outcomes.some((outcome, at) => isSameRefusal(refusal, controls[at], outcome))
}

/** Breaks each constraint alone, on top of arguments that are known to succeed where there are any. */
export async function provokeBadInput(context: Context, skill: Skill): Promise<Provoked[]> {
  const inputs = context.inputs(skill)
  const base = (await context.knowledge.fresh(skill)) ?? inputs.minimal()
  if (!base) {
    context.notChecked({ skill: skill.name, reason: inputs.unusable ?? 'no valid arguments could be made' })
    return []
  }
  const probes = probesOf(inputs, base)
  const calls = [...probes.map(({ args }) => args), base].map((args) => ({ skill: skill.name, args }))
  const answers = await context.library.callEach(calls)
  const control = answers.at(-1)!
  const outcomes = await context.knowledge.learnRefusals(
    skill,
    probes.map((probe, at) => ({ ...probe, outcome: answers[at]! })),
  )

  const relevant: FieldRefusal[] = []
  for (const refusal of refusalsOf(context, skill, probes, outcomes)) {
    if (isSameRefusal(refusal, base, control)) continue
    if (!(await isAboutSomethingElse(context, skill, base, refusal))) relevant.push(refusal)
  }
  if (probes.length > 0 && relevant.length === 0 && control.kind !== 'withheld')
    context.notChecked({
      skill: skill.name,
      reason: 'no bad input was refused for being bad, so no such message was graded',
    })
  return relevant
}
