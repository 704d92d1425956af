import { expect, test } from 'vitest'
import { Variation } from '../../../harness/oracle/comparer/index.ts'
import { Wording } from './wording.ts'

const answered = (value, args = {}) => ({
  call: { skill: 'book', args },
  outcome: { kind: 'ok' as const, text: JSON.stringify(value), value },
})

/** What the second words say wrongly, once the first have been seen. */
function contradictions([first, firstWords], [second, secondWords], variation = new Variation()) {
  const wording = new Wording(variation)
  wording.omissions(answered(first), firstWords)
  return wording
    .omissions(answered(second, { minutes: 90 }), secondWords)
    .flatMap(({ sure, left }) => (sure ? [left] : []))
}

const meeting = (minutes) => ({ title: '周会', minutes })

test.for([
  ['the default', [meeting(30), '周会，30 分钟'], [meeting(90), '周会，30 分钟'], [90]],
  ['another number', [meeting(30), '周会，30 分钟'], [meeting(90), '周会，9 分钟'], [90]],
  [
    'the default text',
    [{ room: '大会议室' }, '地点：大会议室'],
    [{ room: '天台' }, '地点：大会议室'],
    ['天台'],
  ],
  [
    'one digit, and its total',
    [{ n: 1, sum: 8 }, '1 for 8 euros'],
    [{ n: 3, sum: 24 }, '1 for 8 euros'],
    [3, 24],
  ],
  [
    "the library's sentence",
    [{}, ''],
    [{ note: '会议已建好，时长 90 分钟' }, '✅ 会议已建好，时长 30 分钟'],
    ['会议已建好，时长 90 分钟'],
  ],
] as const)('words that show %s contradict the result', ([, first, second, expected]) => {
  expect(contradictions([...first], [...second])).toEqual(expected)
})

test.for([
  ['another unit', [meeting(30), '周会，30 分钟'], [meeting(90), '周会，1 小时 30 分钟']],
  ['a rounded number', [meeting(30), '30 min'], [meeting(12.75), '13 min']],
  ['grouped digits', [meeting(30), '30 min'], [meeting(1200), '1,200 min']],
  ['a short form', [meeting(30), '30 views'], [meeting(1200), '1.2k views']],
  ['a digit of their own', [{ n: 1 }, 'Step 1: pay'], [{ n: 3 }, 'Step 1: pay']],
  ['a piece of a time', [{ at: '09:30', n: 30 }, '9点30分'], [{ at: '09:30', n: 90 }, '9点30分']],
  ['a cut text', [{ title: 'Planning' }, '[Planning]'], [{ title: 'Planning for May' }, '[Planning]']],
  ['a translated value', [{ state: 'open' }, '状态：open'], [{ state: 'done' }, '状态：已完成']],
] as const)('words with %s do not', ([, first, second]) => {
  expect(contradictions([...first], [...second])).toEqual([])
})

test("an id that varies in the library's sentence is set aside, and a figure that was sent is not", () => {
  const variation = new Variation()
  const note = (id, minutes) => ({ note: `Booked meeting ${id} for ${minutes} minutes` })
  variation.learn(note(1, 30), note(2, 30))
  const after = (minutes) =>
    contradictions([{}, ''], [note(3, 90), `OK! ${note(4, minutes).note}`], variation)
  expect([after(90), after(30)]).toEqual([[], [note(3, 90).note]])
})

test('only the words of a success that showed a value read as one', () => {
  const wording = new Wording(new Variation())
  wording.noteSuccess(answered(meeting(30)), '周会，30 分钟，编号 7')
  wording.noteSuccess(answered(meeting(30)), '收到')
  expect(['周会，30 分钟，编号 8', '收到', '时长太短'].map((words) => wording.readsAsSuccess(words))).toEqual(
    [true, false, false],
  )
})
