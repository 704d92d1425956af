import type { JsonObject } from '../../core/json.ts'
import { listOf, objectOf, textOf } from '../../schema/reading/keywords.ts'
import { serial } from '../ids.ts'
import type { ApiAnswer, ApiRequest } from '../stand-in.ts'
import type { Script } from './script.ts'

const now = (): number => Math.floor(Date.now() / 1000)

/** Content is a string or a list of text parts. */
function contentText(content: unknown): string {
  return typeof content === 'string'
    ? content
    : listOf(content)
        .map((part) => textOf(objectOf(part).text))
        .join('')
}

const eventStream = (events: string[]): ApiAnswer => ({
  status: 200,
  contentType: 'text/event-stream',
  text: events.map((event) => `${event}\n\n`).join(''),
})

function chatCompletion(script: Script, request: JsonObject): ApiAnswer {
  const turn = script.next(request, (id) => {
    const result = listOf(request.messages)
      .map(objectOf)
      .find((message) => message.tool_call_id === id)
    return result && contentText(result.content)
  })
  const said =
    turn.kind === 'say'
      ? { content: turn.text }
      : {
          content: null,
          tool_calls: [
            {
              index: 0,
              id: turn.id,
              type: 'function',
              function: { name: turn.name, arguments: turn.arguments },
            },
          ],
        }
  const message = { role: 'assistant', ...said }
  const ending = { index: 0, finish_reason: turn.kind === 'say' ? 'stop' : 'tool_calls' }
  const head = { id: `chatcmpl-${serial()}`, created: now(), model: request.model }
  if (!request.stream) {
    const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }
    return {
      status: 200,
      json: { ...head, object: 'chat.completion', choices: [{ ...ending, message }], usage },
    }
  }
  const chunks = [
    { index: 0, delta: message, finish_reason: null },
    { ...ending, delta: {} },
  ].map(
    (choice) => `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', choices: [choice] })}`,
  )
  return eventStream([...chunks, 'data: [DONE]'])
}

/** The events that build up one output item of the Responses API. */
function itemEvents(item: JsonObject): JsonObject[] {
  const at = { item_id: item.id, output_index: 0 }
  const [part] = listOf(item.content).map(objectOf)
  const [empty, filling] = part
    ? [
        { content: [] },
        [
          { type: 'response.content_part.added', ...at, content_index: 0, part: { ...part, text: '' } },
          { type: 'response.output_text.delta', ...at, content_index: 0, delta: part.text },
        ],
      ]
    : [{ arguments: '' }, [{ type: 'response.function_call_arguments.delta', ...at, delta: item.arguments }]]
  return [
    {
      type: 'response.output_item.added',
      output_index: 0,
      item: { ...item, ...empty, status: 'in_progress' },
    },
    ...filling,
    { type: 'response.output_item.done', output_index: 0, item },
  ]
}

function response(script: Script, request: JsonObject): ApiAnswer {
  const turn = script.next(request, (id) => {
    const result = listOf(request.input)
      .map(objectOf)
      .find((item) => item.type === 'function_call_output' && item.call_id === id)
    return result && contentText(result.output)
  })
  const content =
    turn.kind === 'say'
      ? {
          type: 'message',
          role: 'assistant',
          content: [{ type: 'output_text', text: turn.text, annotations: [] }],
        }
      : { type: 'function_call', call_id: turn.id, name: turn.name, arguments: turn.arguments }
  const item = { id: `item_${serial()}`, status: 'completed', ...content }
  const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 }
  const whole = {
    id: `resp_${serial()}`,
    object: 'response',
    created_at: now(),
    model: request.model,
    status: 'completed',
    output: [item],
    usage,
  }
  if (!request.stream) return { status: 200, json: whole }
  const events = [
    { type: 'response.created', response: { ...whole, status: 'in_progress', output: [] } },
    ...itemEvents(item),
    { type: 'response.completed', response: whole },
  ]
  return eventStream(
    events.map(
      (event, at) => `event: ${event.type}\ndata: ${JSON.stringify({ ...event, sequence_number: at })}`,
    ),
  )
}

/** OpenAI's Chat Completions and Responses APIs, streamed or not. */
export function answerAsModel(script: Script, { path, body }: ApiRequest): ApiAnswer {
  if (path.endsWith('/chat/completions')) return chatCompletion(script, body)
  if (path.endsWith('/responses')) return response(script, body)
  return { status: 404, json: { error: { message: `The stand-in model does not serve ${path}.` } } }
}
