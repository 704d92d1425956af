import { defineSuite, type Situation } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export function whyNoLoad({ library, settings }: Situation): string | undefined {
  if (library.info.remote && !settings.allowRemote) {
    return 'the target is on another machine, and gets load only with --allow-remote'
  }
  return library.callable.length === 0
    ? 'no skill may get generated calls; name some with --allow'
    : undefined
}

export const loadSuite = defineSuite({
  name: 'load',
  codes,
  onlyWhenNamed: true,
  unavailable: whyNoLoad,
  run: async (context) => (await import('./run.ts')).runLoad(context),
})
