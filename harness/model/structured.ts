import { z } from 'zod'
import { parseJson } from '../core/json.ts'
import type { ChatRequest, Complete } from './endpoint.ts'

const tries = 3

/** The JSON object in an answer that may have prose or a code fence around it. */
function objectIn(text: string): unknown {
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
}

/** Asks for JSON of one shape, and says what was wrong when something else comes back. */
export async function completeAs<Answer>(
  complete: Complete,
  request: ChatRequest,
  shape: z.ZodType<Answer>,
  { strict = true } = {},
): Promise<Answer | undefined> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape)
  const format = { type: 'json_schema', json_schema: { name: 'answer', schema, strict } } as const
  let { messages } = request
  for (let attempt = 0; attempt < tries; attempt++) {
    const { text } = await complete({ ...request, messages, response_format: format })
    const parsed = shape.safeParse(objectIn(text))
    if (parsed.success) return parsed.data
    messages = [
      ...request.messages,
      { role: 'assistant', content: text || '(nothing)' },
      {
        role: 'user',
        content: `Answer again, with only JSON that fits this schema: ${JSON.stringify(schema)}`,
      },
    ]
  }
  return undefined
}
