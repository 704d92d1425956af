import { expect, test } from 'vitest'
import { printable } from './text.ts'

test.each([
  '::error::x',
  '  ::stop-commands::x',
  'a ##[error]x',
  'a ##vso[task.complete]',
  "a ##teamcity[message text='x']",
])('the CI command %s does not survive printing', (command) => {
  expect(printable(`first\n${command}`)).not.toMatch(/^\s*::|##\w*\[/m)
})
