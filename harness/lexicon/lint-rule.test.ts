import { expect, test } from 'vitest'
import { matchesProse } from '../../scripts/lint-rules.ts'

test.each([
  [/not found/, true],
  [/busy|locked|conflict/, true],
  [/失败/, true],
  [/^(?:PUT|PATCH|DELETE)$/, false],
  [/^(?:name|title|key)$/, false],
  [/\p{sc=Han}+ \d{4}/u, false],
])('%s is a pattern over prose: %s', (pattern, expected) =>
  expect(matchesProse(pattern.source)).toBe(expected),
)
