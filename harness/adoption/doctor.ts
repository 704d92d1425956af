import { relative, resolve } from 'node:path'
import { loadSettings } from '../config/index.ts'
import type { SettingsSource } from '../config/read.ts'
import { describeFailure } from '../core/errors.ts'
import type { Settings } from '../core/settings/index.ts'
import type { SuiteContext } from '../core/suite.ts'
import { readAccepted } from '../engine/accepted.ts'
import { knownSuites } from '../engine/plan.ts'
import type { RunHooks } from '../engine/run-state.ts'
import { withSession } from '../engine/with-session.ts'
import { plural } from '../evidence/text.ts'
import { findChromium } from '../system/chromium.ts'
import { findK6 } from '../system/k6.ts'
import { describeTarget } from '../system/target.ts'

/** `missing` keeps the gate from running as configured. `optional` only leaves something unchecked. */
export interface Diagnosis {
  status: 'ok' | 'optional' | 'missing'
  subject: string
  detail: string
}

function checkNode(): Diagnosis {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  const isEnough = major > 20 || (major === 20 && minor >= 19)
  return {
    status: isEnough ? 'ok' : 'missing',
    subject: 'node',
    detail: process.version + (isEnough ? '' : '; install Node 20.19 or later'),
  }
}

function checkPrograms(settings: Settings | undefined): Diagnosis[] {
  const k6 = findK6(settings?.load.k6, settings?.root)
  const chromium = findChromium(settings?.chromium)
  return [
    {
      status: k6 ? 'ok' : 'optional',
      subject: 'k6',
      detail: k6 ?? 'not found; the load suite installs it when it first runs',
    },
    {
      status: chromium ? 'ok' : 'optional',
      subject: 'chromium',
      detail:
        chromium ??
        'not found; the CORS check and the docs watcher need it. Install it (apt-get install chromium), or set "chromium" to its path',
    },
  ]
}

function checkSkills({ library, settings, cases }: SuiteContext): Diagnosis {
  const { skills, callable, abilities, info } = library
  const subject = 'skills'
  if (skills.length === 0 && !abilities.parse && !abilities.parseArguments && !info.packages?.length)
    return { status: 'missing', subject, detail: 'the library declares none' }
  const counts = `${callable.length} of ${plural(skills.length, 'skill')} may get generated calls`
  const isIdle = abilities.call && skills.length > 0 && callable.length === 0 && cases.length === 0
  if (!isIdle) return { status: 'ok', subject, detail: counts }
  // Named suites, such as `contract`, may need no call.
  const status = settings.suites ? 'optional' : 'missing'
  return { status, subject, detail: `${counts}; name the safe ones in "allow"` }
}

function checkContainment({ containment: { description = '', lack } }: SuiteContext): Diagnosis {
  const detail = lack ? `writers get only your cases, since ${lack}` : description
  return { status: lack ? 'optional' : 'ok', subject: 'containment', detail }
}

function checkLibrary(context: SuiteContext): Diagnosis[] {
  const { settings } = context
  const target = context.secrets.mask(describeTarget(settings.target))
  const suites = knownSuites(settings).map((suite): Diagnosis => {
    const lack = suite.unavailable?.(context)
    const status = !lack ? 'ok' : settings.suites?.includes(suite.name) ? 'missing' : 'optional'
    return {
      status,
      subject: suite.name,
      detail: lack ?? (suite.onlyWhenNamed ? `runs with --suite ${suite.name}` : 'can run'),
    }
  })
  return [
    { status: 'ok', subject: 'library', detail: `${target} starts` },
    checkContainment(context),
    checkSkills(context),
    ...suites,
  ]
}

/** What the gate needs, and how to get what is not there. The library is started, and no skill is called. */
export async function diagnoseProject(source: SettingsSource, hooks: RunHooks): Promise<Diagnosis[]> {
  const found = [checkNode()]
  let settings: Settings | undefined
  let subject = 'config'
  try {
    settings = await loadSettings(source)
    const { configFile, root, accepted } = settings
    await readAccepted(resolve(root, accepted))
    found.push({
      status: configFile ? 'ok' : 'optional',
      subject,
      detail: configFile ? relative('.', configFile) : 'none; "skillgate init" writes one',
    })
    subject = 'library'
    found.push(...(await withSession(settings, checkLibrary, hooks)))
  } catch (error) {
    found.push({ status: 'missing', subject, detail: describeFailure(error) })
  }
  return [...found, ...checkPrograms(settings)]
}
