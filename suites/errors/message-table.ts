import { parse, type Info } from 'csv-parse/sync'
import { GateError, messageOf } from '../../harness/core/errors.ts'
import { parseJson, type JsonObject } from '../../harness/core/json.ts'
import { messageColumns } from '../../harness/lexicon/keys.ts'
import { readText } from '../../harness/system/files.ts'

const contextColumns = ['kind', 'field', 'schema', 'keyword', 'status']

interface TableRow {
  cells: string[]
  line: number
}

function rowsOf(text: string, file: string, delimiter: string): TableRow[] {
  const options = { delimiter, info: true, relax_quotes: true, relax_column_count: true, ltrim: true }
  try {
    const records = parse(text, options) as unknown as { record: string[]; info: Info }[]
    return records
      .map(({ record, info }) => ({
        cells: record.map((cell) => cell.trim()),
        line: info.lines - (record.join().split('\n').length - 1),
      }))
      .filter(({ cells }) => cells.some(Boolean))
  } catch (error) {
    throw new GateError(`${file} is not valid CSV: ${messageOf(error).split(', value is ')[0]}`)
  }
}

/** Spreadsheets save with commas, semicolons or tabs, by their locale. Excel may say which in a first line. */
function delimiterOf(text: string): string {
  const [header = ''] = text.replace(/"[^"]*"/g, '').match(/\S.*/) ?? []
  return ['\t', ';'].find((mark) => header.split(mark).length > header.split(',').length) ?? ','
}

/** The rows of a CSV or TSV file, with the keys of JSON Lines. A single column needs no header. */
export async function readTable(file: string): Promise<{ entry: JsonObject; line: number }[]> {
  const text = (await readText(file)).replace(/\r\n?/g, '\n')
  const [hint = '', stated] = /^sep=(.)$/im.exec(text.slice(0, 6)) ?? []
  const rows = rowsOf(text.slice(hint.length), file, stated ?? delimiterOf(text))
  const names = rows[0]?.cells.map((cell) => cell.toLowerCase()) ?? []
  const messageAt = messageColumns
    .map((column) => names.findIndex((name) => column.test(name)))
    .find((at) => at >= 0)
  const width = messageAt === undefined ? 1 : names.length
  const wide = rows.find(({ cells }) => cells.slice(width).some(Boolean))
  if (wide)
    throw new GateError(
      messageAt === undefined
        ? `${file} has several columns, and none is named "message" in its first row.`
        : `Line ${wide.line} of ${file} has more cells than the header. Put quotes around a message that holds the separator.`,
    )
  return rows.slice(messageAt === undefined ? 0 : 1).flatMap(({ cells, line }) => {
    const entry: JsonObject = { message: cells[messageAt ?? 0] }
    for (const name of messageAt === undefined ? [] : contextColumns) {
      const cell = cells[names.indexOf(name)]
      if (cell) entry[name] = name === 'schema' ? (parseJson(cell) ?? cell) : cell
    }
    return entry.message ? { entry, line } : []
  })
}
