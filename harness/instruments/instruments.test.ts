import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { http, HttpResponse } from 'msw'
import { describe, expect, it, onTestFinished } from 'vitest'
import { startProbe } from '../../tests/support/probe.ts'

async function loopbackService(idleMs = 60_000) {
  const seen = []
  const server = createServer({ connectionsCheckingInterval: 50 }, (request, response) => {
    seen.push(request.url)
    request.resume().on('end', () => response.end('real'))
  })
  server.keepAliveTimeout = server.headersTimeout = idleMs
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, seen }
}

const echo = http.post('https://api.shop.invalid/orders', async ({ request }) =>
  HttpResponse.text(`mock ${await request.text()}`),
)

// Third-party Python clients are covered where they are installed: SKILLGATE_TEST_PYTHON names that interpreter.
const thirdParty = process.env.SKILLGATE_TEST_PYTHON
  ? ['requests', 'httpx', 'httpx_async', 'aiohttp', 'uvloop']
  : []
const runtimes = [
  {
    runtime: 'node',
    clients: ['fetch', 'http', 'undici'],
    others: ['tcp', 'udp', 'lookup', 'resolve', 'worker', 'child', 'python-child'],
  },
  {
    runtime: 'python',
    clients: ['urllib', 'asyncio', ...thirdParty],
    others: ['tcp', 'udp', 'lookup', 'child'],
  },
]

describe.each(runtimes)('$runtime', ({ runtime, clients, others }) => {
  it('refuses every way out while the guard is on, and lets loopback through', async () => {
    const service = await loopbackService()
    const { instruments, ask } = await startProbe(runtime)
    expect(instruments.attached()).toBe(true)
    for (const client of [...clients, ...others]) {
      const host = `${client.replace('_', '-')}.invalid`
      expect(await ask(client, `https://${host}/`), client).toMatch(/^failed/)
      expect(instruments.takeConnections(), client).toEqual([{ host, allowed: false }])
    }
    for (const client of clients) expect(await ask(client, service.url), client).toBe('200 real')
    expect(instruments.takeConnections()).toEqual([])
  })

  it('refuses nothing while the guard is off, and records an allowed host', async () => {
    const { instruments, ask } = await startProbe(runtime, { allowHosts: ['https://*.Open.invalid:443/'] })
    expect(await ask('lookup', 'https://api.open.invalid')).toMatch(/guard/)
    instruments.guard('allowed-hosts')
    expect(await ask('lookup', 'https://api.open.invalid')).not.toMatch(/guard/)
    expect(instruments.takeConnections()).toEqual([{ host: 'api.open.invalid', allowed: true }])
    expect(await ask('lookup', 'https://other.invalid')).toMatch(/guard/)
    instruments.takeConnections()
    instruments.guard('off')
    expect(await ask('lookup', 'https://other.invalid')).not.toMatch(/guard/)
    expect(instruments.takeConnections()).toEqual([])
  })

  it('answers a mocked host, guard or no guard, and records the request', async () => {
    const { instruments, ask } = await startProbe(runtime, { upstreams: [echo] })
    for (const client of clients) {
      instruments.guard(client === clients[0] ? 'off' : 'loopback')
      const { result, requests } = await instruments.upstreams.record(() =>
        ask(client, 'https://api.shop.invalid/orders?a=1'),
      )
      expect(result, client).toBe('200 mock héllo')
      expect(requests, client).toMatchObject([
        {
          method: 'POST',
          url: 'https://api.shop.invalid/orders?a=1',
          body: 'héllo',
          skill: 'probe',
          faulted: false,
        },
      ])
    }
    expect(instruments.takeConnections()).toEqual([])
    expect(await ask(clients[0], 'https://api.shop.invalid/other')).toMatch(/^501/)
    expect(instruments.takeConnections()).toMatchObject([
      { host: 'api.shop.invalid', allowed: false, unmocked: expect.stringContaining('POST /other') },
    ])
  })

  it('sends faults to mocks and to loopback, on connections that are already open too', async () => {
    const service = await loopbackService()
    const { instruments, ask } = await startProbe(runtime, { upstreams: [echo] })
    const expected = {
      503: /^503/,
      429: /^429/,
      401: /^401/,
      reset: /^failed/,
      'not-json': /^200 </,
      'wrong-shape': /^200 {/,
    }
    for (const client of clients) {
      for (const url of [service.url, 'https://api.shop.invalid/orders']) {
        for (const [fault, answer] of Object.entries(expected)) {
          expect(await ask(client, url), `${client} before ${fault}`).toMatch(/^200 (real|mock)/)
          const { result, requests } = await instruments.upstreams.withFault(fault, () => ask(client, url))
          expect(result, `${client} ${fault} ${url}`).toMatch(answer)
          expect(requests, `${client} ${fault} ${url}`).toMatchObject([{ faulted: true, body: 'héllo' }])
        }
      }
    }
    expect(service.seen).toHaveLength(clients.length * Object.keys(expected).length)
  })

  it('fails only the first requests when told so, spares token endpoints, and hangs', async () => {
    // The hang must outlast the service's patience with an idle connection.
    const { url, seen } = await loopbackService(300)
    const { instruments, ask } = await startProbe(runtime, { faultTokenEndpoints: ['*/named/token'] })
    const [client] = clients
    const { result } = await instruments.upstreams.withFault(
      '503',
      async () => [
        await ask(client, `${url}/oauth/token`),
        await ask(client, `${url}/named/token`),
        await ask(client, url),
      ],
      { times: 1 },
    )
    expect(result.map((answer) => answer.slice(0, 3))).toEqual(['200', '503', '200'])
    const hung = await instruments.upstreams.withFault('hang', () => ask('impatient', `${url}/hung`))
    expect(hung).toMatchObject({
      result: expect.stringMatching(/^failed.*time/i),
      requests: [{ faulted: true }],
    })
    expect(seen).not.toContain('/hung')
  })

  it('lets reads through a fault that is only for writes', async () => {
    const { url } = await loopbackService()
    const { instruments, ask } = await startProbe(runtime)
    const both = async () => [await ask('get', url), await ask(clients[0], url)]
    const { result } = await instruments.upstreams.withFault('503', both, { only: 'writes' })
    expect(result.map((answer) => answer.slice(0, 3))).toEqual(['200', '503'])
  })

  it('shows retained memory, and not garbage', async () => {
    const { instruments, ask, pid } = await startProbe(runtime)
    const growthAfter = async (action) => {
      const [before] = await instruments.retainedMemory()
      await ask(action, 'https://unused.invalid')
      const [after] = await instruments.retainedMemory()
      expect(after.pid).toBe(pid)
      return after.bytes - before.bytes
    }
    await expect.poll(() => instruments.retainedMemory(), { timeout: 30_000 }).toHaveLength(1)
    expect(await growthAfter('churn')).toBeLessThan(1_000_000)
    expect(await growthAfter('leak')).toBeGreaterThan(9_000_000)
  })

  it('does not keep a process alive', async () => {
    const { finish } = await startProbe(runtime, { upstreams: [echo] })
    expect(await finish()).toBe(0)
  })
})

it('cuts a connection to an outside host that was opened before the guard came on', async () => {
  const { url, seen } = await loopbackService()
  const { instruments, ask } = await startProbe('node')
  instruments.guard('off')
  expect(await ask('kept', url)).toContain('200 OK')
  instruments.guard('loopback')
  expect(await ask('kept', url)).toMatch(/^failed.*guard/)
  expect(instruments.takeConnections()).toEqual([{ host: 'kept.invalid', allowed: false }])
  expect(seen).toHaveLength(1)
})

it.each([
  [[], 'off', true],
  [[], 'loopback', false],
  [['open.invalid'], 'loopback', true],
])(
  "with allowHosts %j and the guard at %s, trusts the machine's authorities: %s",
  async (allowHosts, mode, trusts) => {
    const { instruments } = await startProbe('node', { allowHosts })
    instruments.guard(mode)
    const bundle = readFileSync(instruments.environment({}).SSL_CERT_FILE, 'utf8')
    expect(bundle.match(/BEGIN CERTIFICATE/g).length > 1).toBe(trusts)
  },
)
