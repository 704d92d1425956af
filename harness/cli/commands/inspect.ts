import type { Command } from '../command.ts'

export const inspectCommand: Command = {
  usage: 'inspect [target] [-- command...]',
  summary: 'Print what is inferred about the library, and from what',
  gate: 'target',
  flags: [{ usage: '--json', description: 'Print the model as JSON' }],
  examples: ['skillgate inspect', "skillgate inspect ./tools.py --allow '*' --json"],
  async run({ source, flags }) {
    const { loadSettings } = await import('../../config/index.ts')
    const { mapStrings } = await import('../../core/json.ts')
    const { withSession } = await import('../../engine/with-session.ts')
    const { learnModel } = await import('../../inference/model.ts')
    const { terminalHooks } = await import('../hooks.ts')
    const { modelText } = await import('../model-text.ts')
    const model = await withSession(
      await loadSettings(source),
      async (context) => mapStrings(await learnModel(context), context.secrets.mask),
      terminalHooks(),
    )
    process.stdout.write(flags.json ? `${JSON.stringify(model, null, 2)}\n` : modelText(model))
    return 0
  },
}
