import { GateError } from '../../harness/core/errors.ts'
import { plural } from '../../harness/evidence/text.ts'
import type { Context } from './codes.ts'
import { checkContract } from './own/check.ts'
import { readLock } from './own/lock-file.ts'
import { sourcesOf } from './sources/catalogue.ts'

export async function runDrift(context: Context): Promise<void> {
  const { settings, named } = context
  const locked = await readLock(settings)
  if (!locked)
    throw new GateError(`The lock file ${settings.lock} does not exist. Write it with "skillgate lock".`)
  await checkContract(context, locked)

  const watched = sourcesOf(context)
  if (watched.length === 0)
    return context.show({
      kind: 'note',
      text: "Only the library's own contract was compared: no API or page is watched.",
    })
  if (named && !settings.offline) return (await import('./sources/check.ts')).checkSources(context, watched)
  const why = settings.offline
    ? 'the run is offline'
    : 'they are read only when the suite is named: --suite drift'
  context.notChecked({
    reason: `${plural(watched.length, 'watched source')}, since ${why}. Only the library's own contract was compared.`,
  })
}
