import { tool } from '@langchain/core/tools'
import { planted } from '../../../fixtures/adapters/js/planted.ts'

export const tools = planted.map(({ run, ...fields }) => tool(run, fields))
