import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const selectionSuite = defineSuite({
  name: 'selection',
  codes,
  unavailable({ settings }) {
    if (!settings.judge) return 'it needs a model; name one with --judge'
    if (settings.selection.prompts.length > 0) return undefined
    return 'it needs selection.prompts in the config; "skillgate draft-prompts" drafts them'
  },
  run: async (context) => (await import('./run.ts')).runSelection(context),
})
