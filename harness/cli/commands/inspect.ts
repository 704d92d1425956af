import type { Command } from '../command.ts'

export const inspectCommand: Command = {
  usage: 'inspect [target] [-- command...]',
  summary: 'Print what is inferred about the library, and from what',
  gate: 'target',
  flags: [{ usage: '--json', description: 'Print the model as JSON' }],
  examples: ['skillgate inspect', "skillgate inspect ./tools.py --allow '*' --json"],
  async run({ source, flags }) {
    const { mapStrings } = await import('../../core/json.ts')
    const { learnModel } = await import('../../inference/model.ts')
    const { withLibrary } = await import('../with-library.ts')
    const { modelText } = await import('../model-text.ts')
    const model = await withLibrary(source, async (context) =>
      mapStrings(await learnModel(context), context.secrets.mask),
    )
    process.stdout.write(flags.json ? `${JSON.stringify(model, null, 2)}\n` : modelText(model))
    return 0
  },
}
