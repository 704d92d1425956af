import { Agent, tool } from '@openai/agents'
import { planted } from '../../../fixtures/adapters/js/planted.ts'

export const agent = new Agent({
  name: 'Planted',
  tools: planted.map(({ name, description, schema, run }) =>
    tool({ name, description, parameters: schema, execute: run }),
  ),
})
