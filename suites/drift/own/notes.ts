import type { FindingDraft } from '../../../harness/core/finding.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { clip } from '../../../harness/evidence/text.ts'
import { objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { createResolver } from '../../../harness/schema/reading/resolver.ts'
import { forEachSubschema } from '../../../harness/schema/reading/walk.ts'
import type { Code } from '../codes.ts'
import { describeEdit } from '../describe.ts'
import { sortedJson } from '../sorted-json.ts'
import { unpaired } from '../unpaired.ts'
import type { LockedSkill } from './lock-file.ts'

/** A field goes by its name, which stays the same when a `$ref` is inlined. The skill itself goes by ''. */
interface NamedSchema {
  place: string
  schema: JsonObject
}

interface Note {
  place: string
  text: string
}

/** Changes to descriptions and defaults, which no validator sees. */
export function noteChanges(before: LockedSkill, after: LockedSkill): FindingDraft<Code>[] {
  const [earlier, later] = [fieldsOf(before), fieldsOf(after)]
  const descriptions = replacements(descriptionsOf(earlier), descriptionsOf(later))
  const defaults = replacements(defaultsOf(earlier), defaultsOf(later))
  return [
    ...descriptions.map(({ place, was, text }): FindingDraft<Code> => ({
      code: 'description-changed',
      place,
      message: `In the description${place && ` of "${place}"`}, ${describeEdit(was, text)}.`,
      diff: [
        { label: 'locked', text: was },
        { label: 'now', text },
      ],
    })),
    ...defaults.map(({ place, was, text }): FindingDraft<Code> => ({
      code: 'default-changed',
      place,
      message: `The default of "${place}" went from ${clip(was, 80)} to ${clip(text, 80)}.`,
    })),
  ]
}

function fieldsOf({ description, inputSchema }: LockedSkill): NamedSchema[] {
  const fields: NamedSchema[] = [{ place: '', schema: { description } }]
  const resolver = createResolver(inputSchema)
  forEachSubschema(inputSchema, ({ properties }) => {
    for (const [place, property] of Object.entries(objectOf(properties))) {
      const schema = resolver.resolve(property)
      fields.push({ place, schema })
      if (isObject(schema.items)) fields.push({ place: `${place}[]`, schema: resolver.resolve(schema.items) })
    }
  })
  return fields
}

function descriptionsOf(fields: NamedSchema[]): Note[] {
  return fields.map(({ place, schema }) => ({
    place,
    text: textOf(schema.description).replace(/\s+/g, ' ').trim(),
  }))
}

/** Schema generators differ on whether they write a default, and on `null` for none. */
function defaultsOf(fields: NamedSchema[]): Note[] {
  return fields
    .filter(({ schema }) => schema.default != null)
    .map(({ place, schema }) => ({ place, text: sortedJson(schema.default) }))
}

/** A new text where an old one went. Fields may share a name, so a text that only came or went is no change. */
function replacements(before: Note[], after: Note[]): (Note & { was: string })[] {
  const keyOf = ({ place, text }: Note): string => `${place}\n${text}`
  const known = new Set(before.map(keyOf))
  const gone = groupBy(unpaired(before, after, keyOf), ({ place }) => place)
  return after
    .filter((note) => !known.has(keyOf(note)) && gone.has(note.place))
    .map((note) => ({ ...note, was: gone.get(note.place)![0]!.text }))
}
