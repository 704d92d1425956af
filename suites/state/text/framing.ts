import type { Side } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { clip } from '../../../harness/evidence/text.ts'
import { amended, draft, type Survey, type Write } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import { read, type Reading, type ViewWithOption } from '../readings.ts'
import type { TestCase } from '../test-case.ts'
import { type Copy, type Framed, readBack, written } from './compare.ts'

export type FramedWrite = Write & { framed: Framed }

/** A reading, and how it shows the text. */
export type TextReading = Reading<ViewWithOption> & { copy: Copy }

export const isIntact = ({ copy }: TextReading): boolean => copy.kind === 'intact'

/** Two markers and their spaces. */
export const frameLength = 20

/** The longest text that the field takes inside its frame. */
export const roomIn = ({ schema }: Field): number => Number(schema.maxLength ?? Infinity) - frameLength

/** Writes the text into one field of a new record, if the schema and the library take it. */
export async function writeFramed(
  test: TestCase,
  writer: Survey,
  field: Field,
  text: string,
): Promise<FramedWrite | undefined> {
  const plain = text.length <= roomIn(field) ? await draft(test.context, writer) : undefined
  const start = plain?.marks.get(field)
  if (!plain || !start) return undefined
  const framed = { start, text, end: test.context.markers.next() }
  const write = await test.write(writer, amended(plain, field, written(framed)))
  return write && { ...write, framed }
}

export async function readText(
  context: StateContext,
  views: readonly ViewWithOption[],
  write: FramedWrite,
): Promise<TextReading[]> {
  return (await read(context, views, [write])).map((reading) => ({
    ...reading,
    copy: readBack(reading.answer, write.framed),
  }))
}

/** The two texts around their first difference. */
export function diffOf({ text }: Framed, { call, copy }: TextReading): [Side, Side] {
  const shown = 'shown' in copy ? copy.shown : ''
  let same = 0
  while (same < text.length && text[same] === shown[same]) same++
  const excerpt = (whole: string): string =>
    same > 40 ? `…${clip(whole.slice(same - 10), 20)}` : clip(whole, 120)
  return [
    { label: 'written', text: excerpt(text) },
    { label: `read by ${call.skill}`, text: excerpt(shown) },
  ]
}
