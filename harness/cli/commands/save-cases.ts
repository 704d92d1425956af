import { relative, resolve } from 'node:path'
import { GateError } from '../../core/errors.ts'
import { plural } from '../../evidence/text.ts'
import type { Command } from '../command.ts'
import { sharedFlags } from '../flags.ts'

export const saveCasesCommand: Command = {
  usage: 'save-cases [id...]',
  summary: "Save the last run's failing inputs, or those named, as cases that run first from now on",
  flags: sharedFlags('config', 'out'),
  examples: ['skillgate save-cases', 'skillgate save-cases 3f9c2a71d0'],
  async run({ positionals: ids, source }) {
    const { chooseFindings } = await import('../../adoption/choose.ts')
    const { canBeCase, saveCases } = await import('../../adoption/save-cases.ts')
    const { savedCasesFile } = await import('../../config/case-files.ts')
    const { lastReport } = await import('../../engine/stored-report.ts')
    const { report, out } = await lastReport(source)
    const chosen = chooseFindings(report, ids).filter(
      ({ severity }) => ids.length > 0 || severity === 'error',
    )
    const unfit = ids.length > 0 ? chosen.find((finding) => !canBeCase(finding)) : undefined
    if (unfit)
      throw new GateError(
        `${unfit.id} (${unfit.code}) is not shown by one call's arguments, so it cannot be a case.`,
      )
    const file = resolve(out, report.invocation.root, savedCasesFile)
    const added = await saveCases(file, chosen.filter(canBeCase))
    process.stdout.write(
      added > 0
        ? `Saved ${plural(added, 'case')} in ${relative('.', file)}.\n`
        : 'There is no new failing input to save.\n',
    )
    return 0
  },
}
