import type { JsonObject } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'

const text = { type: 'string' }
const integer = { type: 'integer' }
const flag = { type: 'boolean' }
const listOf = (items: JsonObject): JsonObject => ({ type: 'array', items })
const object = (properties: JsonObject, required: string[] = []): JsonObject => ({
  type: 'object',
  properties,
  required,
})

function skill(name: string, inputSchema: JsonObject, ...examples: JsonObject[]): Skill {
  return { name, description: '', inputSchema, examples, annotations: {}, disabled: false, declaration: {} }
}

/** Between them, their examples hold every type of value, at several depths. */
export const builtInSkills = [
  skill(
    'send_payment',
    object({ to: text, cents: integer, memo: text, dry_run: flag }, ['to', 'cents']),
    { to: 'kim', cents: 1250 },
    { to: 'lee', cents: 0, memo: '', dry_run: false },
  ),
  skill(
    'ship_parcels',
    object(
      {
        parcel_ids: listOf(integer),
        address: object({ city: text, zip: text }),
        kilos: { type: 'number' },
        express: flag,
        carrier: { type: ['string', 'null'] },
      },
      ['parcel_ids'],
    ),
    {
      parcel_ids: [41, 52],
      address: { city: 'Oslo', zip: 'N-0150' },
      kilos: 12.5,
      express: true,
      carrier: null,
    },
  ),
  skill(
    'find_notes',
    object({
      query: text,
      labels: listOf(text),
      ranges: listOf(object({ least: { type: 'number' }, most: { type: 'number' } })),
      sorting: object({}),
    }),
    { query: 'late trains', labels: ['work', 'travel'], ranges: [{ least: -3, most: 0.25 }] },
    { labels: [], sorting: {} },
  ),
]
