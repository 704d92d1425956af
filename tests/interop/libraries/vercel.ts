import { tool } from 'ai'
import { planted } from '../../../fixtures/adapters/js/planted.ts'

export const tools = Object.fromEntries(
  planted.map(({ name, description, schema, run }) => [
    name,
    tool({ description, inputSchema: schema, execute: run }),
  ]),
)
