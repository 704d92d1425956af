import type { Exhibit } from '../../harness/core/report.ts'
import { preview } from '../../harness/evidence/text.ts'
import { checkCases } from './checks/cases.ts'
import { checkCredentials } from './checks/credentials.ts'
import { checkDropped } from './checks/dropped.ts'
import { checkEscaping } from './checks/escaping.ts'
import { checkMethods } from './checks/methods.ts'
import { checkOpenApi } from './checks/openapi.ts'
import { checkPlaces } from './checks/places.ts'
import { checkValues } from './checks/values.ts'
import { Subject } from './subject.ts'
import { type Survey, surveyOf } from './survey.ts'
import { type Context, linesOf, type Trial } from './trial.ts'

/** Each skill's fullest call. */
function tableOf(surveys: Survey[]): Exhibit {
  const rows = surveys.map(({ subject: { skill, trials, base } }) => {
    const size = ({ args, requests }: Trial): number => Math.sign(requests.length) * Object.keys(args).length
    const fullest = trials.reduce((best, trial) => (size(trial) > size(best) ? trial : best), base)
    return [skill.name, preview(fullest.args, 400), linesOf(fullest)]
  })
  return { kind: 'table', title: 'What each skill sends', columns: ['Skill', 'Input', 'Requests'], rows }
}

export async function runRequests(context: Context): Promise<void> {
  const hadCases = await checkCases(context)
  // Exploring must not meet a stand-in, whose answers it would take for real.
  const skills = context.skills.filter((skill) => context.library.callable.includes(skill))
  for (const skill of skills) await context.knowledge.successes(skill)

  const surveys: Survey[] = []
  for (const skill of skills) {
    context.progress(skill.name)
    const subject = new Subject(context, skill)
    if (await subject.settle()) surveys.push(await surveyOf(subject))
  }
  if (surveys.length === 0 && !hadCases)
    return context.inconclusive('no skill was seen to make an HTTP request')

  for (const survey of surveys) {
    await checkDropped(survey, surveys)
    await checkEscaping(survey)
    await checkMethods(survey, surveys)
    checkValues(survey)
    checkPlaces(survey, surveys)
    checkOpenApi(survey)
  }
  await checkCredentials(context, surveys)
  if (surveys.length > 0) context.show(tableOf(surveys))
  // The library may have kept what a stand-in told it.
  if (surveys.some(({ subject }) => subject.trials.some(({ isMadeUp }) => isMadeUp))) await context.reset()
}
