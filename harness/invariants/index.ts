import type { Exchange } from '../core/call.ts'
import { messageOf } from '../core/errors.ts'
import type { Invariant } from '../core/invariant.ts'
import type { Sequence } from '../core/sequence.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { succeeded } from '../oracle/classifier.ts'
import { compileSchema } from '../schema/validator.ts'
import * as sequences from '../sequence/index.ts'
import { within } from '../system/wait.ts'
import { globMatcher } from '../evidence/globs.ts'

const keptWrites = 200
const checkTimeoutMs = 10_000

interface Violation extends Exchange {
  invariant: Invariant
  complaint: string
  /** The latest writes before it, which may have set up its state. */
  history: Exchange[]
}

const validators = new WeakMap<Skill, ReturnType<typeof compileSchema>>()

function isValid(skill: Skill, args: unknown): boolean {
  if (!validators.has(skill)) validators.set(skill, compileSchema(skill.inputSchema ?? {}))
  const validator = validators.get(skill)!
  return !validator.ok || validator.violations(args).length === 0
}

/** What is wrong with the exchange, if the invariant is about it and does not hold. */
async function complaintOf(
  invariant: Invariant,
  skill: Skill,
  { call, outcome }: Exchange,
): Promise<string | undefined> {
  const isAbout =
    invariant.on === 'any'
      ? outcome.kind === 'threw' || 'value' in outcome
      : succeeded(outcome) && isValid(skill, call.args)
  if (!isAbout) return undefined
  try {
    // A check that sorts a list in place must not change what the suites see.
    const { args, result } = structuredClone({
      args: call.args,
      result: 'value' in outcome ? outcome.value : undefined,
    })
    const checking = invariant.check({
      skill: skill.name,
      args,
      result,
      text: outcome.text,
      outcome: outcome.kind,
    })
    const ended =
      checking instanceof Promise
        ? await within(
            checkTimeoutMs,
            checking.then((value) => [value]),
          )
        : [checking]
    if (!ended) return `It had not ended after ${checkTimeoutMs / 1000} s.`
    return ended[0] === false ? '' : typeof ended[0] === 'string' && ended[0] !== '' ? ended[0] : undefined
  } catch (error) {
    return `It threw: ${messageOf(error)}`
  }
}

/** Checks the user's invariants on every call of a run, and reports each that a skill breaks once. */
export class InvariantWatch {
  readonly #invariants: { invariant: Invariant; covers(name: string): boolean; broken: Set<string> }[]
  readonly #checking = new Set<Promise<unknown>>()
  #violations: Violation[] = []
  #history: Exchange[] = []

  constructor(invariants: readonly Invariant[]) {
    this.#invariants = invariants.map((invariant) => ({
      invariant,
      covers: globMatcher([invariant.skill ?? '*'].flat()),
      broken: new Set(),
    }))
  }

  observe(exchange: Exchange, skill: Skill | undefined): void {
    if (!skill || this.#invariants.length === 0) return
    const history = this.#history
    for (const { invariant, covers, broken } of this.#invariants) {
      if (broken.has(skill.name) || !covers(skill.name)) continue
      const checking = complaintOf(invariant, skill, exchange).then((complaint) => {
        this.#checking.delete(checking)
        if (complaint === undefined || broken.has(skill.name)) return
        broken.add(skill.name)
        this.#violations.push({ ...exchange, invariant, complaint, history })
      })
      this.#checking.add(checking)
    }
    if (mayWrite(skill) && exchange.outcome.kind === 'ok')
      this.#history = [...history.slice(1 - keptWrites), exchange]
  }

  /** The invariants whose globs fit none of these skills, and so can never fail. */
  idle(skills: readonly Skill[]): Invariant[] {
    return this.#invariants.flatMap(({ invariant, covers }) =>
      skills.some(({ name }) => covers(name)) ? [] : invariant,
    )
  }

  /** At the end of a suite. Shrinking resets the library. */
  async report(context: SuiteContext): Promise<void> {
    await Promise.all(this.#checking)
    for (const violation of this.#violations) {
      await reportViolation(context, violation)
      await Promise.all(this.#checking)
    }
    this.#violations = []
    this.#history = []
  }
}

async function reportViolation(context: SuiteContext, violation: Violation): Promise<void> {
  const { invariant, call, history } = violation
  const skill = context.library.skill(call.skill)
  const complaintIn = async (results: readonly Exchange[]): Promise<string | undefined> =>
    skill && complaintOf(invariant, skill, results.at(-1)!)
  const fails: sequences.Fails = async (results) => (await complaintIn(results)) !== undefined
  const run = sequences.freshRunner(context)
  const simpler = (name: string, args: unknown): Iterable<unknown> => {
    const declared = context.library.skill(name)
    return declared ? context.inputs(declared).simpler(args) : []
  }
  // What needs no earlier call is shrunk on the state as it is, which spares a restart for each try.
  const inPlace: sequences.Runner = (sequence) => sequences.runSequence(context.library, sequence)
  const whole = sequences.sequenceOf([...history, violation])
  const attempts: Sequence[] = [
    [call],
    sequences.pickSteps(whole, sequences.stepsNeededBy(whole, history.length)),
    whole,
  ]

  let smallest: sequences.Counterexample | undefined
  for (const sequence of new Map(attempts.map((attempt) => [attempt.length, attempt])).values()) {
    const found = await sequences.confirmSequence(run, sequence, fails, 1)
    if (!found) continue
    if (sequence.length === 1) {
      const quick = await sequences.shrinkSequence(inPlace, found, fails, { simpler, maxRuns: 200 })
      smallest = await sequences.confirmSequence(run, quick.sequence, fails, 1)
    }
    smallest ??= await sequences.shrinkSequence(run, found, fails, { simpler })
    break
  }
  const complaint = (smallest && (await complaintIn(smallest.results))) ?? violation.complaint
  const doubt = smallest ? '' : ' It held when the calls were made again on a fresh state.'
  context.report({
    code: 'invariant-broken',
    place: invariant.name,
    message: `The invariant "${invariant.name}" does not hold. ${complaint}`.trim() + doubt,
    observed: (smallest?.results.at(-1) ?? violation).outcome.text,
    ...(smallest
      ? sequences.evidenceOf(smallest.sequence, smallest.results)
      : { skill: call.skill, input: call.args }),
  })
}
