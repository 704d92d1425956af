import { expect, test } from 'vitest'
import { skillWith } from '../../tests/support/inputs.ts'
import { looksDestructive, looksReadOnly } from './effects.ts'

test("MCP's four defaults, sent for every tool, say nothing of one", () => {
  const annotations = {
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: false,
    openWorldHint: true,
  }
  const [read, remove] = ['read_file', 'delete_file'].map((name) => skillWith({}, { name, annotations }))
  expect([looksReadOnly(read), looksDestructive(read), looksDestructive(remove)]).toEqual([true, false, true])
  expect(looksDestructive({ ...read, annotations: { destructiveHint: true } })).toBe(true)
})
