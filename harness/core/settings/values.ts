import ms, { type StringValue } from 'ms'
import { z } from 'zod'

/** "10s", "1.5m" or a number of milliseconds, read as milliseconds. */
export const duration = z.union([z.number(), z.string()]).transform((value, context) => {
  const milliseconds = typeof value === 'number' ? value : value.trim() && ms(value.trim() as StringValue)
  // Whoever types `--timeout 10` means seconds, and 10 ms would turn healthy calls into hangs.
  const lacksUnit = typeof value === 'string' && Number(value) < 100
  if (milliseconds && milliseconds > 0 && milliseconds < 2 ** 31 && !lacksUnit) return milliseconds
  context.addIssue('expected a duration with its unit, such as "500ms", "10s" or "2m"')
  return z.NEVER
})

export const command = z
  .array(z.string(), 'expected the program and its arguments as a list, such as ["node", "server.js"]')
  .min(1)

/** A list, or its only item. */
export function oneOrMany<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z
    .union([z.array(item), item])
    .transform((value) => (Array.isArray(value) ? value : [value])) as never
}

/** A name from a fixed list, in any letter case. */
export function choice<const Name extends string>(names: readonly [Name, ...Name[]]): z.ZodType<Name, Name> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(names),
  ) as never
}

/** Text, which YAML or JSON may have read as a number or a boolean. */
export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String)
