import type { SuiteContext } from '../../core/suite.ts'
import { printable } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

export const exportLoadCommand: Command = {
  usage: 'export-load [target] [-- command...]',
  summary: 'Write the load test as a k6 archive, with a TestRun for k6-operator',
  gate: 'target',
  examples: ['skillgate export-load --image registry.example/skills:1.4 --runners 8 --profile release'],
  flags: [
    {
      usage: '--image <name>',
      description: 'An image that holds this project, installed; it runs the front',
    },
    { usage: '--runners <n>', type: 'number', description: 'Pods that share the users; default 2' },
    { usage: '--port <n>', type: 'number', description: 'The loopback port of the front; default 6580' },
    { usage: '--serve', description: 'Be the front that an exported archive drives, until interrupted' },
  ],
  async run({ flags, source }) {
    const { withLibrary } = await import('../with-library.ts')
    const { exportLoad, readExportOptions, serveFront } = await import('../../../suites/load/export/index.ts')
    const options = readExportOptions(flags)
    const work = (context: SuiteContext): Promise<string> =>
      flags.serve ? serveFront(context, options.port) : exportLoad(context, options, process.argv.slice(3))
    process.stdout.write(printable(await withLibrary(source, work)))
    return 0
  },
}
