import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod'
import { planted } from '../../../fixtures/adapters/js/planted.ts'

export const tools = planted.map(({ name, description, schema, run }) =>
  betaZodTool({
    name,
    description,
    inputSchema: schema,
    run: async (args) => JSON.stringify(await run(args)),
  }),
)
