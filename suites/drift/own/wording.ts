import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import { objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { createResolver } from '../../../harness/schema/reading/resolver.ts'
import { forEachSubschema } from '../../../harness/schema/reading/walk.ts'
import type { Code } from '../codes.ts'
import { describeEdit } from '../describe.ts'
import type { LockedSkill } from './lock-file.ts'

/** What MCP takes a hint to be when it is left out. */
const defaultHints = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
}

export function annotationChanges(before: JsonObject, after: JsonObject): FindingDraft<Code>[] {
  const changed = Object.entries(defaultHints)
    .map(([hint, usual]) => ({ hint, from: before[hint] ?? usual, to: after[hint] ?? usual }))
    .filter(({ from, to }) => from !== to)
  if (changed.length === 0) return []
  const list = changed.map(({ hint, from, to }) => `${hint} went from ${from} to ${to}`).join(', ')
  return before.readOnlyHint === true && after.readOnlyHint !== true
    ? [{ code: 'no-longer-read-only', message: `The skill was read-only and may now write: ${list}.` }]
    : [{ code: 'annotations-changed', message: `${list}.` }]
}

export function descriptionChanges(before: LockedSkill, after: LockedSkill): FindingDraft<Code>[] {
  const earlier = descriptionsOf(before)
  return [...descriptionsOf(after)].flatMap(([place, texts]): FindingDraft<Code>[] => {
    const locked = earlier.get(place)
    const text = texts.find((each) => !locked?.includes(each))
    if (!locked || text === undefined) return []
    const was = locked.find((each) => !texts.includes(each)) ?? locked[0]!
    return [
      {
        code: 'description-changed',
        place,
        message: `In the description${place && ` of "${place}"`}, ${describeEdit(was, text)}.`,
        diff: [
          { label: 'locked', text: was },
          { label: 'now', text },
        ],
      },
    ]
  })
}

/** The skill's own under '', and the others by property name, which stays the same when a `$ref` is inlined. */
function descriptionsOf({ description, inputSchema }: LockedSkill): Map<string, string[]> {
  const tidy = (text: unknown): string => textOf(text).replace(/\s+/g, ' ').trim()
  const descriptions = new Map([['', [tidy(description)]]])
  const resolver = createResolver(inputSchema)
  forEachSubschema(inputSchema, ({ properties }) => {
    for (const [name, schema] of Object.entries(objectOf(properties)))
      descriptions.set(name, [...(descriptions.get(name) ?? []), tidy(resolver.resolve(schema).description)])
  })
  return descriptions
}
