import { placeOf } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { textOf } from '../../../harness/schema/reading/keywords.ts'
import { compilePattern, PatternTimeout } from '../../../harness/schema/reading/patterns.ts'
import type { Draft } from '../codes.ts'
import type { CompiledSkill } from '../subject.ts'

const units = ['a', 'A', '9', 'aa ', 'a.', 'a-', 'a/', 'a,']

/** The generator sends no text that it cannot judge in time, so `arguments` would never show this hang. */
export function* slowPatterns({ places }: CompiledSkill): Generator<Draft> {
  for (const { path, schemas } of places)
    for (const pattern of schemas.map((schema) => textOf(schema.pattern)).filter(Boolean)) {
      const opening = /^\^([\w:/-]*)(?![?*{])/.exec(pattern)?.[1] ?? ''
      const text = units
        .map((unit) => `${opening}${unit.repeat(40)}\n!`)
        .find((miss) => isSlow(pattern, miss))
      if (text === undefined) continue
      const place = placeOf(path)
      const message = `The pattern of ${place}, ${preview(pattern)}, takes too long to refuse ${preview(text, 50)}.`
      yield { code: 'slow-pattern', place, message }
    }
}

function isSlow(pattern: string, text: string): boolean {
  try {
    compilePattern(pattern).test(text)
    return false
  } catch (error) {
    return error instanceof PatternTimeout
  }
}
