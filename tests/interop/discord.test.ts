import { expect, test } from 'vitest'
import { fixture } from '../support/gate.ts'
import { gate } from '../support/platforms.ts'

test('a discord-hono app that answers with a file passes', async () => {
  const source = `import { createServer } from 'node:http'
    import { buffer } from 'node:stream/consumers'
    import { DiscordHono } from ${JSON.stringify(`${import.meta.dirname}/node_modules/discord-hono/dist/index.mjs`)}
    const app = new DiscordHono().command('echo', (c) =>
      c.res('Here it is.', { name: 'answer.json', blob: new Blob([JSON.stringify({ said: c.var.text })]) }))
    createServer(async (request, response) => {
      const { method, headers } = request
      const body = method === 'POST' ? await buffer(request) : undefined
      const answer = await app.fetch(new Request('http://127.0.0.1/', { method, headers, body }), process.env)
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text())
    }).listen(process.env.PORT, '127.0.0.1')`
  const config = {
    target: fixture('platforms/library.ts'),
    platforms: { discord: { start: ['node', 'app.mjs'] } },
  }
  const { report, exitCode, output } = await gate('protocol', config, { 'app.mjs': source })
  expect([report.findings, exitCode], output).toEqual([[], 0])
  expect(report.skills[0].succeeded).toBeGreaterThan(2)
})
