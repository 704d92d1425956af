import type { Outcome } from '../../harness/core/call.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { inheritedNames } from '../../harness/schema/passes/awkward.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { type Code, type Context } from './codes.ts'
import { subjectOf } from '../../harness/oracle/checks/subject.ts'
import type { Subject } from '../../harness/oracle/checks/types.ts'

/** Nothing is near this name, so a library that guesses at names cannot take it for one of its own. */
export const unknownName = 'zq_no_such_skill'

/** What is wrong with the answer to a call that should have been refused. A true success gets the code `ran`. */
function wrongAnswer(
  args: unknown,
  outcome: Outcome,
  subject: Subject,
  ran: Code,
): { code: Code; what: string } | undefined {
  const failure = diagnose({ args, purpose: '' }, outcome, subject)
  const hasFailed =
    outcome.kind !== 'ok' || failure?.code === 'failure-as-success' || failure?.code === 'raw-error'
  return hasFailed ? failure : { code: ran, what: 'reported success' }
}

export async function callUnknownSkills(context: Context): Promise<void> {
  const { library } = context
  for (const name of [unknownName, ...inheritedNames].filter((candidate) => !library.skill(candidate))) {
    const skill: Skill = {
      name,
      description: '',
      inputSchema: { type: 'object' },
      annotations: {},
      examples: [],
      disabled: false,
      declaration: {},
    }
    const call = { skill: name, args: {} }
    const outcome = await library.call(call)
    if (outcome.kind === 'withheld') return
    context.count(1)
    const wrong = wrongAnswer({}, outcome, subjectOf(context, skill), 'unknown-skill-ran')
    if (!wrong || (await library.call(call)).kind !== outcome.kind) continue
    context.report({
      code: wrong.code,
      place: 'an unknown skill',
      message: `Called with the name "${name}", which it does not declare, the library ${wrong.what}.`,
      input: {},
      observed: outcome.text,
    })
    // Every further name would cost a deadline or a restart.
    if (outcome.kind === 'timed-out' || outcome.kind === 'crashed') return
  }
}

/** A disabled skill is tried only if it would be allowed, since the point is that it might run. */
export async function callDisabledSkills(context: Context): Promise<void> {
  for (const skill of context.skills.filter(
    (known) => known.disabled && context.library.access(known).level === 'generated',
  )) {
    const subject = subjectOf(context, skill)
    for (const args of subject.inputs.plausible(3)) {
      const outcome = await context.library.call({ skill: skill.name, args })
      context.count(1, skill.name)
      const wrong = wrongAnswer(args, outcome, subject, 'disabled-skill-ran')
      if (!wrong) continue
      context.report({
        code: wrong.code,
        skill: skill.name,
        message: `It is declared as disabled. Called all the same, it ${wrong.what}.`,
        input: args,
        observed: outcome.text,
      })
      break
    }
  }
}
