import { relative } from 'node:path'
import { isObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { shellWord } from '../evidence/text.ts'
import { holdsMask } from './secrets.ts'

/** The command that replays a finding from the current folder. A masked header must be typed again. */
export function replayCommand(id: string, { invocation }: Report, out: string): string {
  const folder = relative('.', out) || '.'
  const { headers } = invocation.overrides
  const masked = Object.entries(isObject(headers) ? headers : {}).filter(([, value]) =>
    holdsMask(String(value)),
  )
  const words = [
    ...(folder === 'reports' ? [] : ['--out', folder.startsWith('../..') ? out : folder]),
    ...masked.flatMap(([name, value]) => ['--header', `${name}: ${value}`]),
  ]
  return ['skillgate', 'replay', id, ...words].map(shellWord).join(' ')
}
