import { relative } from 'node:path'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { plural } from '../../harness/evidence/text.ts'
import { contractOf, lockFileOf, readLock, writeLock } from './own/lock-file.ts'
import { baselineFileOf, readBaseline, writeBaseline } from './sources/baseline.ts'
import { isLocal, sourcesOf } from './sources/catalogue.ts'
import { readSources } from './sources/read.ts'

export interface Locked {
  lines: string[]
  /** Sources that the config names and that could not be read. */
  problems: string[]
}

/** Records the contract and each source. A source that is not read keeps the record that it has. */
export async function lock(context: SuiteContext): Promise<Locked> {
  const { settings, secrets } = context
  const all = sourcesOf(context)
  const watched = all.filter((entry) => !settings.offline || isLocal(entry))
  // A file that is damaged or from a newer skillgate stops the command before anything is written.
  await readLock(settings)
  const baselines = await Promise.all(watched.map(({ source }) => readBaseline(settings, source)))

  const contract = await contractOf(context)
  await writeLock(settings, contract)
  const lines = [
    `Locked ${plural(contract.skills.length, 'skill')} in ${relative('.', lockFileOf(settings))}.`,
  ]
  const problems: string[] = []
  if (watched.length < all.length)
    lines.push(
      `Offline: ${plural(all.length - watched.length, 'source')} not read. Earlier records are kept.`,
    )

  const reads = await readSources(
    watched.map(({ source }) => source),
    context,
  )
  for (const [at, { source, origin }] of watched.entries()) {
    const read = reads[at]!
    if (read.kind === 'failed') {
      const kept = baselines[at] ? 'Its earlier record is kept.' : 'It has no record yet.'
      const list = origin === 'platform' ? lines : problems
      list.push(secrets.mask(`Could not read ${source.name}. ${kept} ${read.reason}`))
    } else {
      await writeBaseline(settings, source, read)
      lines.push(`Locked ${source.name} in ${relative('.', baselineFileOf(settings, source))}.`)
    }
  }
  return { lines, problems }
}
