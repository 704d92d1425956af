import type { Violation } from '../../../harness/core/inputs.ts'
import { placeOf } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { listOf } from '../../../harness/schema/reading/keywords.ts'
import type { Draft } from '../codes.ts'
import type { Subject } from '../subject.ts'

export function* examplesBreakingSchema({ skill, validator, places }: Subject): Generator<Draft> {
  const code = 'example-breaks-schema'
  for (const example of skill.examples) {
    const [violation] = validator.violations(example)
    if (violation)
      yield { code, input: example, message: `An example of its arguments ${broken(violation)}.` }
  }
  const nullByDefault: string[] = []
  for (const { path, schemas } of places)
    for (const schema of schemas) {
      const place = placeOf(path)
      const examples = [...listOf(schema.examples), schema.example]
      for (const [at, value] of [schema.default, ...examples].entries()) {
        const [violation] = value === undefined ? [] : validator.violations(value, schema)
        if (!violation) continue
        if (at === 0 && value === null) {
          nullByDefault.push(place)
          continue
        }
        const what = `${at === 0 ? 'The default' : 'An example'} of ${place || 'its arguments'}`
        yield { code, place, message: `${what}, ${preview(value)}, ${broken(violation)}.` }
      }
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

function broken({ path, keyword, expected }: Violation): string {
  if (keyword === 'required') return `lacks ${placeOf(path)}`
  return `breaks "${keyword}": ${preview(expected)}${path.length > 0 ? ` at ${placeOf(path)}` : ''}`
}
