import { matchesAny } from '../glob.ts'
import type { Item } from './surface.ts'

interface TypeGlobs {
  sends?: string[]
  receives?: string[]
}

/** An item for each type that the globs pick. `everything` goes both ways when there is no glob. */
export function typeItems(
  names: string[],
  { sends, receives }: TypeGlobs,
  everything: string[],
  schemaOf: (name: string) => unknown,
): Record<string, Item> {
  const [sent, received] = (sends ?? receives) ? [sends ?? [], receives ?? []] : [everything, everything]
  const schemaIf = (globs: string[], name: string): unknown =>
    matchesAny(globs, name) ? schemaOf(name) : undefined
  return Object.fromEntries(
    names
      .filter((name) => matchesAny([...sent, ...received], name))
      .map((name) => [name, { sends: schemaIf(sent, name), receives: schemaIf(received, name) }]),
  )
}
