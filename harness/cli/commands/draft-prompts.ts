import { existsSync } from 'node:fs'
import { GateError } from '../../core/errors.ts'
import { plural } from '../../evidence/text.ts'
import type { Command } from '../command.ts'

const defaultFile = 'skillgate.prompts.yaml'

export const draftPromptsCommand: Command = {
  usage: 'draft-prompts [target] [-- command...]',
  summary: 'Have a model draft prompts for the selection suite',
  examples: ['skillgate draft-prompts skills.ts --judge gpt-4.1-mini --count 5'],
  gate: 'target',
  flags: [
    { usage: '--count <n>', type: 'number', description: 'Prompts for each skill; default 3' },
    { usage: '--to <file>', description: `The YAML file to write; default ${defaultFile}` },
  ],
  async run({ flags, source }) {
    const { count = 3, to: file = defaultFile } = flags as { count?: number; to?: string }
    if (!Number.isInteger(count) || count < 1 || count > 20)
      throw new GateError('--count takes a whole number from 1 to 20.')
    if (!/\.ya?ml$/i.test(file)) throw new GateError(`--to takes a .yaml file, but got "${file}".`)
    if (existsSync(file)) throw new GateError(`${file} exists already. Name another file with --to.`)

    const { stringify } = await import('yaml')
    const { loadSettings } = await import('../../config/index.ts')
    const { withSession } = await import('../../engine/with-session.ts')
    const { describeUsage } = await import('../../model/spending.ts')
    const { writeText } = await import('../../system/files.ts')
    const { draftPrompts } = await import('../../../suites/selection/draft.ts')
    const { terminalHooks } = await import('../hooks.ts')

    const settings = await loadSettings(source)
    if (!settings.judge) throw new GateError('Drafting prompts takes a model. Name one with --judge.')
    const { prompts, usage } = await withSession(
      settings,
      async (context) => {
        const model = (await context.model())!
        const prompts = await draftPrompts(model, context.skills, count).finally(() => model.save())
        return { prompts, usage: describeUsage(model) }
      },
      terminalHooks(),
    )
    await writeText(file, `# Drafted by a model. Read them, and add your users' own.\n${stringify(prompts)}`)
    const next = `Read them, then add to the config: selection: { prompts: '${file}' }`
    process.stdout.write(`Wrote ${plural(prompts.length, 'prompt')} to ${file}. ${next}\n${usage}\n`)
    return 0
  },
}
