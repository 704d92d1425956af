import { printable } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

export const lockCommand: Command = {
  usage: 'lock [target] [-- command...]',
  summary: 'Record the contract, and the APIs and pages that drift watches',
  examples: ['skillgate lock ./skills.ts', 'skillgate lock --offline -- node server.js'],
  gate: 'target',
  async run({ source }) {
    const { withLibrary } = await import('../with-library.ts')
    const { lock } = await import('../../../suites/drift/lock.ts')
    const { lines, problems } = await withLibrary(source, lock)
    for (const line of lines) process.stdout.write(`${printable(line)}\n`)
    for (const problem of problems) process.stderr.write(`${printable(problem)}\n`)
    return problems.length > 0 ? 2 : 0
  },
}
