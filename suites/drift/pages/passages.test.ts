import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pageOf, passagesOnlyIn } from './passages.ts'

const rule = (limit) => `Send at most ${limit} messages.`

test('however sentences are ordered and broken into paragraphs, only the changed one is shown', () => {
  const layout = fc.array(fc.constantFrom(' ', '  ', '\u00a0', '\n', '\r\n\n', '\nUpdated 3 May 2026\n'), {
    minLength: 8,
  })
  const textOf = (limits, gaps) => limits.map((limit, at) => rule(limit) + gaps[at]).join('')
  fc.assert(
    fc.property(fc.array(fc.nat(3), { maxLength: 7 }), layout, layout, (limits, oneWay, another) => {
      const before = pageOf(textOf([...limits, 50], oneWay), [])
      const after = pageOf(textOf([40, ...limits.toReversed()], another), [])
      expect(passagesOnlyIn(before, after)).toEqual([{ heading: '', text: rule(50) }])
      expect(passagesOnlyIn(after, before)).toEqual([{ heading: '', text: rule(40) }])
    }),
    { seed: 1 },
  )
})

test('any text gives passages of one line each', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), (lines) => {
      for (const { passages } of pageOf(lines.join('\n'), lines.slice(0, 1)).sections)
        for (const passage of passages) expect(passage).toMatch(/^\S(.*\S)?$/)
    }),
    { seed: 1 },
  )
})

test('a page that is one long line is split too', () => {
  expect(pageOf(`${rule(5)} `.repeat(20_000), []).sections[0].passages).toHaveLength(20_000)
})
