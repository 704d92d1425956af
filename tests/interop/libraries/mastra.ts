import { createTool } from '@mastra/core/tools'
import { planted } from '../../../fixtures/adapters/js/planted.ts'

export const tools = planted.map(({ name, description, schema, run }) =>
  createTool({ id: name, description, inputSchema: schema, execute: run }),
)
