import type { JsonObject } from '../../../harness/core/json.ts'
import { textOf } from '../../../harness/schema/reading/keywords.ts'
import { forEachSubschema } from '../../../harness/schema/reading/walk.ts'

const leapYears = String.raw`\d\d[2468][048]|\d\d[13579][26]`

/**
 * zod 3 wrote only the name of these formats, and zod 4 adds the pattern that both enforce. Each is known by a
 * part of it, since the whole differs between releases. `uuid` is not here, as zod 4 really takes fewer of those.
 */
const marks = new Map([
  ['email', String.raw`[A-Za-z0-9_'+\-`],
  ['date', leapYears],
  ['date-time', leapYears],
  ['duration', '(?!.*W)'],
  ['base64', '[0-9a-zA-Z+/]{4}'],
])

const formatOf = (schema: JsonObject): string => textOf(schema.format ?? schema.contentEncoding)

/** `after` without zod's patterns for the formats that `before` gives by name alone. */
export function withoutZodPatterns(after: unknown, before: unknown): unknown {
  const bareFormats = new Set<string>()
  forEachSubschema(before, (schema) => {
    if (!('pattern' in schema)) bareFormats.add(formatOf(schema))
  })
  const copy = structuredClone(after)
  forEachSubschema(copy, (schema) => {
    const mark = bareFormats.has(formatOf(schema)) && marks.get(formatOf(schema))
    if (mark && textOf(schema.pattern).includes(mark)) delete schema.pattern
  })
  return copy
}
