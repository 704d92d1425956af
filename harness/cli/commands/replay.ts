import type { Command } from '../command.ts'

export const replayCommand: Command = {
  usage: 'replay <id>',
  summary: 'Look for one finding of the last run again; exits 1 while it holds and 0 once it is fixed',
  gate: 'options',
  flags: [{ usage: '--target <path or URL>', description: "Another target than the run's" }],
  examples: ['skillgate replay 3f9c2a71d0', 'skillgate replay 3f9c2a71d0 --out build/gate'],
  async run({ positionals: [id = ''], source }) {
    const { replayFinding } = await import('../../engine/replay.ts')
    const { renderFinding } = await import('../../reporters/terminal/finding.ts')
    const { terminalHooks } = await import('../hooks.ts')
    const { original, again } = await replayFinding(id, source, terminalHooks())
    process.stdout.write(
      again
        ? `${renderFinding(again)}\n\nReproduced.\n`
        : `${original.id} (${original.code}) no longer reproduces.\n`,
    )
    return again ? 1 : 0
  },
}
