import { expect, test } from 'vitest'
import { inputsFor, objectWith, scratch } from '../../../tests/support/inputs.ts'

const valueFor = (name: string, schema: object, description?: string) =>
  inputsFor(objectWith({ [name]: schema }), description ? { description } : {}).minimal()?.[name]

test.each([
  ['收件人邮箱', '', /@sample\.invalid$/],
  ['youxiang', '', /@sample\.invalid$/],
  ['to', '收件人的邮箱地址，不能为空', /@sample\.invalid$/],
  ['开始日期', '', /^\d{4}-03-\d\d$/],
  ['day_of', '出发日期（必填）', /^\d{4}-03-\d\d$/],
  ['at', '开会时间，格式 YYYY/MM/DD HH:mm', /^\d{4}\/03\/\d\d 10:00$/],
  ['d', 'As %Y%m%d', /^\d{4}03\d\d$/],
  ['where', '要查询的城市名称', /^北京$/],
  ['手机号', '', /^1\d{10}$/],
  ['unit', '温度单位，如 摄氏、华氏', /^摄氏$/],
  ['level', '可选值：高、中、低', /^高$/],
  ['报告', '文件路径，必须以 .md 结尾', new RegExp(`^${scratch}/.*\\.md$`)],
  ['page', '网页链接', /^https:\/\/sample\.invalid/],
  ['kind', '文件类型', /^sample/],
  ['remark', '如果留空则不记录', /^sample/],
])('%s, described as "%s", gets %s', (name, description, expected) =>
  expect(valueFor(name, { type: 'string', description })).toMatch(expected),
)

test('a docstring describes a field after a full-width colon', () => {
  expect(valueFor('to', { type: 'string' }, '发送通知。\n\n参数：\n    to（str）：收件邮箱')).toMatch(/@/)
})

test('an end comes after its start, and an id is known for one', () => {
  const text = { type: 'string' }
  const inputs = inputsFor(objectWith({ 开始时间: text, 结束时间: text, 订单号: text }))
  const { 开始时间, 结束时间 } = inputs.minimal()!
  expect(Date.parse(String(结束时间))).toBeGreaterThan(Date.parse(String(开始时间)))
  expect(inputs.fields.map(({ role }) => role)).toEqual(['time', 'time', 'id'])
})

test('a skill is not told to wait for long', () => {
  const inputs = inputsFor(objectWith({ 等待秒数: { type: 'integer' } }))
  expect([1, 3600].map((seconds) => inputs.isSafe(['等待秒数'], seconds))).toEqual([true, false])
})
