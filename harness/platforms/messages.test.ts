import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Conversation } from './conversation.ts'
import * as discord from './discord/message.ts'
import * as slack from './slack/message.ts'

const seeded = { seed: 1, numRuns: 300 }
const awkward = fc.string({ unit: fc.constantFrom(...'a1 &<>;`{}"\\\n😀', 'amp', 'lt'), maxLength: 60 })

test('any JSON that an app posts is read as a message', () => {
  const key = fc.constantFrom(
    ...'content embeds fields components footer blocks type text elements attachments'.split(' '),
  )
  const body = fc.object({ key, values: [awkward, fc.constantFrom('section', 'header', null, 0)] })
  const property = fc.property(body, (posted) => {
    expect(discord.postOf('1', posted, []).text).toBeTypeOf('string')
    expect(slack.postOf('1', posted).text).toBeTypeOf('string')
  })
  fc.assert(property, seeded)
})

test('text that Slack escapes is read back as it was', () => {
  const plain = awkward.filter((text) => !slack.markup.test(text))
  fc.assert(
    fc.property(plain, (text) => slack.postOf('1', { text: slack.escaped(text) }).text === text),
    seeded,
  )
})

test('JSON that is split over fenced messages is read back whole', async () => {
  const property = fc.asyncProperty(awkward, fc.integer({ min: 1, max: 30 }), async (said, length) => {
    const conversation = new Conversation({ messageLimit: 2000 })
    const parts = JSON.stringify({ said }).match(new RegExp(`.{1,${length}}`, 'gsu'))!
    for (const [id, part] of parts.entries())
      conversation.add({ id: String(id), body: {}, text: `\`\`\`json\n${part}\n\`\`\`` })
    expect(await conversation.answer(0)).toMatchObject({ value: { said } })
  })
  await fc.assert(property, seeded)
})

test.for([
  [{ content: '😀'.repeat(2000) }, undefined],
  [{ embeds: [{ description: 'a'.repeat(4096) }] }, undefined],
  [
    { embeds: [{ description: 'a'.repeat(4097) }] },
    "has 4097 characters in an embed's description, where the limit is 4096",
  ],
  [
    { embeds: Array(2).fill({ description: 'a'.repeat(3001) }) },
    'has 6002 characters in its embeds, where the limit is 6000',
  ],
] as const)("Discord's limits, case %#", ([message, rejection]) => {
  expect(discord.postOf('1', message, []).rejection).toBe(rejection)
})

test('Slack takes 50 blocks', () => {
  const rejectionOf = (count: number) =>
    slack.postOf('1', { blocks: Array(count).fill({ type: 'divider' }) }).rejection
  expect([rejectionOf(50), rejectionOf(51)]).toEqual([undefined, 'has 51 blocks, where the limit is 50'])
})

const display = (length) => ({ type: 10, content: 'a'.repeat(length) })
const row = (...ids) => ({ type: 1, components: ids.map((id) => ({ type: 2, label: 'Go', custom_id: id })) })
const v2 = (...components) => ({ flags: 1 << 15, components })

test.for([
  [v2(display(2000), { type: 17, components: [display(2000)] }), undefined],
  [v2(display(2000), { type: 17, components: [display(2001)] }), /4001 characters in its components/],
  [v2(...Array(40).fill(display(1))), undefined],
  [v2({ type: 17, components: Array(40).fill(display(1)) }), /41 components/],
  [{ components: [display(1)] }, /without the flag/],
  [{ content: 'Pick.', components: [row('a', 'b')] }, undefined],
  [{ content: 'Pick.', components: [row('a'), row('a')] }, /one custom_id/],
  [{ content: 'Pick.', components: [row(...'abcdef')] }, /6 buttons/],
] as const)("Discord's components, case %#", ([message, rejection]) => {
  expect(discord.postOf('1', message, []).rejection).toEqual(rejection && expect.stringMatching(rejection))
})

test.for([
  [{ text: '' }, 'is empty'],
  [{ blocks: [{ type: 'image', image_url: 'https://a.invalid/a.png', alt_text: 'A' }] }, undefined],
  [{ blocks: [{ type: 'section', text: 'Hi' }] }, 'has a section whose text is no text object'],
  [{ blocks: [{ type: 'section', fields: [{ type: 'mrkdwn', text: 'Hi' }] }] }, undefined],
  [{ blocks: [{ type: 'context', elements: [] }] }, 'has an empty context block'],
] as const)("the form of Slack's messages, case %#", ([message, rejection]) => {
  expect(slack.postOf('1', message).rejection).toBe(rejection)
})

test.for([
  ['Working on it…', true],
  ['正在查询，请稍候…', true],
  ['⏳ 处理中...', true],
  ['订单处理中', false],
  ['服务繁忙，请稍后重试', false],
] as const)('whether %j only asks for patience', ([text, is]) => {
  expect(new Conversation({ messageLimit: 2000 }).isPlaceholder(text)).toBe(is)
})
