import { isObject, type JsonObject } from '../../../core/json.ts'
import { declaredSchemaOf, nameOf } from '../../declarations.ts'
import { isStandardSchema, withJsonSchema } from '../standard-schema.ts'
import { Refusal } from '../answers.ts'
import type { Framework } from './framework.ts'

type Tool = JsonObject & { execute(args: unknown): unknown }

/** Declarations that each carry an `execute(args)`, with a JSON Schema or a schema of zod's kind. */
export const plain: Framework = {
  name: 'tool objects',
  owns: (tool) => typeof tool.execute === 'function' && declaredSchemaOf(tool) !== undefined,
  open: async () => async (tool: Tool, key) => {
    const schema = [declaredSchemaOf(tool)].find(isStandardSchema)
    const name = [nameOf(tool), tool.id, key].find((candidate) => typeof candidate === 'string') as string
    return {
      declaration: withJsonSchema({ ...tool, name }),
      hasHandler: true,
      async call(args) {
        const verdict = (await schema?.['~standard'].validate(args)) ?? { value: args }
        if (!verdict.issues) return tool.execute(verdict.value)
        const problems = verdict.issues.map(({ path = [], message }) => {
          const place = path.map((step) => String(isObject(step) ? step.key : step)).join('.')
          return place ? `${place}: ${message}` : message
        })
        return new Refusal(problems.join('\n'))
      },
    }
  },
}
