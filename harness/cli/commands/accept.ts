import { relative, resolve } from 'node:path'
import { plural } from '../../evidence/text.ts'
import type { Command } from '../command.ts'
import { sharedFlags } from '../flags.ts'

export const acceptCommand: Command = {
  usage: 'accept [id...]',
  summary: "Record the last run's findings, or those named, so that only new ones fail the gate",
  flags: [
    { usage: '--reason <text>', description: 'Why they are accepted' },
    { usage: '--expires <date or 30d>', description: 'The last day on which they are' },
    ...sharedFlags('config', 'out'),
  ],
  examples: [
    "skillgate accept --reason 'Known before the gate' --expires 90d",
    "skillgate accept 3f9c2a71d0 --reason 'Clamped on purpose'",
  ],
  async run({ positionals: ids, flags, source }) {
    const { acceptFindings } = await import('../../adoption/accept.ts')
    const { loadSettings } = await import('../../config/index.ts')
    const { lastReport } = await import('../../engine/stored-report.ts')
    const { root, accepted } = await loadSettings(source)
    const file = resolve(root, accepted)
    const { reason, expires } = flags as { reason?: string; expires?: string }
    const { added, removed } = await acceptFindings(file, (await lastReport(source)).report, {
      ids,
      reason,
      expires,
    })
    const stale = removed > 0 ? `, and removed ${removed} whose defect is fixed` : ''
    process.stdout.write(`Accepted ${plural(added, 'finding')}${stale}. Commit ${relative('.', file)}.\n`)
    return 0
  },
}
