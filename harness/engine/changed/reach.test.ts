import { expect, test } from 'vitest'
import { skillsAt, startUp } from './reach.ts'

/** Each line ends with the skills that ran it, `*` for the start. The line with `@` is the changed one. */
function touched(text, isRemoval = false) {
  const rows = text.split('\n').map((line) => line.split('|'))
  const after = rows.findIndex(([code]) => code.includes('@'))
  const changed = [(isRemoval ? rows.splice(after, 1)[0] : rows[after])[0]]
  const skillsOf = (marks) => new Set([...marks].map((mark) => (mark === '*' ? startUp : mark)))
  const reach = new Map(rows.flatMap(([, marks], at) => (marks ? [[at + 1, skillsOf(marks)]] : [])))
  const hunk = { after, added: isRemoval ? [] : changed, removed: isRemoval ? changed : [] }
  return [
    ...skillsAt(
      hunk,
      rows.map(([code]) => code),
      reach,
    ),
  ]
    .map((name) => name || '*')
    .join('')
}

test.each([
  ['a line that ran', 'def f():|*\n  x = 1|ab\n  if x:|ab\n    @|a', 'a'],
  ['a branch that did not', 'def f():|*\n  if x:|a\n    @\n  return|a\ndef g():|*\n  return|b', 'a'],
  ['an else that did not', 'function f() {\n  if (x) {|a\n    y()|a\n  } else {\n    @\n  }\n}', 'a'],
  ['the rest of a statement', 'def f():|*\n  g(|b\n    @\n  )', 'b'],
  ['a function that nothing called', 'def f():|*\n  @\ndef g():|*\n  return|b', '*'],
  ['a constant', '@|*\ndef g():|*\n  return|b', '*'],
  ['one of the members of an object', 'const all = {|*\n  a: () => @,\n  b: () => { return 1 },|b\n}', '*'],
])('%s', (_, text, skills) => {
  expect(touched(text)).toBe(skills)
})

test('a removed check belongs to its own function, not to the next', () => {
  expect(touched('def f():|*\n  x = 1|a\n  @\ndef g():|*\n  return|b', true)).toBe('a')
})
