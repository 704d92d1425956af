import { http, HttpResponse } from 'msw'
import { setupServer } from 'msw/node'
import { onTestFinished } from 'vitest'
import { knownMessages } from '../../suites/errors/judge/known-messages.ts'

export const baseUrl = 'https://model.invalid/v1'

export interface ChatBody {
  messages: { role: string; content: string; tool_calls?: unknown[] }[]
  tools?: { function: { name: string } }[]
  tool_choice?: string
  response_format?: { type: string }
  [key: string]: unknown
}

function completion(message: object) {
  return HttpResponse.json({
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: null, ...message } }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
  })
}

export const says = (content: unknown) =>
  completion({ content: typeof content === 'string' ? content : JSON.stringify(content) })

export const calls = (name: string, args: unknown) =>
  completion({
    tool_calls: [
      {
        id: 'c1',
        type: 'function',
        function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
      },
    ],
  })

export const refuses = (status: number, message: string) =>
  HttpResponse.json({ error: { message } }, { status })

/** It has no body: the client cancels one before it retries, and under msw that never settles. */
export const throttles = () => new HttpResponse(null, { status: 429, headers: { 'retry-after-ms': '1' } })

/** Answers the real openai client in this process until the test ends. Returns the requests as they come. */
export function fakeModel(answer: (body: ChatBody, count: number) => Response | Promise<Response>) {
  const bodies: ChatBody[] = []
  const server = setupServer(
    http.post(`${baseUrl}/chat/completions`, async ({ request }) => {
      const body = (await request.json()) as ChatBody
      return answer(body, bodies.push(body))
    }),
  )
  server.listen({ onUnhandledRequest: 'error' })
  onTestFinished(() => server.close())
  return bodies
}

/** A judge that knows the calibration set, and gives other messages the grade that `gradeOf` says. */
export function calibratedJudge(gradeOf: (message: string) => number) {
  return (body: ChatBody) => {
    const { message } = JSON.parse(body.messages[1]!.content)
    const isIn = (label: 'good' | 'bad') => knownMessages[label].some(({ text }) => text === message)
    const grade = isIn('good') ? 5 : isIn('bad') ? 1 : gradeOf(message)
    return says({ reason: 'It is so.', grade, rewrite: 'A better message.' })
  }
}
