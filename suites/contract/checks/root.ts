import { isObject } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { preview } from '../../../harness/evidence/text.ts'
import type { Draft } from '../codes.ts'

/** A function without parameters may leave its schema out, except on MCP. */
export function* rootNotObject({ inputSchema }: Skill, isMcp: boolean): Generator<Draft> {
  const code = 'root-not-object'
  if (inputSchema == null) {
    if (isMcp) yield { code, message: 'It declares no inputSchema, which MCP requires.' }
  } else if (!isObject(inputSchema))
    yield { code, message: `Its input schema is ${preview(inputSchema)}, not a schema of an object.` }
  else if (inputSchema.type === undefined)
    yield { code, message: 'The root of its input schema does not say "type": "object".' }
  else if (inputSchema.type !== 'object')
    yield { code, message: `The root of its input schema has the type ${preview(inputSchema.type)}.` }
}
