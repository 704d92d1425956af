import { checkBridges } from './bridges/check.ts'
import type { Context } from './codes.ts'
import { reportUnmet } from './expectations.ts'
import { Tally } from './tally.ts'

/** With no live platform, cases have only the direct call to be held to. */
async function checkCases(context: Context): Promise<void> {
  if (context.settings.suites?.includes('arguments') !== false) return
  for (const steps of await context.knowledge.playedCases()) reportUnmet(context, steps.at(-1))
}

export async function run(context: Context): Promise<void> {
  const tally = new Tally(context)
  await checkBridges(context, tally)
  if (context.platforms.configured.length > 0)
    await (await import('./live/compare.ts')).comparePlatforms(context, tally)
  else await checkCases(context)
  tally.show()
}
