import { GateError } from '../../harness/core/errors.ts'
import { plural } from '../../harness/evidence/text.ts'
import type { Context } from './codes.ts'
import { checkContract } from './own/check.ts'
import { readLock } from './own/lock-file.ts'
import { isLocal, sourcesOf } from './sources/catalogue.ts'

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
  const read = named ? watched.filter((entry) => !settings.offline || isLocal(entry)) : []
  if (read.length > 0) await (await import('./sources/check.ts')).checkSources(context, read)
  if (read.length === watched.length) return
  const why = named ? 'the run is offline' : 'they are read only when the suite is named: --suite drift'
  const rest = read.length > 0 ? '' : " Only the library's own contract was compared."
  context.notChecked({
    reason: `${plural(watched.length - read.length, 'watched source')}, since ${why}.${rest}`,
  })
}
