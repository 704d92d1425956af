import { builtInSuites } from '../../suites/index.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { GateError } from '../core/errors.ts'
import { inAnotherShard, notNamed, timeRanOut } from '../core/reasons.ts'
import type { SuiteReport } from '../core/report.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Situation, Suite } from '../core/suite.ts'
import { compileSchema } from '../schema/validator.ts'
import { isInShard } from './shards.ts'

/** Every suite that this config knows, in the order in which they run. */
export function knownSuites({
  customSuites,
  suites: named = [],
}: Pick<Settings, 'customSuites' | 'suites'>): Suite[] {
  const suites = [...builtInSuites, ...customSuites]
  const names = suites.map(({ name }) => name.toLowerCase())
  const twice = names.find((name, at) => names.indexOf(name) !== at)
  if (twice) throw new GateError(`Two suites are named "${twice}".`)
  const unknown = named.find((name) => !names.includes(name))
  if (unknown !== undefined)
    throw new GateError(
      `There is no suite "${unknown}".${didYouMean(unknown, names)} The suites are ${names.join(', ')}.`,
    )
  return suites
}

export function isNamed({ name }: Suite, { suites, all }: Settings): boolean {
  return suites ? suites.includes(name.toLowerCase()) : all
}

/** Does, while the library starts, what the first suites would wait for. */
export async function preload(suites: readonly Suite[], settings: Settings): Promise<void> {
  const wanted = suites.filter((suite) => !settings.suites || isNamed(suite, settings))
  await Promise.all(wanted.map((suite) => suite.preload?.()))
  // The first schema also compiles the meta-schema.
  compileSchema({})
}

function notRun({ name }: Suite, status: 'skipped' | 'errored', reason: string): SuiteReport {
  return { name, status, reason, cases: 0, durationMs: 0, skills: {}, gaps: [], exhibits: [] }
}

/** Without `arguments` no case is judged, and nothing shows that the skills work. */
export function outOfTime(suite: Suite, settings: Settings): SuiteReport {
  const isNeeded = isNamed(suite, settings) || suite.name === 'arguments'
  return {
    ...notRun(suite, isNeeded ? 'errored' : 'skipped', timeRanOut),
    gaps: [{ reason: `${timeRanOut} before it began` }],
  }
}

/** The report of a suite that will not run, or `undefined` if it will. Without a situation, the run has ended early. */
export function excuse(
  suite: Suite,
  settings: Settings,
  situation: Situation | undefined,
): SuiteReport | undefined {
  const named = isNamed(suite, settings)
  if (settings.suites && !named) return notRun(suite, 'skipped', notNamed)
  if (suite.onlyWhenNamed && !named)
    return notRun(suite, 'skipped', `it runs only when named: --suite ${suite.name}`)
  if (!situation) return notRun(suite, 'skipped', 'the run ended before it')
  const lack = suite.unavailable?.(situation)
  if (lack) return notRun(suite, settings.suites ? 'errored' : 'skipped', lack)
  return suite.bySkill || isInShard(suite.name, settings.shard)
    ? undefined
    : notRun(suite, 'skipped', inAnotherShard)
}
