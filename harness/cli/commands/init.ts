import { printable } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

export const initCommand: Command = {
  usage: 'init [target] [-- command...]',
  summary: 'Find the library and write a config, example cases and GitHub workflows; overwrites nothing',
  gate: 'target',
  examples: ['skillgate init', 'skillgate init ./src/tools.py', 'skillgate init -- node server.js'],
  async run({ source }) {
    const { initProject } = await import('../../adoption/init/index.ts')
    const { terminalHooks } = await import('../hooks.ts')
    process.stdout.write(`${printable((await initProject(source, terminalHooks())).join('\n'))}\n`)
    return 0
  },
}
