import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { relative, resolve } from 'node:path'
import { z } from 'zod'
import { sumOf } from '../../../harness/evidence/groups.ts'
import { checked } from '../../../harness/system/checked.ts'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { plural, shellWord } from '../../../harness/evidence/text.ts'
import { writeText } from '../../../harness/system/files.ts'
import { ensureK6 } from '../../../harness/system/k6.ts'
import { whyNoLoad } from '../index.ts'
import { limitsOf, type Limits } from '../limits.ts'
import { buildMix, type Mix } from '../mix/index.ts'
import { openFront } from '../traffic/front.ts'
import { archiveK6, scenariosOf } from '../traffic/k6.ts'
import { archiveName, resourceName, testRunManifest } from './manifest.ts'

const optionsSchema = z.object({
  image: z.string().optional(),
  runners: z.int().positive().default(2),
  port: z.int().min(1).max(65_535).default(6580),
})
type ExportOptions = z.output<typeof optionsSchema>

export function readExportOptions(flags: JsonObject): ExportOptions {
  return checked(optionsSchema, flags, 'The command line')
}

async function requireMix(context: SuiteContext): Promise<Mix> {
  const why = whyNoLoad(context)
  if (why) throw new GateError(`There is no load test: ${why}.`)
  const mix = await buildMix(context)
  if (mix.tasks.length === 0)
    throw new GateError('There is no load test: no call is known to succeed over and over.')
  return mix
}

function thresholdsOf({ settings: { load } }: SuiteContext, { tasks }: Mix): Record<string, string[]> {
  const gates = (filter: string, { successRate, p95 }: Limits): [string, string[]][] => [
    [`skill_succeeded${filter}`, [`rate>=${successRate}`]],
    [`skill_duration${filter}`, [`p(95)<=${p95}`]],
  ]
  const skills = [...new Set(tasks.flatMap((task) => task.skills))]
  const limits = skills.map((skill) => limitsOf(load, skill))
  const loosest = {
    successRate: Math.min(...limits.map((limit) => limit.successRate)),
    p95: Math.max(...limits.map((limit) => limit.p95)),
  }
  // k6 reads these characters as the syntax of a filter, and has no way to escape them.
  const filterable = skills.filter((skill) => !/[,{}'"]/.test(skill))
  return Object.fromEntries([
    ...gates('', loosest),
    ...filterable.flatMap((skill) => gates(`{skill:${skill}}`, limitsOf(load, skill))),
  ])
}

/** The front runs the command line that made the export, so that it rehearses the same mix. */
function frontCommand(context: SuiteContext, words: string[]): string[] {
  const secret = context.secrets.find(words.join(' '))
  if (secret) {
    throw new GateError(
      `The command line holds ${secret}, which would end up in the manifest. Have the config read it from the environment.`,
    )
  }
  return ['npx', '--no', '--', 'skillgate', 'export-load', '--serve', ...words]
}

/** Writes an archive that judges success and latency itself, and its TestRun. Returns what to tell the user. */
export async function exportLoad(
  context: SuiteContext,
  { image, runners, port }: ExportOptions,
  words: string[],
): Promise<string> {
  const { launcher, settings } = context
  if (!image)
    throw new GateError(
      'Name the image that holds this project with --image. It runs the front beside each k6 runner.',
    )
  const manifest = testRunManifest({ image, runners, frontCommand: frontCommand(context, words) })
  const k6 = await ensureK6(launcher, settings.load.k6, context.notice)
  const mix = await requireMix(context)
  const scenarios = scenariosOf(context, mix.tasks)
  const users = sumOf(scenarios, (scenario) => scenario.users)
  if (runners > users)
    throw new GateError(`${runners} runners cannot share ${plural(users, 'user')}. Raise load.users.`)
  const plan = { front: `http://127.0.0.1:${port}`, scenarios, thresholds: thresholdsOf(context, mix) }
  const archive = await archiveK6({ launcher, k6, plan })

  const [archiveFile = '', manifestFile = ''] = [archiveName, 'testrun.yaml'].map((name) =>
    relative('.', resolve(settings.root, settings.out, 'load', name)),
  )
  await writeText(manifestFile, manifest)
  await writeFile(archiveFile, archive)
  return [
    ...mix.gaps.map(({ skill, reason }) => `${skill}: ${context.secrets.mask(reason)}`),
    `Wrote a test of ${plural(users, 'user')} on ${plural(runners, 'runner')}. To start it:`,
    `  kubectl create configmap ${resourceName} --from-file ${shellWord(archiveFile)}`,
    `  kubectl apply --filename ${shellWord(manifestFile)}\n`,
  ].join('\n')
}

/** Serves the front for an exported archive. Only an interruption ends it. */
export async function serveFront(context: SuiteContext, port: number): Promise<never> {
  const front = await openFront(context, (await requireMix(context)).tasks, { port }).catch(
    (error: unknown) => {
      throw new GateError(messageOf(error))
    },
  )
  context.notice(`The front is ready at ${front.url}.`)
  if (!context.signal.aborted) await once(context.signal, 'abort')
  await front.close()
  throw context.signal.reason
}
