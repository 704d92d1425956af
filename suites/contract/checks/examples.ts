import type { Violation } from '../../../harness/core/inputs.ts'
import { type JsonObject, placeOf } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { listOf } from '../../../harness/schema/reading/keywords.ts'
import type { Draft } from '../codes.ts'
import type { CompiledSkill } from '../subject.ts'

export function* examplesBreakingSchema({ skill, validator, places }: CompiledSkill): Generator<Draft> {
  const code = 'example-breaks-schema'
  for (const example of skill.examples) {
    const [violation] = validator.violations(example)
    if (violation)
      yield { code, input: example, message: `An example of its arguments ${broken(violation)}.` }
  }
  const nullByDefault: string[] = []
  for (const { path, schemas } of places)
    for (const schema of schemas)
      for (const [kind, value] of valuesShownBy(schema)) {
        const [violation] = validator.violations(value, schema)
        if (!violation) continue
        const place = placeOf(path)
        const message = `${kind} of ${place || 'its arguments'}, ${preview(value)}, ${broken(violation)}.`
        if (kind === 'The default' && value === null) nullByDefault.push(place)
        else yield { code, place, message }
      }
  // Python's `title: str = None` is a habit, so a skill that has it in ten fields gets one finding.
  const [place] = nullByDefault
  if (place !== undefined)
    yield {
      code,
      place,
      message: `The default is null, which the schema forbids, for ${nullByDefault.join(', ')}.`,
    }
}

function* valuesShownBy(schema: JsonObject): Generator<[kind: 'The default' | 'An example', value: unknown]> {
  if (schema.default !== undefined) yield ['The default', schema.default]
  for (const example of listOf(schema.examples)) yield ['An example', example]
  if (schema.example !== undefined) yield ['An example', schema.example]
}

function broken({ path, keyword, expected }: Violation): string {
  if (keyword === 'required') return `lacks ${placeOf(path)}`
  return `breaks "${keyword}": ${preview(expected)}${path.length > 0 ? ` at ${placeOf(path)}` : ''}`
}
