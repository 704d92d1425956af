import { expect, test } from 'vitest'
import { sendInChunks } from '../../harness/system/chunks.ts'
import { fieldsInTurn } from './skill-fuzzer.ts'

test('when time runs out, each field has had its first input before any has a second', async () => {
  const inputs = ['a', 'b'].flatMap((field) => [1, 2, 3].map((n) => ({ args: field + n, path: [field] })))
  const sent = []
  const isComplete = await sendInChunks(fieldsInTurn(inputs), {
    budgetMs: 0,
    send: async (chunk) => chunk,
    judge: ({ args }) => sent.push(args),
  })
  expect([isComplete, sent]).toEqual([false, ['a1', 'b1']])
})
