import { wordsOf } from '../evidence/text.ts'
import { concept } from './concept.ts'

const incidental = concept({
  en: /\b(?:logs?|logfile|cached?s?|pycache|pyc|tmp|temp|lock|pid|wal|shm|journal|git|history|audit|metrics|telemetry|traces?|stats|usage|tokens?)\b/,
  zh: /日志|缓存|临时|审计|统计/,
})

/** Whether the file is one that any call may touch, such as a log or a cache. The folders in `roots` do not count. */
export function isIncidental(path: string, ...roots: string[]): boolean {
  const root = roots.find((folder) => path.startsWith(`${folder}/`)) ?? ''
  return incidental.test(wordsOf(path.slice(root.length)).join(' '))
}

/** Whether the file is a database, or the journal of one. */
export const isDatabase = (path: string): boolean => /\.(?:db|sqlite3?|duckdb)(?:-wal|-journal)?$/.test(path)
