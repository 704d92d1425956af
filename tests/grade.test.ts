import { expect, test } from 'vitest'
import { project, skillgate } from './support/gate.ts'

function grade(name: string, content: string, ...flags: string[]) {
  return skillgate(['grade', name, ...flags], { cwd: project({ [name]: content }) })
}

const jsonLines = (...entries: object[]) => entries.map((entry) => JSON.stringify(entry)).join('\n')

test('plain lines, as Windows saves them, are graded on what needs no context', async () => {
  const { exitCode, stdout } = await grade(
    'm.txt',
    '\ufeffSomething went wrong\r\n\r\nage must be 18 or more\r\n',
  )
  expect(exitCode).toBe(1)
  expect(stdout).toMatch(/^error +1\/5 {2}line 1: Something went wrong$/m)
  expect(stdout).toMatch(/^pass +4\/5 {2}line 3: age must be 18 or more$/m)
  expect(stdout).toContain('For 2 messages, not checked')
})

test("JSON Lines give the kind, the field and its schema or the whole skill's", async () => {
  const age = { type: 'integer', minimum: 18 }
  const content = jsonLines(
    { message: 'age must be 18 or more', field: 'age', schema: age },
    { message: 'age is too low', kind: 'Bad-Input', field: 'age', schema: { properties: { age } } },
    { message: 'age is too low', field: 'age' },
    { message: 'The service is busy. Try later.', kind: 'service', status: 429 },
  )
  const { messages, verdict } = JSON.parse((await grade('m.jsonl', content, '--json')).stdout)
  expect(verdict).toBe('fail')
  expect(messages).toMatchObject([
    { grade: 5, notChecked: [] },
    { grade: 3, finding: { code: 'error-omits-rule', severity: 'error' } },
    { grade: 4, notChecked: [expect.stringContaining('no schema')] },
    { grade: 3, finding: { code: 'error-no-way-on' } },
  ])
})

test('a doubt fails only with --strict', async () => {
  const doubtful = jsonLines({ message: 'Something went wrong', kind: 'exception' })
  expect((await grade('m.jsonl', doubtful)).exitCode).toBe(0)
  expect((await grade('m.jsonl', doubtful, '--strict')).exitCode).toBe(1)
})

test.each([
  ['m.txt', '\n\n', 'holds no message'],
  ['m.jsonl', '{"message":"a"}\n{"message":', 'Line 2 of m.jsonl is not valid JSON'],
  ['m.jsonl', '{"message":"a","kind":"odd"}', '"kind" is "odd"'],
  ['m.jsonl', '{"text":"a"}', '"message" is missing'],
  ['m.json', '["a"]', 'is a JSON array'],
])('%s with %j exits 2', async (name, content, complaint) => {
  const { exitCode, stderr } = await grade(name, content)
  expect(exitCode).toBe(2)
  expect(stderr).toContain(complaint)
})
