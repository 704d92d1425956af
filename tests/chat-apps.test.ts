import { expect, test } from 'vitest'
import { fixture } from './support/gate.ts'
import { gate, jiti } from './support/platforms.ts'

const target = fixture('platforms/library.ts')
const library = `const call = (text) => JSON.stringify({ said: text }).replace(/[&<>]/g, (c) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[c])`

/** Gates a Bolt app whose listener for `/echo` has this body. */
async function gateBolt(body) {
  const source = `import { App } from '@slack/bolt'
    ${library}
    const app = new App({ token: process.env.SLACK_BOT_TOKEN, signingSecret: process.env.SLACK_SIGNING_SECRET })
    app.command('/echo', async ({ command, ack, client, respond }) => {
      await ack()
      const [channel, answer] = [command.channel_id, call(JSON.parse(command.text).text)]
      ${body}
    })
    await app.start({ port: process.env.PORT, host: '127.0.0.1' })`
  const config = { target, timeout: '500ms', platforms: { slack: { start: ['node', 'app.mjs'] } } }
  const { report, exitCode } = await gate('protocol', config, { 'app.mjs': source })
  return { report, exitCode, codes: report.findings.map(({ code }) => code) }
}

test('a Bolt app that looks its caller up, streams and uploads is heard', async () => {
  const { codes, exitCode, report } = await gateBolt(`
    const { user } = await client.users.info({ user: command.user_id })
    const { channel: about } = await client.conversations.info({ channel })
    if (!user.profile.real_name || !about.name) return
    if (answer.length > 3000) return client.filesUploadV2({ channel_id: channel, content: answer, filename: 'a.json' })
    const stream = client.chatStream({ channel, thread_ts: '1.1', buffer_size: 4 })
    for (const piece of answer.match(/.{1,7}/gs)) await stream.append({ markdown_text: piece })
    await stream.stop()`)
  expect([codes, exitCode]).toEqual([[], 0])
  expect(report.skills[0].succeeded).toBe(report.skills[0].calls)
  expect(report.skills[0].calls).toBeGreaterThan(2)
})

test('an empty section is rejected', async () => {
  const blocks = `[{ type: 'section', text: { type: 'mrkdwn', text: '' } }]`
  expect((await gateBolt(`await respond({ blocks: ${blocks} }).catch(() => {})`)).codes).toEqual([
    'slack-message-invalid',
  ])
})

test('an app whose answer is never seen does not pass', async () => {
  const { exitCode, report } = await gateBolt(`await respond('正在处理，请稍候…')`)
  expect([exitCode, report.problems]).toEqual([
    2,
    [expect.stringContaining('no answer to any of them was seen')],
  ])
})

test('a Discord app is told of a second response, of an edit that pings and of a malformed message', async () => {
  const source = `import { verifyKey } from 'discord-interactions'
    import { send, serve } from ${JSON.stringify(fixture('platforms/serve.ts'))}
    const { DISCORD_PUBLIC_KEY, DISCORD_API_URL: api } = process.env
    serve(async ({ headers }, body, reply) => {
      if (!(await verifyKey(body, headers['x-signature-ed25519'], headers['x-signature-timestamp'], DISCORD_PUBLIC_KEY))) return reply(401)
      const { type, id, token, application_id, data } = JSON.parse(body)
      if (type === 1) return reply(200, { type: 1 })
      const respond = (response) => send(api + '/v10/interactions/' + id + '/' + token + '/callback', response)
      const webhook = api + '/v10/webhooks/' + application_id + '/' + token
      reply(202)
      await respond({ type: 4, data: { content: 'First.', allowed_mentions: { parse: [] } } })
      await respond({ type: 4, data: { content: 'Second.' } })
      await send(webhook + '/messages/@original', { content: data.options[0].value.slice(0, 1000) }, 'PATCH')
      await send(webhook, { flags: 1 << 15, content: 'Both.', components: [{ type: 10, content: 'Both.' }] })
    })`
  const config = { target, platforms: { discord: { start: [jiti, 'app.mjs'] } } }
  const { report } = await gate('protocol', config, { 'app.mjs': source })
  expect(report.findings.map(({ code }) => code).sort()).toEqual([
    'discord-echo-pings',
    'discord-message-invalid',
    'discord-response-invalid',
  ])
})
