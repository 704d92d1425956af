import { checkApi } from '../api/check.ts'
import { recordRequests } from '../api/requests.ts'
import type { Context } from '../codes.ts'
import { checkPage } from '../pages/check.ts'
import { readBaseline } from './baseline.ts'
import type { Watched } from './catalogue.ts'
import { readSources } from './read.ts'

/** Compares each source with its record. One that cannot be compared makes the suite inconclusive. */
export async function checkSources(context: Context, watched: Watched[]): Promise<void> {
  const unchecked: string[] = []
  function couldNotCheck(name: string, reason: string): void {
    unchecked.push(name)
    context.notChecked({ reason: `Could not check ${name}: ${reason}` })
  }

  const recorded = []
  for (const entry of watched) {
    const baseline = await readBaseline(context.settings, entry.source)
    if (baseline) recorded.push({ ...entry, baseline })
    else
      couldNotCheck(entry.source.name, 'it was never locked. Run `skillgate lock` where it can be reached.')
  }
  const reads = await readSources(
    recorded.map(({ source }) => source),
    context,
  )
  const isCallable = reads.some((read) => read.kind === 'api' && read.api.servers.length > 0)
  const requests = isCallable ? await recordRequests(context) : []

  for (const [at, { source, origin, baseline }] of recorded.entries()) {
    const read = reads[at]!
    context.progress(source.name)
    if (read.kind === 'failed') couldNotCheck(source.name, read.reason)
    else if (read.kind === 'page' && 'page' in source && 'sections' in baseline)
      checkPage(context, source, baseline, read.page)
    else if (read.kind === 'api' && !('page' in source) && 'items' in baseline)
      await checkApi(context, { source, origin }, baseline, read.api, requests)
  }
  if (unchecked.length > 0) context.inconclusive(`it could not check ${unchecked.join(', ')}`)
}
