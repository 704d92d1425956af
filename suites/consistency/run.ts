import { checkBridges } from './bridges/check.ts'
import type { Context } from './codes.ts'
import { Tally } from './tally.ts'

export async function run(context: Context): Promise<void> {
  const tally = new Tally(context)
  await checkBridges(context, tally)
  if (context.platforms.configured.length > 0)
    await (await import('./live/compare.ts')).comparePlatforms(context, tally)
  tally.show()
}
