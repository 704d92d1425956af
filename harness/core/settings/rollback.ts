import { z } from 'zod'
import { command } from './values.ts'

export const rollbackSettings = {
  rollback: z.strictObject({ deploy: command, revert: command }).optional(),
}
