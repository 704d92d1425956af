import type { Command } from '../command.ts'

export const lockCommand: Command = {
  usage: 'lock [target]',
  summary: 'Record the contract, and the APIs and pages that drift watches',
  examples: ['skillgate lock ./skills.ts', 'skillgate lock --offline -- node server.js'],
  gate: 'target',
  async run({ source }) {
    const [{ loadSettings }, { withSession }, { terminalHooks }, { printable }, { lock }] = await Promise.all(
      [
        import('../../config/index.ts'),
        import('../../engine/with-session.ts'),
        import('../hooks.ts'),
        import('../../evidence/text.ts'),
        import('../../../suites/drift/lock.ts'),
      ],
    )
    const { lines, problems } = await withSession(await loadSettings(source), lock, terminalHooks())
    for (const line of lines) process.stdout.write(`${printable(line)}\n`)
    for (const problem of problems) process.stderr.write(`${printable(problem)}\n`)
    return problems.length > 0 ? 2 : 0
  },
}
