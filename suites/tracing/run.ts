import { transportsOf, type Transport } from '../../harness/cases/transports.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { plural } from '../../harness/evidence/text.ts'
import { runningPlatforms } from '../../harness/platforms/running.ts'
import type { Context } from './codes.ts'
import { Collector, skillSpansOf, type ObservedCall } from './collector.ts'
import { completenessOf, type Completeness } from './completeness.ts'
import { attributeDefects, statusDefects } from './contents.ts'
import { exerciseLibrary, exercisePlatforms } from './exercise.ts'
import { hasFailed } from './outcomes.ts'
import { propagationDefects } from './propagation.ts'
import { defectReporter, evidenceOf, reportSecrets } from './reporting.ts'
import { isRequested } from './requested.ts'

const elsewhere = 'skillgate did not start it, so its spans go elsewhere'

/** The apps that got skillgate's variables. */
async function tracedApps(context: Context): Promise<Transport[]> {
  const running = await runningPlatforms(context.platforms)
  const hasServices = Object.keys(context.settings.services).length > 0
  return (await transportsOf(context).platforms()).filter(({ name, costly, remote }) => {
    const isStarted = running.some((app) => app.name === name && app.driver.pids.length > 0)
    if (costly || isStarted || (hasServices && !remote)) return true
    context.notChecked({ reason: `the ${name} app: ${elsewhere}` })
    return false
  })
}

function awaitSpans(context: Context, collector: Collector): Promise<void> {
  context.progress('waiting for spans')
  const { exportTimeout } = context.settings.tracing
  const isSettled = ([{ invalid, answeredAt }, state]: [ObservedCall, Completeness]): boolean =>
    invalid || typeof state === 'string' || Date.now() > answeredAt + exportTimeout
  return collector.settle(() => [...completenessOf(collector)].every(isSettled), exportTimeout)
}

/** One finding stands for all the calls through a transport that exports nothing. */
function reportSilence(context: Context, calls: ObservedCall[]): void {
  const first = calls.find(({ invalid }) => !invalid) ?? calls[0]!
  const { platform } = first.transport
  const seconds = context.settings.tracing.exportTimeout / 1000
  context.report({
    code: 'no-spans',
    place: platform,
    message: `${platform ? `The ${platform} app` : 'The library'} answered ${plural(calls.length, 'call')}, and exported no span of them within ${seconds} s.`,
    observed: `The first was to ${first.call.skill}.`,
  })
}

function judge(context: Context, collector: Collector): void {
  const report = defectReporter(context)
  const completeness = completenessOf(collector)
  const rows: (string | number)[][] = []
  for (const [name, calls] of groupBy(completeness.keys(), ({ transport }) => transport.name)) {
    const spans = calls.flatMap((traced) => traced.spans).length
    rows.push([name, calls.length, calls.filter(hasFailed).length, spans])
    for (const traced of calls) {
      const state = completeness.get(traced)!
      if (state === 'cut-off') {
        const reason = 'some calls, whose process crashed or hung before it could export their spans'
        context.notChecked({ skill: traced.call.skill, reason })
        continue
      }
      context.count(1, traced.call.skill)
      if (spans === 0) continue
      if (state !== 'complete') report(traced, state)
      if (skillSpansOf(traced).length === 0) continue
      for (const defect of [
        ...statusDefects(traced),
        ...attributeDefects(context, traced),
        ...propagationDefects(collector, traced),
      ])
        report(traced, defect)
    }
    if (spans === 0 && calls.some((traced) => completeness.get(traced) !== 'cut-off'))
      reportSilence(context, calls)
  }
  context.show({ kind: 'table', title: 'Spans', columns: ['Through', 'Calls', 'Failed', 'Spans'], rows })
}

/** A library may trace its HTTP clients and nothing else. Unless the user says otherwise, that is its choice. */
function reportUntracedSkills(context: Context, { calls }: Collector): void {
  const example = calls.find(({ spans }) => spans.length > 0)
  context.count(calls.length)
  context.report({
    code: 'missing-span',
    severity: 'warning',
    message: 'The library exports spans, but none names a skill. With --suite tracing this is an error.',
    observed: example && evidenceOf(context, example).observed,
  })
}

async function check(context: Context, collector: Collector): Promise<void> {
  const { library, settings } = context
  await exerciseLibrary(context, collector)
  if (collector.calls.length === 0) return
  await awaitSpans(context, collector)
  if (collector.spans.size === 0 && library.pids().length + Object.keys(settings.services).length === 0)
    return context.inconclusive(`the library sent no span: ${elsewhere}`)
  const tracesSkills = (): boolean => collector.calls.some((traced) => skillSpansOf(traced).length > 0)
  if (context.platforms.configured.length > 0) {
    await exercisePlatforms(context, collector, await tracedApps(context))
    await awaitSpans(context, collector)
  }
  if (tracesSkills() || isRequested(settings)) judge(context, collector)
  else reportUntracedSkills(context, collector)
  reportSecrets(context, collector)
}

export async function run(context: Context): Promise<void> {
  const collector = new Collector(context)
  await check(context, collector).finally(() => collector.close())
}
