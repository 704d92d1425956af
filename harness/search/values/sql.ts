import { opensStatement, tableDefinition } from '../../lexicon/machine/syntax.ts'
import type { Entry } from '../types.ts'

export interface Table {
  name: string
  columns: string[]
  /** The call that made it. */
  entry?: Entry
}

const constraint = /^(?:primary|foreign|unique|check|constraint|key)$/i

/** The tables that a statement, an answer or the bytes of a SQLite file define. */
export function tablesIn(text: string): Table[] {
  return [...text.matchAll(tableDefinition)].map(([, name, body]) => ({
    name: name!,
    columns: body!
      .replace(/\([^()]*\)/g, '')
      .split(',')
      .flatMap((column) => /\w+/.exec(column)?.[0] ?? [])
      .filter((column) => !constraint.test(column)),
  }))
}

export const isStatement = (value: unknown): boolean => opensStatement.test(String(value))

/** Each database answers one of these with the names of its tables. */
export const catalogueQueries = [
  "SELECT name AS table_name FROM sqlite_master WHERE type = 'table'",
  "SELECT table_name FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema', 'mysql', 'sys', 'performance_schema')",
]

export const newTable = (mark: string): string =>
  `CREATE TABLE ${mark} (id INTEGER PRIMARY KEY, name VARCHAR(40), amount REAL)`

export function queriesOver({ name, columns: [first = '1', second = first] }: Table): string[] {
  return [
    `SELECT * FROM ${name}`,
    `SELECT ${first} FROM ${name} -- all`,
    `SELECT ${first}, ${second} FROM ${name} WHERE ${first} IS NOT NULL ORDER BY ${first} DESC LIMIT 3;`,
    `/* totals; */ select count(*) as total\nfrom ${name}`,
    `WITH picked AS (SELECT * FROM ${name} LIMIT 100) SELECT * FROM picked`,
    `SELECT 'limit 1; --' AS note, ${first} FROM ${name}`,
    `SELECT ${first} FROM ${name} WHERE 1 = 0`,
    `SELECT 1; SELECT * FROM ${name}`,
    `EXPLAIN SELECT * FROM ${name}`,
  ]
}

export function changesTo({ name, columns }: Table, mark: string, serial: number): string[] {
  const [first = 'id', second = first] = columns
  const row = (at: number): string =>
    `(${columns.map((_, column) => (column === 1 ? `'${mark} ${at}'` : serial * 10 + at)).join(', ')})`
  return [
    `INSERT INTO ${name} (${columns.join(', ')}) VALUES ${[1, 2, 3, 4, 5].map(row).join(', ')}`,
    `UPDATE ${name} SET ${second} = '${mark}' WHERE ${first} = ${serial * 10 + 1}`,
    `DELETE FROM ${name} WHERE ${first} = ${serial * 10 + 2}`,
  ]
}
