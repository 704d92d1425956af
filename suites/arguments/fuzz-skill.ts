import type { ValidInput } from '../../harness/core/inputs.ts'
import { type JsonObject, valueAt } from '../../harness/core/json.ts'
import { timeRanOut } from '../../harness/core/reasons.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { testCaseOf } from '../../harness/oracle/checks/subject.ts'
import type { Subject, TestCase } from '../../harness/oracle/checks/types.ts'
import type { Context } from './codes.ts'
import { checkRelations } from './metamorphic/index.ts'
import { Sender } from './sender.ts'
import { type Fuzzed, ordinary, passBudgetMs, SkillFuzzer } from './skill-fuzzer.ts'

/** A skill that can answer this quickly gets every input, as any does when `runs` is raised past its default. */
const instantMs = 0.5
const defaultRuns = 100

/** Arguments that ran into something while successes were sought. They may hold ids that no other input has. */
async function suspectSetbacks({ knowledge }: Context, subject: Subject): Promise<TestCase[]> {
  const testCases: TestCase[] = []
  for (const { call, outcome } of knowledge.setbacks(subject.skill)) {
    const testCase = testCaseOf(call.args, 'ordinary arguments', subject)
    if (diagnose(testCase, outcome, subject))
      testCases.push({
        ...testCase,
        args: await knowledge.recreate(knowledge.prerequisites(call.args), call.args),
      })
  }
  return testCases
}

/** Arguments that work, with an id that has the form of a real one and names nothing. */
function unknownIds({ knowledge }: Context, { inputs }: Subject, base: JsonObject | undefined): TestCase[] {
  return inputs.fields.flatMap(({ name, path, role }) => {
    const id = valueAt(base, path)
    if (!base || !['string', 'number'].includes(typeof id)) return []
    if (role !== 'id' && knowledge.prerequisites({ [name]: id }).length === 0) return []
    const text = String(id).replace(/\d+(?=\D*$)/, (digits) =>
      digits.replace(/\d/g, (digit) => (digit === '9' ? '8' : '9')),
    )
    return [...new Set([text, `${text}99`])].flatMap((other) => {
      const args =
        other !== String(id) && inputs.withField(base, path, typeof id === 'number' ? Number(other) : other)
      return args ? { args, path, purpose: 'a well-formed id that does not exist' } : []
    })
  })
}

/** Whether ordinary arguments lead to a stand-in, after which no answer is judged. */
async function reachesStandIn(context: Context, { skill }: Subject, args: unknown): Promise<boolean> {
  const { knowledge, instruments, library, settings } = context
  if (settings.upstreams.length === 0 || (await knowledge.successes(skill)).length > 0) return false
  const guesses = instruments.upstreams.guesses()
  await library.call({ skill: skill.name, args })
  return instruments.upstreams.guesses() > guesses
}

/** Each kind of input once, with the fields taking turns. */
function oneOfEachKind(inputs: readonly ValidInput[]): ValidInput[] {
  return [...groupBy(inputs, ({ purpose }) => purpose).values()].map(
    (kind, turn) => kind[turn % kind.length]!,
  )
}

/** The systematic valid and invalid passes, then random inputs. */
export async function fuzzSkill(context: Context, subject: Subject): Promise<Fuzzed> {
  const { inputs } = subject
  const sender = await Sender.prepare(context, subject)
  const { base } = sender
  const investigation = { context, subject, sender }
  const fuzzer = new SkillFuzzer(investigation)
  // Only what fails before the request can show there, which few inputs are enough for.
  const isBrief = await reachesStandIn(context, subject, base)
  const runs = isBrief ? 0 : context.settings.runs
  function* byChance(): Generator<TestCase> {
    yield* inputs.plausible(3).map(ordinary)
    yield* inputs.random(runs, base)
  }

  const cleared = await fuzzer.validPass(isBrief ? oneOfEachKind(inputs.valid(base)) : inputs.valid(base))
  await fuzzer.pass(await suspectSetbacks(context, subject), passBudgetMs, 0.2, true)
  await fuzzer.pass(unknownIds(context, subject, base), passBudgetMs, 0.2, true)
  if (context.timeLeftMs() > 0) await checkRelations(investigation)
  else
    context.notChecked({
      skill: subject.skill.name,
      reason: `${timeRanOut} before its answers were compared`,
    })
  await fuzzer.pass(inputs.invalid(base), passBudgetMs, 0.6)
  if (runs > defaultRuns || context.library.quickestMs(subject.skill) < instantMs) {
    await fuzzer.pass(cleared, passBudgetMs, 0.3)
    await fuzzer.pass(byChance(), passBudgetMs * Math.max(1, runs / defaultRuns), 0.7, true)
  } else await fuzzer.untilSaturated(byChance())
  for (const cut of inputs.cuts())
    context.notChecked({ skill: subject.skill.name, reason: `only random inputs try ${cut}` })
  return fuzzer.result
}
