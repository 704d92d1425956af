import { expect, test } from 'vitest'
import { project } from './support/gate.ts'
import { harmless } from './support/library.ts'
import { opened } from './support/opened.ts'

const library = `export default {
  skills: () => [{ name: 'act', annotations: ${JSON.stringify(harmless)} }],
  call(_, { how, n }) {
    if (how === 'crash') process.exit(1)
    if (how === 'hang') return new Promise(() => {})
    if (how === 'throw') throw new Error('no')
    if (how === 'large') return String(n).padEnd(600_000)
    if (how === 'unawaited') return { price: Promise.resolve(n) }
    if (how === 'set') return { tags: [new Set([n])] }
    if (how === 'empty') return { tags: new Set(), at: new Date(0), more: {} }
    return { n }
  },
}`

/** The outcomes of 200 calls, once the skill has had the chance to show that it is instant. */
function afterWarmUp(howAt: (n: number) => string | undefined) {
  const calls = (how?: typeof howAt) =>
    Array.from({ length: 200 }, (_, n) => ({ skill: 'act', args: { how: how?.(n), n } }))
  return opened(
    project({ 'lib.mjs': library }),
    'lib.mjs',
    async (running) => {
      for (let round = 0; round < 30; round++) await running.callEach(calls())
      return { outcomes: await running.callEach(calls(howAt)), crashes: running.takeCrashes() }
    },
    { timeout: '3s' },
  )
}

test.each([
  ['crash', 'crashed'],
  ['hang', 'timed-out'],
  ['throw', 'threw'],
])('a %s among instant calls is blamed on its own call', async (how, kind) => {
  const { outcomes } = await afterWarmUp((n) => (n === 70 ? how : undefined))
  const expected = outcomes.map((_, n) => (n === 70 ? kind : `{"n":${n}}`))
  expect(outcomes.map((outcome) => (outcome.kind === 'ok' ? outcome.text : outcome.kind))).toEqual(expected)
  expect(outcomes).toHaveLength(200)
})

test('answers that are past the size limit only together are all read', async () => {
  const { outcomes, crashes } = await afterWarmUp((n) => (n < 64 ? 'large' : undefined))
  expect(outcomes.slice(0, 64).map(({ text }) => Number(text))).toEqual([...Array(64).keys()])
  expect(crashes).toEqual([])
})

test('what JSON would turn into {} is noted, unless it is empty', async () => {
  const { outcomes } = await afterWarmUp((n) => ['unawaited', 'set', 'empty'][n])
  expect(outcomes.slice(0, 3).map((outcome) => outcome.kind === 'ok' && outcome.flaw?.detail)).toEqual([
    'price is a Promise, which becomes {}',
    'tags[] is a Set, which becomes {}',
    undefined,
  ])
})
