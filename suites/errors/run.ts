import type { Exchange } from '../../harness/core/call.ts'
import type { Finding } from '../../harness/core/finding.ts'
import type { Model } from '../../harness/core/model.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { spending } from '../../harness/model/spending.ts'
import { grade } from './grading.ts'
import { measureRecovery } from './judge/recovery.ts'
import { provokeAdapterFaults } from './provoke/adapter-faults.ts'
import { provokeBadInput } from './provoke/bad-input.ts'
import { exceptionsIn, fuzz } from './provoke/exceptions.ts'
import { provokeOutages } from './provoke/outages.ts'
import { argumentsRuns, type Context, type Provoked } from './provoke/provoked.ts'
import { reportGrades } from './reporting.ts'

/** The failures that fuzzing hit, in this suite or an earlier one. */
async function provokeExceptions(
  context: Context,
  skills: Skill[],
  replayed: Finding | undefined,
): Promise<Provoked[]> {
  const exchanges = new Map<string, Exchange[]>(skills.map(({ name }) => [name, []]))
  if (replayed?.skill && replayed.input !== undefined) {
    const args = await context.knowledge.recreate(replayed.reproduction?.before ?? [], replayed.input)
    const call = { skill: replayed.skill, args }
    exchanges.get(call.skill)?.push({ call, outcome: await context.library.call(call) })
  }
  if (!argumentsRuns(context))
    for (const skill of skills)
      exchanges.get(skill.name)!.push(...(await fuzz(context, skill, skills.length)))
  for (const exchange of context.knowledge.failures()) exchanges.get(exchange.call.skill)?.push(exchange)
  return skills.flatMap((skill) => exceptionsIn(context, skill, exchanges.get(skill.name)!))
}

async function provoke(context: Context, replayed: Finding | undefined): Promise<Provoked[]> {
  const callable = new Set(context.library.callable)
  const skills = context.skills.filter((skill) => callable.has(skill))
  const { result: badInput, requests } = await context.instruments.upstreams.record(async () => {
    const messages: Provoked[] = []
    for (const skill of skills) {
      context.progress(skill.name)
      messages.push(...(await provokeBadInput(context, skill)))
    }
    return messages
  })
  const graded = new Set(badInput.map(({ skill, text }) => `${skill} ${text}`))
  const exceptions = await provokeExceptions(context, skills, replayed)
  return [
    ...badInput,
    ...exceptions.filter(({ skill, text }) => !graded.has(`${skill} ${text}`)),
    ...(await provokeAdapterFaults(context, skills)),
    ...(await provokeOutages(context, skills, requests)),
  ]
}

async function gradeAndReport(context: Context, failures: Provoked[], model?: Model): Promise<void> {
  context.progress('grading')
  const grading = await grade(failures, context.settings, model)
  reportGrades(context, grading)
  if (grading.refusal) throw grading.refusal
  if (model && failures.length > 0 && context.settings.errors.repairs > 0)
    await measureRecovery(context, model, grading.distinct)
}

/** To replay a finding, the suite runs again on its skill, and its input is tried as well. */
export async function runErrors(context: Context, replayed?: Finding): Promise<void> {
  const model = await context.model()
  const failures = await provoke(context, replayed)
  if (model) await spending(context, model, () => gradeAndReport(context, failures, model))
  else await gradeAndReport(context, failures)
}
