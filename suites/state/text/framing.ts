import type { Outcome } from '../../../harness/core/call.ts'
import type { Side } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { clip } from '../../../harness/evidence/text.ts'
import {
  callFor,
  draft,
  readAll,
  send,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { amended } from '../../../harness/inference/read-backs/writes.ts'
import { acknowledges } from '../../../harness/oracle/classifier.ts'
import type { StateContext } from '../context.ts'
import { type Framed, readBack, type Reading, written } from './compare.ts'
import type { Lens } from './options.ts'

export interface Framing {
  write: Write
  framed: Framed
}

export interface Sight extends Lens {
  answer: Outcome
  reading: Reading
}

export const isIntact = ({ reading }: Sight): boolean => reading.kind === 'intact'

/** Two markers and their spaces. */
const frameLength = 20

/** The longest text that the field takes inside its frame. */
export function roomIn({ schema }: Field): number {
  return (typeof schema.maxLength === 'number' ? schema.maxLength : Infinity) - frameLength
}

/** Writes the text into one field of a new record, if the schema and the library take it. */
export async function writeFramed(
  context: StateContext,
  writer: Survey,
  field: Field,
  text: string,
): Promise<Framing | undefined> {
  const plain = text.length <= roomIn(field) ? await draft(context, writer) : undefined
  const start = plain?.marks.get(field)
  if (!plain || !start) return undefined
  const framed = { start, text, end: context.markers.next() }
  const awkward = amended(plain, field, written(framed))
  if (!context.inputs(writer.skill).isValid(awkward.call.args)) return undefined
  const write = await send(context, awkward)
  return acknowledges(write.outcome, writer.first.outcome) ? { write, framed } : undefined
}

export async function look(
  context: StateContext,
  lenses: readonly Lens[],
  { write, framed }: Framing,
): Promise<Sight[]> {
  const answers = await readAll(
    context,
    lenses.map(({ view }) => callFor(context, view, write)),
  )
  return lenses.map((lens, at) => ({
    ...lens,
    answer: answers[at] as Outcome,
    reading: readBack(answers[at] as Outcome, framed),
  }))
}

/** The two texts around their first difference. */
export function diffOf({ text }: Framed, { view, reading }: Sight): [Side, Side] {
  const shown = 'shown' in reading ? reading.shown : ''
  let same = 0
  while (same < text.length && text[same] === shown[same]) same++
  const from = same > 40 ? same - 10 : 0
  const excerpt = (whole: string): string =>
    (from > 0 ? '…' : '') + clip(whole.slice(from), from > 0 ? 20 : 120)
  return [
    { label: 'written', text: excerpt(text) },
    { label: `read by ${view.skill.name}`, text: excerpt(shown) },
  ]
}
