import { z } from 'zod'
import { isObject, placeOf, type JsonObject, type Path } from '../core/json.ts'
import type { Span } from '../core/traces.ts'
import { decodeExport } from './protobuf.ts'

function plainValue(anyValue: unknown): unknown {
  if (!isObject(anyValue)) return null
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = anyValue
  if (isObject(arrayValue)) return [arrayValue.values ?? []].flat().map(plainValue)
  if (isObject(kvlistValue)) return attributes.parse(kvlistValue.values)
  return stringValue ?? boolValue ?? doubleValue ?? bytesValue ?? (intValue == null ? null : Number(intValue))
}

/** Protobuf leaves out whatever is empty, and its JSON form may write null instead. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((items) => items ?? [], z.array(item))
}

/** An enum is its number in OTLP. General protobuf libraries write its name, such as STATUS_CODE_ERROR. */
function oneOf<const Name extends string>(names: readonly [Name, ...Name[]]): z.ZodType<Name> {
  return z.preprocess(
    (value) =>
      names.find((name, at) => at === value || String(value).toLowerCase().endsWith(`_${name}`)) ?? names[0],
    z.enum(names),
  )
}

const text = z.preprocess((value) => value ?? '', z.string())
const id = text.transform((hex) => hex.toLowerCase())
const time = z.coerce.number().transform((nanoseconds) => nanoseconds / 1e6)
const attributes: z.ZodType<JsonObject> = listOf(
  z.object({ key: text, value: z.unknown().optional() }),
).transform((pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, plainValue(value)])))

const span = z
  .object({
    traceId: id,
    spanId: id,
    parentSpanId: id,
    name: text,
    kind: oneOf(['internal', 'internal', 'server', 'client', 'producer', 'consumer']),
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    status: z.object({ code: oneOf(['unset', 'ok', 'error']), message: text }).nullish(),
    attributes,
    events: listOf(z.object({ name: text, attributes })),
    links: listOf(z.object({ traceId: id, attributes })),
  })
  .transform(({ startTimeUnixNano, endTimeUnixNano, status, ...rest }) => ({
    ...rest,
    startMs: startTimeUnixNano,
    endMs: endTimeUnixNano,
    status: status?.code ?? 'unset',
    statusMessage: status?.message ?? '',
  }))

const exportRequest = z.object({
  resourceSpans: listOf(
    z.object({
      resource: z.object({ attributes }).nullish(),
      scopeSpans: listOf(z.object({ spans: listOf(span) })),
    }),
  ),
})

/** The spans of one OTLP export. Throws if it is none. */
export function readSpans(body: Buffer, encoding: 'json' | 'protobuf'): Span[] {
  const read = exportRequest.safeParse(encoding === 'json' ? JSON.parse(body.toString()) : decodeExport(body))
  if (!read.success) {
    const [issue] = read.error.issues
    throw new Error(`${placeOf((issue?.path ?? []) as Path) || 'the body'}: ${issue?.message}`)
  }
  return read.data.resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ spans }) => spans.map((one) => ({ ...one, resource: resource?.attributes ?? {} }))),
  )
}
