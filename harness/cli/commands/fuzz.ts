import { resolve } from 'node:path'
import { GateError } from '../../core/errors.ts'
import { splitExport } from '../../system/target.ts'
import type { Command } from '../command.ts'

export const fuzzCommand: Command = {
  usage: 'fuzz <file#export>',
  summary: 'Run the parser suite on one function',
  examples: [
    'skillgate fuzz src/parse.ts#parseToolCall',
    'skillgate fuzz repair.py#loads --corpus samples.jsonl',
    "skillgate fuzz src/parse.ts#default --template 'CALL {name} WITH {arguments}'",
  ],
  gate: 'options',
  flags: [
    {
      usage: '--corpus <file>',
      description: "Your own samples of a model's text",
      type: 'path',
      repeatable: true,
      key: 'corpus',
    },
    {
      usage: '--template <text>',
      description: 'How a call is written, with {name} and {arguments}',
      key: 'callTemplate',
    },
  ],
  async run({ positionals: [target = ''], source, flags }) {
    const { path, exportName } = splitExport(target)
    if (!exportName)
      throw new GateError(
        `Name the function after the file, as in "skillgate fuzz ${path || 'parse.ts'}#parse".`,
      )
    const { executeRun } = await import('../execute.ts')
    const overrides = { ...source.overrides, target: `${resolve(path)}#${exportName}`, suites: ['parser'] }
    return executeRun({ ...source, overrides }, flags.verbose === true)
  },
}
