import type { Browser } from 'playwright-core'
import which from 'which'
import { GateError, messageOf } from '../core/errors.ts'

const programs = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']

/** The browser that the `chromium` setting or SKILLGATE_CHROMIUM names, or else the first one on PATH. */
export function findChromium(setting = process.env.SKILLGATE_CHROMIUM): string | undefined {
  const names = setting ? [setting] : programs
  return names.flatMap((name) => which.sync(name, { nothrow: true }) ?? [])[0]
}

export async function launchChromium(
  setting = process.env.SKILLGATE_CHROMIUM,
  args: string[] = [],
): Promise<Browser> {
  const executablePath = findChromium(setting)
  if (!executablePath) {
    const where = setting ? `at ${setting}` : 'on PATH'
    throw new GateError(
      `Chromium was not found ${where}. Install it, or set "chromium" in the config to its path.`,
    )
  }
  const { chromium } = await import('playwright-core')
  try {
    // skillgate handles signals itself, so that an interrupted run still writes its report.
    return await chromium.launch({ executablePath, args, handleSIGINT: false, handleSIGTERM: false })
  } catch (error) {
    throw new GateError(`Chromium at ${executablePath} does not start: ${messageOf(error)}`)
  }
}
