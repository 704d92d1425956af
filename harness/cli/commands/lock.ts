import { printable } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

export const lockCommand: Command = {
  usage: 'lock [target] [-- command...]',
  summary: 'Record the contract, and the APIs and pages that drift watches',
  examples: ['skillgate lock ./skills.ts', 'skillgate lock --offline -- node server.js'],
  gate: 'target',
  async run({ source }) {
    const { loadSettings } = await import('../../config/index.ts')
    const { withSession } = await import('../../engine/with-session.ts')
    const { terminalHooks } = await import('../hooks.ts')
    const { lock } = await import('../../../suites/drift/lock.ts')
    const { lines, problems } = await withSession(await loadSettings(source), lock, terminalHooks())
    for (const line of lines) process.stdout.write(`${printable(line)}\n`)
    for (const problem of problems) process.stderr.write(`${printable(problem)}\n`)
    return problems.length > 0 ? 2 : 0
  },
}
