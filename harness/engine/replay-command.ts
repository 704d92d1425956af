import { relative } from 'node:path'
import { shellWord } from '../evidence/text.ts'

/** The command that replays a finding from the current folder. */
export function replayCommand(id: string, out: string): string {
  const folder = relative('.', out) || '.'
  const words = folder === 'reports' ? [] : ['--out', folder.startsWith('../..') ? out : folder]
  return ['skillgate', 'replay', id, ...words].map(shellWord).join(' ')
}
