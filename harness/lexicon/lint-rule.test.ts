import { expect, test } from 'vitest'
import { matchesProse } from '../../scripts/lint-rules.ts'

test.each([
  [/not found/, true],
  [/busy|locked|conflict/, true],
  [/失败/, true],
  [/^(?:error|invalid|missing)/i, true],
  [/^(?:PUT|PATCH|DELETE)$/, false],
  [/^(?:name|title|key)$/, false],
  [/(?:dist|build|out)\/|\.(?:json|yaml|toml)$/, false],
  [/^async def call\(/, false],
  [/^async def call\(|no such skill/, true],
  [/\p{sc=Han}+ \d{4}/u, false],
])('%s is a pattern over prose: %s', (pattern, expected) =>
  expect(matchesProse({ pattern: pattern.source, flags: pattern.flags })).toBe(expected),
)
