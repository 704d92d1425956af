import { z } from 'zod'

export interface Tool {
  name: string
  description: string
  input: z.ZodObject
}

const things = [
  'order',
  'invoice',
  'parcel',
  'ticket',
  'booking',
  'contact',
  'product',
  'payment',
  'device',
  'article',
]

const shapes: [verb: string, shape: (size: number) => z.ZodRawShape][] = [
  [
    'search',
    (size) => ({
      query: z
        .string()
        .min(1)
        .max(200 + size),
      limit: z.int().min(1).max(50).optional(),
      sort: z.enum(['new', 'old', 'best']).optional(),
    }),
  ],
  [
    'count',
    (size) => ({
      since: z.iso.date(),
      open: z.boolean().optional(),
      tags: z
        .array(z.string().max(30 + size))
        .max(5)
        .optional(),
    }),
  ],
  [
    'price',
    (size) => ({
      lines: z
        .array(
          z.object({
            label: z.string(),
            quantity: z
              .int()
              .min(1)
              .max(99 + size),
          }),
        )
        .min(1)
        .max(10),
      rush: z.boolean().optional(),
    }),
  ],
]

/** Instant, healthy, read-only tools that touch no network. No two have the same schema, so nothing is saved by caching. */
export function catalogue(count = Number(process.env.SKILLS ?? 30)): Tool[] {
  return Array.from({ length: count }, (_, index) => {
    const [verb, shape] = shapes[index % shapes.length] as (typeof shapes)[number]
    const thing = things[index % things.length]
    return {
      name: `${verb}_${thing}_${index}`,
      description: `Runs ${verb} number ${index} over every ${thing} in the shop.`,
      input: z.object(shape(index)),
    }
  })
}

export const annotations = { readOnlyHint: true, openWorldHint: false }

export function answer(args: object): { fields: number } {
  return { fields: Object.keys(args).length }
}

export function declarationOf({ name, description, input }: Tool): object {
  return { name, description, annotations, parameters: z.toJSONSchema(input, { io: 'input' }) }
}
