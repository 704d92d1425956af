import { printable } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

export const snapshotCommand: Command = {
  usage: 'snapshot [target] [-- command...]',
  summary: 'Record what the library does, for the regression suite to compare with; or approve a change',
  examples: [
    "skillgate snapshot ./tools.ts --allow '*'",
    'skillgate snapshot --snapshots test/recorded -- node server.js',
  ],
  gate: 'target',
  async run({ source }) {
    const { executeSnapshot } = await import('../../snapshots/index.ts')
    const { terminalHooks } = await import('../hooks.ts')
    for (const line of await executeSnapshot(source, terminalHooks()))
      process.stdout.write(`${printable(line)}\n`)
    return 0
  },
}
