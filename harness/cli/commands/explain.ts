import { didYouMean } from '../../evidence/did-you-mean.ts'
import { GateError } from '../../core/errors.ts'
import type { Command } from '../command.ts'

export const explainCommand: Command = {
  usage: 'explain [code]',
  summary: 'Say what a finding code means and how to fix it, or list every code',
  examples: ['skillgate explain raw-error'],
  async run({ positionals: [code] }) {
    const { allCodes } = await import('../../engine/codes.ts')
    if (code === undefined) {
      process.stdout.write(
        allCodes
          .map((entry) => `${entry.suite.padEnd(13)}${entry.code.padEnd(32)} ${entry.title}\n`)
          .join(''),
      )
      return 0
    }
    const entry = allCodes.find((known) => known.code === code.toLowerCase())
    if (!entry)
      throw new GateError(
        `There is no code "${code}".${didYouMean(
          code,
          allCodes.map((known) => known.code),
        )} "skillgate explain" lists them.`,
      )
    process.stdout.write(
      `${entry.code}: ${entry.title}\nSuite: ${entry.suite}. Severity: ${entry.severity}.\n\n${entry.meaning}\n\nFix: ${entry.fix}\n`,
    )
    return 0
  },
}
