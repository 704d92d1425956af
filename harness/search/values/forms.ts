import type { Skill } from '../../core/skill.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { usualNumbers } from '../../lexicon/meanings.ts'
import { createInputs } from '../../schema/index.ts'
import { stock } from '../../schema/values/stock.ts'

/** A text of each form that libraries commonly parse, for a field that nothing describes. */
export const everyForm: readonly string[] = [
  '3',
  '2024-02-29',
  '2024-02-29T10:30:00Z',
  '2024-02-29 10:30',
  '10:30',
  '2024-02',
  'm',
  'kim@sample.invalid',
  'https://sample.invalid/a',
  'f47ac10b-58cc-4372-a567-0e02b2c3d479',
  ...Object.values(stock).map(([first]) => first!),
]

/** What a place that no schema describes may have to be instead. */
export const everyType: readonly unknown[] = [3, '2024-02-29', ['sample'], { sample: 1 }, true]

/** What the generator would give a field of this name. */
export function usualValueFor(name: string, scratch: string): unknown {
  const type = usualNumbers.some(([sign]) => sign.test(glossed({ name }))) ? 'number' : 'string'
  const inputSchema = { type: 'object', properties: { [name]: { type } }, required: [name] }
  const skill = { name: '', description: '', annotations: {}, examples: [], inputSchema } as unknown as Skill
  return createInputs(skill, { seed: 1, scratch }).minimal()?.[name]
}
