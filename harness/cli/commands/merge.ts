import type { Command } from '../command.ts'
import { sharedFlags } from '../flags.ts'

export const mergeCommand: Command = {
  usage: 'merge [report...]',
  summary: "Join the shards' reports, as files or in folders, into those of a single run",
  flags: sharedFlags('config', 'out', 'verbose'),
  examples: ['skillgate merge shards/', 'skillgate merge one/report.json two/report.json --out reports'],
  async run({ positionals, source, flags }) {
    const { mergeShardFiles } = await import('../../adoption/shard-files.ts')
    const { present } = await import('../execute.ts')
    return present(await mergeShardFiles(positionals, source), flags.verbose === true)
  },
}
