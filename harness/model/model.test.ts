import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { HttpResponse } from 'msw'
import { afterEach, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { baseUrl, calls, fakeModel, refuses, says, throttles } from '../../tests/support/fake-model.ts'
import { fixture, project } from '../../tests/support/gate.ts'
import { configSchema, type Config } from '../core/settings/index.ts'
import { readCompletion } from './completion.ts'
import { createModel } from './model.ts'
import { completeAs } from './structured.ts'

const secrets = {
  find: () => undefined,
  mask: (text: string) => text.replaceAll('hunter2hunter2', '[secret]'),
}
const question = { system: 'Answer in JSON.', user: 'How many?', temperature: 0 }
const shape = z.object({ count: z.number() })
const skill = {
  name: 'files.read',
  description: 'Reads.',
  inputSchema: {},
  annotations: {},
  examples: [],
  disabled: false,
  declaration: {},
}

function open(judge: Partial<Config['judge']> = {}, root = project()) {
  return createModel(configSchema.parse({ judge: { model: 'm', baseUrl, ...judge } }).judge!, root, secrets)
}

const answered = (message, finish_reason = 'stop') =>
  HttpResponse.json({ choices: [{ message, finish_reason }] })

afterEach(() => vi.unstubAllEnvs())

test('asks for structured output and counts the tokens', async () => {
  const bodies = fakeModel(() => says({ count: 2 }))
  const model = await open()
  expect(await model.answer(question, shape)).toEqual({ count: 2 })
  expect(bodies[0]).toMatchObject({ model: 'm', response_format: { type: 'json_schema' } })
  expect(model.takeUsage()).toEqual({ requests: 1, cached: 0, inputTokens: 100, outputTokens: 10 })
})

test('sits out 429s', async () => {
  fakeModel((_, count) => (count < 4 ? throttles() : says({ count: 2 })))
  expect(await (await open()).answer(question, shape)).toEqual({ count: 2 })
})

test('asks again after bad JSON, and gives up after three tries', async () => {
  const answers = ['{"count":', '{"count":"two"}', '<think>{}</think>```json\n{"count":2}\n```']
  const bodies = fakeModel((_, count) => says(answers[count - 1] ?? 'No.'))
  const model = await open()
  expect(await model.answer(question, shape)).toEqual({ count: 2 })
  expect(await model.answer({ ...question, sample: 1 }, shape)).toBeUndefined()
  expect(bodies).toHaveLength(6)
})

test('gives up what an endpoint turns down, and remembers', async () => {
  const bodies = fakeModel((body) => {
    const unknown = ['response_format', 'temperature', 'max_completion_tokens'].find((key) => key in body)
    return unknown ? refuses(400, `Unsupported parameter: ${unknown}`) : says('Here: {"count":2}')
  })
  const model = await open()
  expect(await model.answer(question, shape)).toEqual({ count: 2 })
  const before = bodies.length
  await model.answer({ ...question, sample: 1 }, shape)
  expect(bodies.slice(before)).toEqual([expect.objectContaining({ max_tokens: 2000 })])
})

test('gives up structured output when an endpoint turns it down without saying why', async () => {
  fakeModel((body) => (body.response_format ? refuses(400, 'Bad request') : says({ count: 2 })))
  expect(await (await open()).answer(question, shape)).toEqual({ count: 2 })
})

test.each([
  ['a lost connection', () => HttpResponse.error(), /gave no answer: Connection error/],
  ['a wrong key', () => refuses(401, 'Incorrect key sk-mine'), /401 Incorrect key \[OPENAI_API_KEY\]/],
  ['a page that is no completion', () => HttpResponse.html('<p>Hi'), /not a chat completion/],
  ['a body that stalls', () => new HttpResponse(new ReadableStream()), /still stalling/],
  ['an answer that was all reasoning', () => answered({}, 'length'), /Raise judge.maxOutputTokens/],
])('%s is an error, and stops the questions in the queue', async (_, answer, message) => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-mine')
  const bodies = fakeModel(answer)
  const model = await open({ retries: 0, concurrency: 1, timeout: '2s' })
  const asked = [0, 1, 2].map((sample) => model.answer({ ...question, sample }, shape))
  await Promise.all(asked.map((answered) => expect(answered).rejects.toThrow(message)))
  expect(bodies).toHaveLength(1)
})

test('takes the endpoint from OPENAI_BASE_URL, and asks for a key where there is none', async () => {
  fakeModel(() => says({ count: 2 }))
  vi.stubEnv('OPENAI_API_KEY', '')
  vi.stubEnv('OPENAI_BASE_URL', '')
  await expect((await open({ baseUrl: undefined })).answer(question, shape)).rejects.toThrow(
    /set OPENAI_API_KEY/,
  )
  vi.stubEnv('OPENAI_BASE_URL', '127.0.0.1/v1')
  await expect((await open({ baseUrl: undefined })).answer(question, shape)).rejects.toThrow(/is no URL/)
  vi.stubEnv('OPENAI_BASE_URL', baseUrl)
  expect(await (await open({ baseUrl: undefined })).answer(question, shape)).toEqual({ count: 2 })
})

test('stays within the token budget and the concurrency', async () => {
  let [active, most] = [0, 0]
  const bodies = fakeModel(async () => {
    most = Math.max(most, ++active)
    await vi.waitUntil(() => most > 1)
    active--
    return says({ count: 2 })
  })
  const model = await open({ tokenBudget: 1000, maxOutputTokens: 100, concurrency: 2 })
  const asked = Array.from({ length: 20 }, (_, sample) => model.answer({ ...question, sample }, shape))
  const results = await Promise.allSettled(asked)
  expect(results.at(-1)).toMatchObject({ reason: { message: expect.stringContaining('judge.tokenBudget') } })
  expect(most).toBe(2)
  expect(bodies.length * 110).toBeLessThanOrEqual(1000)
})

test('a second run is answered from the cache, and neither holds a secret', async () => {
  const bodies = fakeModel(() => says('It was hunter2hunter2'))
  const root = project()
  const task = { system: 's', user: 'Log in with hunter2hunter2', skills: [skill] }
  const first = await open({}, root)
  const move = await first.act(task)
  await first.save()
  expect(await (await open({}, root)).act(task)).toEqual(move)
  expect(bodies).toHaveLength(1)
  expect(JSON.stringify(bodies) + readFileSync(join(root, 'skillgate.judge.json'), 'utf8')).not.toContain(
    'hunter2',
  )
})

test.each([
  ['{"formatVersion":2,"answers":{}}', /newer skillgate/],
  ['{"answers":[]}', /damaged/],
  ['<<<<<<< HEAD', /not valid JSON/],
])('the cache file %s is refused', async (content, message) => {
  await expect(open({}, project({ 'skillgate.judge.json': content }))).rejects.toThrow(message)
})

test('a name that the API does not take is renamed, and back', async () => {
  fakeModel(({ tools }) => calls(tools![0]!.function.name, '{"path":'))
  const move = await (await open()).act({ system: 's', user: 'u', skills: [skill] })
  expect(move).toEqual({ kind: 'call', skill: 'files.read', args: '{"path":' })
})

test('for a model with no tool calling, skills go in the prompt', async () => {
  const bodies = fakeModel(() => says({ tool: 'files.read', arguments: { path: 'a' } }))
  const move = await (await open({ toolCalls: 'prompt' })).act({ system: 's', user: 'u', skills: [skill] })
  expect(move).toEqual({ kind: 'call', skill: 'files.read', args: { path: 'a' } })
  expect(bodies[0]!.tools).toBeUndefined()
  expect(bodies[0]!.messages[0]!.content).toContain('"name":"files.read"')
})

test('once stopped, it sends nothing more', async () => {
  const model = await open({ concurrency: 1 })
  const bodies = fakeModel(() => (model.stop(), says({ count: 2 })))
  const results = await Promise.allSettled(
    [0, 1, 2].map((sample) => model.answer({ ...question, sample }, shape)),
  )
  expect(results.at(-1)!.status).toBe('rejected')
  expect(bodies).toHaveLength(1)
})

test('a cache of formatVersion 1 answers its questions with no request', async () => {
  const bodies = fakeModel(() => refuses(401, 'No key'))
  const model = await open({}, fixture('stored/judge'))
  const act = (user) => model.act({ system: 's', user, skills: [skill] })
  expect(await model.answer(question, shape)).toEqual({ count: 2 })
  expect(await act('Read ORD-1')).toEqual({ kind: 'call', skill: 'files.read', args: { id: 'ORD-1' } })
  expect(await act('What is the capital of Peru?')).toEqual({ kind: 'reply', text: 'Lima.' })
  expect(bodies).toEqual([])
})

test.each([
  [{ content: [{ type: 'thinking' }, { type: 'text', text: 'No.' }] }, { kind: 'reply', text: 'No.' }],
  [
    { content: null, refusal: 'No.' },
    { kind: 'reply', text: 'No.' },
  ],
  [
    { tool_calls: [{ function: { name: 'files_read', arguments: { path: 'a' } } }] },
    { kind: 'call', skill: 'files.read', args: { path: 'a' } },
  ],
])('the message %j is understood', async (message, move) => {
  fakeModel(() => answered(message))
  expect(await (await open()).act({ system: 's', user: 'u', skills: [skill] })).toEqual(move)
})

test('whatever a completion holds, it is read as text and counts, or refused', () => {
  const or = (usual) => fc.oneof({ arbitrary: usual, weight: 6 }, fc.jsonValue({ maxDepth: 2 }))
  const call = fc.record({ function: or(fc.record({ name: or(fc.string()), arguments: or(fc.json()) })) })
  const message = fc.record({
    content: or(fc.string()),
    tool_calls: or(fc.array(or(call), { maxLength: 2 })),
  })
  const body = fc.record({
    choices: or(fc.tuple(fc.record({ message: or(message) }))),
    usage: or(fc.record({ prompt_tokens: or(fc.nat()) })),
  })
  const read = fc.sample(body, { seed: 1, numRuns: 500 }).flatMap((each) => readCompletion(each) ?? [])
  expect(read.length).toBeGreaterThan(100)
  for (const { text, call: made, inputTokens = 0 } of read)
    expect([typeof text, typeof (made?.name ?? ''), inputTokens >= 0]).toEqual(['string', 'string', true])
})

test('an answer is found whole in any prose, and never in a part of itself', async () => {
  const prose = fc.string().map((text) => text.replace(/[{}]/g, ''))
  const answerIn = (text) =>
    completeAs(
      async () => readCompletion({ choices: [{ message: { content: text } }] })!,
      { messages: [] },
      z.object({ reason: z.string() }),
    )
  await fc.assert(
    fc.asyncProperty(
      fc.string(),
      prose,
      fc.string(),
      prose,
      fc.nat(),
      async (thought, before, reason, after, cut) => {
        const json = JSON.stringify({ reason })
        expect(await answerIn(`<think>${thought}</think>${before}${json}${after}`)).toEqual({ reason })
        expect(await answerIn(before + json.slice(0, cut % json.length))).toBeUndefined()
      },
    ),
    { seed: 1 },
  )
})

const afterFailure = {
  ...question,
  skills: [skill],
  failed: { call: { skill: skill.name, args: {} }, answer: 'No path.' },
}
const inventsCall = (body) => body.messages.some((message) => message.tool_calls)

test.each([
  [
    'reasoning_effort',
    (body) => body.reasoning_effort !== 'none',
    "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.",
  ],
  ['thought_signature', inventsCall, 'Function call is missing a thought_signature in functionCall parts.'],
  [
    'reasoning_content',
    inventsCall,
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
  ],
  [
    'enable_thinking',
    (body) => body.enable_thinking !== false,
    'enable_thinking must be set to false for non-streaming calls',
  ],
  ['tool_choice', (body) => 'tool_choice' in body, 'This model does not support this tool_choice'],
])('a reasoning model that complains of %s is asked as it needs', async (_, objects, complaint) => {
  const bodies = fakeModel((body) =>
    objects(body) ? refuses(400, complaint) : calls('files_read', { path: 'a' }),
  )
  expect(await (await open()).act(afterFailure)).toEqual({
    kind: 'call',
    skill: skill.name,
    args: { path: 'a' },
  })
  expect(bodies).toHaveLength(2)
  expect(JSON.stringify(bodies[1]!.messages)).toContain('No path.')
})

test("a model's reasoning is no part of its reply", async () => {
  fakeModel(() => says('<think>A stack trace.</think>\nIt failed.'))
  expect(await (await open()).act({ ...afterFailure, mustReply: true })).toEqual({
    kind: 'reply',
    text: 'It failed.',
  })
})
