import { timeRanOut } from '../../harness/core/reasons.ts'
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
import { Prober } from './prober.ts'
import { type Analysis, analyse } from './flows.ts'
import { type Context, linesOf, type Capture } from './capture.ts'

/** Each skill's fullest call. */
function tableOf(analyses: Analysis[]): Exhibit {
  const rows = analyses.map(({ prober: { skill, captures, base } }) => {
    const size = ({ args, requests }: Capture): number =>
      Math.sign(requests.length) * Object.keys(args).length
    const fullest = captures.reduce((best, capture) => (size(capture) > size(best) ? capture : best), base)
    return [skill.name, preview(fullest.args, 400), linesOf(fullest)]
  })
  return { kind: 'table', title: 'What each skill sends', columns: ['Skill', 'Input', 'Requests'], rows }
}

export async function runRequests(context: Context): Promise<void> {
  const hadCases = await checkCases(context)
  // Exploring must not meet a stand-in, whose answers it would take for real.
  const skills = context.skills.filter((skill) => context.library.callable.includes(skill))
  for (const skill of skills) await context.knowledge.successes(skill)

  const analyses: Analysis[] = []
  // The checks compare skills, so they come last, and need about a third of the time.
  const reservedMs = context.timeLeftMs() / 3
  for (const skill of skills) {
    if (context.timeLeftMs() < reservedMs) {
      context.notChecked({ skill: skill.name, reason: `${timeRanOut} before its turn` })
      continue
    }
    context.progress(skill.name)
    const prober = new Prober(context, skill)
    if (await prober.settle()) analyses.push(await analyse(prober))
  }
  if (analyses.length === 0 && !hadCases)
    return context.inconclusive('no skill was seen to make an HTTP request')

  await checkCredentials(context, analyses)
  for (const analysis of analyses) {
    analysis.others = analyses.filter((other) => other !== analysis)
    await checkDropped(analysis)
    await checkEscaping(analysis)
    await checkMethods(analysis, analyses)
    checkValues(analysis)
    checkPlaces(analysis, analyses)
    checkOpenApi(analysis)
    // Only now, so that a skill that a time limit cuts off does not pass for checked.
    const { skill, requestCalls } = analysis.prober
    context.count(requestCalls, skill.name)
  }
  if (analyses.length > 0) context.show(tableOf(analyses))
  // The library may have kept what a stand-in told it.
  if (analyses.some(({ prober }) => prober.captures.some(({ isMadeUp }) => isMadeUp))) await context.reset()
}
