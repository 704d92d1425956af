import { PbfReader } from 'pbf'
import type { JsonObject } from '../core/json.ts'

type Read = (reader: PbfReader) => unknown

/** By field number: its name in OTLP's JSON form, how it is read, and whether it repeats. */
type Fields = Record<number, [name: string, read: Read, repeats?: 'repeated']>

function readFields(fields: Fields, reader: PbfReader, end?: number): JsonObject {
  const readField = (number: number, message: JsonObject): void => {
    if (!fields[number]) return
    const [name, read, repeats] = fields[number]
    if (repeats) ((message[name] ??= []) as unknown[]).push(read(reader))
    else message[name] = read(reader)
  }
  return reader.readFields(readField, {}, end)
}

function message(fields: Fields): Read {
  return (reader) => {
    const end = reader.readVarint() + reader.pos
    if (end > reader.length) throw new Error('the protobuf message is cut short')
    return readFields(fields, reader, end)
  }
}

const text: Read = (reader) => reader.readString()
const id: Read = (reader) => Buffer.from(reader.readBytes()).toString('hex')
const integer: Read = (reader) => reader.readVarint(true)
const time: Read = (reader) => reader.readFixed64()

const keyValue = message({ 1: ['key', text], 2: ['value', (reader) => anyValue(reader)] })
const attributes: Fields[number] = ['attributes', keyValue, 'repeated']
const anyValue: Read = message({
  1: ['stringValue', text],
  2: ['boolValue', (reader) => reader.readBoolean()],
  3: ['intValue', integer],
  4: ['doubleValue', (reader) => reader.readDouble()],
  5: ['arrayValue', message({ 1: ['values', (reader) => anyValue(reader), 'repeated'] })],
  6: ['kvlistValue', message({ 1: ['values', keyValue, 'repeated'] })],
  7: ['bytesValue', (reader) => Buffer.from(reader.readBytes()).toString('base64')],
})

const span = message({
  1: ['traceId', id],
  2: ['spanId', id],
  4: ['parentSpanId', id],
  5: ['name', text],
  6: ['kind', integer],
  7: ['startTimeUnixNano', time],
  8: ['endTimeUnixNano', time],
  9: attributes,
  11: ['events', message({ 2: ['name', text], 3: attributes }), 'repeated'],
  13: ['links', message({ 1: ['traceId', id], 4: attributes }), 'repeated'],
  15: ['status', message({ 2: ['message', text], 3: ['code', integer] })],
})

const resourceSpans = message({
  1: ['resource', message({ 1: attributes })],
  2: ['scopeSpans', message({ 2: ['spans', span, 'repeated'] }), 'repeated'],
})

/** An ExportTraceServiceRequest in its JSON form, with the fields that skillgate reads. */
export function decodeExport(body: Buffer): JsonObject {
  return readFields({ 1: ['resourceSpans', resourceSpans, 'repeated'] }, new PbfReader(body))
}
