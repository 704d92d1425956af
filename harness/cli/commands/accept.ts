import { GateError } from '../../core/errors.ts'
import type { Command } from '../command.ts'

export const acceptCommand: Command = {
  usage: 'accept',
  summary: 'Not built yet',
  examples: [],
  run: () => Promise.reject(new GateError('This command is not built yet.')),
}
