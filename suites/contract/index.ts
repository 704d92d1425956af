import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const contractSuite = defineSuite({
  name: 'contract',
  codes,
  unavailable: ({ library }) =>
    library.skills.length === 0 && !library.info.packages?.length
      ? 'the library declares no skills'
      : undefined,
  preload: () => import('./run.ts'),
  async run(context) {
    const { runContract } = await import('./run.ts')
    await runContract(context)
  },
})
