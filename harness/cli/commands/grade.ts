import type { Command } from '../command.ts'
import { sharedFlags } from '../flags.ts'

export const gradeCommand: Command = {
  usage: 'grade <file>',
  summary:
    'Grade a file of error messages: plain lines, or JSON Lines of { message, kind?, field?, schema? }',
  examples: ['skillgate grade messages.txt', 'skillgate grade messages.jsonl --judge gpt-4.1-mini --json'],
  flags: [
    ...sharedFlags('config', 'judge', 'judge-url', 'strict'),
    {
      usage: '--threshold <n>',
      key: 'errors.threshold',
      type: 'number',
      description: 'The lowest grade that passes',
    },
    { usage: '--json', description: 'Print the grades as JSON' },
  ],
  async run({ positionals: [file = ''], flags, source }) {
    const { loadSettings } = await import('../../config/index.ts')
    const { secretsOf } = await import('../../engine/secret-sources.ts')
    const { exitCodes } = await import('../../engine/verdict.ts')
    const { openModel } = await import('../../model/index.ts')
    const { gradeFile } = await import('../../../suites/errors/grade-file.ts')
    const { renderGrades } = await import('../grades.ts')

    const settings = await loadSettings(source)
    const secrets = secretsOf(settings)
    const report = await gradeFile(file, settings, secrets, await openModel(settings, secrets))
    process.stdout.write(flags.json ? `${JSON.stringify(report, null, 2)}\n` : renderGrades(report))
    return exitCodes[report.verdict]
  },
}
