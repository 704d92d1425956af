import { z } from 'zod'
import { checked } from '../../harness/system/checked.ts'
import { GateError } from '../../harness/core/errors.ts'
import { isObject, parseJson, valueAt, type JsonObject, type Path } from '../../harness/core/json.ts'
import { choice } from '../../harness/core/settings/values.ts'
import { readLines } from '../../harness/system/lines.ts'
import type { Cause, Culprit, ErrorMessage } from './failure.ts'
import { readTable } from './message-table.ts'

const mostMessages = 100_000

/** A kind may be written as reports and the manual name it. */
const kinds = {
  input: 'input',
  'bad input': 'input',
  'invalid input': 'input',
  service: 'service',
  'service down': 'service',
  exception: 'exception',
  unknown: 'exception',
  'unknown exception': 'exception',
} as const

const kind = z.preprocess(
  (value) => (typeof value === 'string' ? value.replace(/[-_]/g, ' ') : value),
  choice(Object.keys(kinds) as [keyof typeof kinds]),
)

/** Other keys are let through, so that a log can be graded as it is. */
const entrySchema = z.object({
  message: z.string(),
  kind: kind.nullish(),
  field: z.string().trim().nullish(),
  schema: z.record(z.string(), z.unknown()).nullish(),
  keyword: z.string().nullish(),
  status: z.unknown().optional(),
})

type LogEntry = z.output<typeof entrySchema>

export interface MessageLine extends ErrorMessage {
  line: number
}

/** The schema may be the field's own, or that of all the arguments. */
function culpritOf(field: string, whole: JsonObject | undefined, keyword: string | undefined): Culprit {
  const path: Path = field
    .split(/[./[\]]+/)
    .filter(Boolean)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step))
  const nested = valueAt(
    whole,
    path.flatMap((step) => (typeof step === 'number' ? 'items' : ['properties', step])),
  )
  const schema = isObject(nested) ? nested : whole
  const others = schema !== whole && isObject(whole?.properties) ? Object.keys(whole.properties) : []
  const isKnown = keyword === 'required' || (keyword !== undefined && schema?.[keyword] !== undefined)
  const broken = keyword && isKnown ? { keyword, expected: schema?.[keyword] } : undefined
  return { path, schema, broken, others: others.filter((name) => !path.includes(name)) }
}

function causeOf({ kind: written, field, schema, keyword, status }: LogEntry): Cause {
  const meant = written ? kinds[written] : field ? 'input' : 'unknown'
  if (meant === 'input')
    return {
      kind: meant,
      culprit: field ? culpritOf(field, schema ?? undefined, keyword ?? undefined) : undefined,
    }
  if (meant !== 'service') return { kind: meant }
  return { kind: meant, trouble: (['429', '401'] as const).find((code) => code === String(status)) ?? 'down' }
}

export function failureOf(data: unknown, where: string): ErrorMessage {
  const entry = checked(entrySchema, data, where)
  return { text: entry.message, cause: causeOf(entry) }
}

function withinLimits<Row>(rows: Row[], file: string): Row[] {
  if (rows.length === 0) throw new GateError(`${file} holds no message.`)
  if (rows.length > mostMessages)
    throw new GateError(`${file} has more than ${mostMessages} lines. Split it.`)
  return rows
}

/** Reads plain lines, a table or JSON Lines. Outside a .jsonl file, JSON with no `message` is itself the message. */
export async function readMessages(file: string): Promise<MessageLine[]> {
  if (/\.[ct]sv$/i.test(file))
    return withinLimits(await readTable(file), file).map(({ entry, line }) => ({
      ...failureOf(entry, `Line ${line} of ${file}`),
      line,
    }))
  const rows = withinLimits(await readLines(file), file)
  if (/\.(?:jsonl?|ndjson)$/i.test(file) && rows[0]!.text.startsWith('['))
    throw new GateError(`${file} is a JSON array. Write one message, or one JSON object, on each line.`)
  const isJsonLines = /\.(?:jsonl|ndjson)$/i.test(file)
  return rows.map(({ text, line }) => {
    const where = `Line ${line} of ${file}`
    const data = parseJson(text)
    if (data === undefined && (isJsonLines || /^\{\s*"message"/.test(text)))
      throw new GateError(`${where} is not valid JSON.`)
    const isEntry = isObject(data) && (isJsonLines || 'message' in data)
    const plain = { text: typeof data === 'string' ? data : text, cause: { kind: 'unknown' } } as const
    return { ...(isEntry ? failureOf(data, where) : plain), line }
  })
}
