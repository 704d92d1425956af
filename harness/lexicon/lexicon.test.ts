import { expect, test } from 'vitest'
import { placeholderInMessage } from './answers.ts'
import { notFound } from './failures.ts'
import { isTerse, says } from './language.ts'
import { speltNumbers } from './numerals.ts'
import { openingWords } from './verbs.ts'

test.each([
  ['No such order', 'yes'],
  ['订单不存在', 'yes'],
  ['The order is not paid', 'no'],
  ['订单未支付', 'no'],
  ['Tilausta ei löytynyt', 'unknown'],
])('"%s" says not found: %s', (text, expected) => expect(says(notFound, text)).toBe(expected))

test.each([
  ['Deletes a note by its id.', true],
  ['根据编号删除一条笔记', true],
  ['Maximum number of results to return', true],
  ['Cancels it at month end', false],
  ['A new land blanks the region', false],
  ['月底取消套餐', false],
])('"%s" leaves no room for a rule: %s', (text, expected) => expect(isTerse(text)).toBe(expected))

test.each([
  ['Order undefined was not found', true],
  ['{ "expected": "array", "received": "undefined" }', false],
])('"%s" has a placeholder: %s', (text, expected) => expect(placeholderInMessage.test(text)).toBe(expected))

test('numbers are read in words', () => {
  expect(speltNumbers('不得少于十五分钟，最多一百二十')).toEqual([15, 120])
  expect(speltNumbers('at least twenty-five')).toEqual([25])
})

test('a description gives the verb and the noun that a name lacks', () => {
  expect(openingWords('Deletes the note for good.')).toEqual(['delete', 'note'])
  expect(openingWords('按编号删除一条笔记')).toEqual(['delete', 'note'])
})
