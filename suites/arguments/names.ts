import type { Skill } from '../../harness/core/skill.ts'
import { inheritedNames } from '../../harness/schema/passes/awkward.ts'
import { diagnose } from './checks/index.ts'
import { subjectOf } from './subject.ts'
import type { Context } from './trial.ts'

/** Nothing is near this name, so a library that guesses at names cannot take it for one of its own. */
export const unknownName = 'zq_no_such_skill'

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
    const symptom = diagnose({ args: {}, purpose: '' }, outcome, subjectOf(context, skill))
    const ran =
      outcome.kind === 'ok' && symptom?.code !== 'failure-as-success' && symptom?.code !== 'raw-error'
    if ((!ran && !symptom) || (await library.call(call)).kind !== outcome.kind) continue
    context.report({
      code: ran || !symptom ? 'unknown-skill-ran' : symptom.code,
      place: 'an unknown skill',
      message: `Called with the name "${name}", which it does not declare, the library ${ran ? 'reported success' : symptom?.what}.`,
      input: {},
      observed: outcome.text,
      reproduction: { before: [call] },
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
      const symptom = diagnose({ args, purpose: '' }, outcome, subject)
      const ran = outcome.kind === 'ok' && symptom?.code !== 'failure-as-success'
      if (!ran && !symptom) continue
      const message = `It is declared as disabled. Called all the same, it ${ran ? 'succeeded' : symptom?.what}.`
      context.report({
        code: ran || !symptom ? 'disabled-skill-ran' : symptom.code,
        skill: skill.name,
        message,
        input: args,
        observed: outcome.text,
      })
      break
    }
  }
}
