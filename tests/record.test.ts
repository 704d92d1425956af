import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { project, skillgate } from './support/gate.ts'

const key = 'k3y-Zq81mXw7Lp02'
const issued = 'issued-T0k3n-91xYw'

const library = `import json, os
from urllib.request import Request, urlopen
api = os.environ["API_URL"]
token = json.load(urlopen(api + "/login?key=" + os.environ["API_KEY"]))["access_token"]
tools = [{"name": "get_pet", "description": "Gets a pet.", "annotations": {"readOnlyHint": True},
          "parameters": {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}}]
def execute(name, args):
    return json.load(urlopen(Request(f"{api}/pets/{args['id']}", headers={"Authorization": "Bearer " + token})))
`

it('records the cases against an allowed host, masked, and replays them once it is gone', async () => {
  const server = createServer(({ url }, response) =>
    response.end(JSON.stringify(url.startsWith('/login') ? { access_token: issued } : { name: '小黑' })),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  const host = `127.0.0.1:${server.address().port}`
  const config = (name) => ({
    target: 'tools.py',
    env: { API_URL: `http://${host}`, API_KEY: key },
    cases: [{ skill: 'get_pet', args: { id: 7 }, expect: { result: { name } } }],
  })
  const cwd = project({
    'tools.py': library,
    'skillgate.config.json': config('小黑'),
    'wrong.json': config('Rex'),
  })

  expect((await skillgate(['record', '--allow-host', host], { cwd })).output).toContain('Stored 2 requests')
  const stored = readFileSync(join(cwd, 'skillgate.traffic.har'), 'utf8')
  expect(stored).toContain('小黑')
  expect(stored).not.toMatch(new RegExp(`${key}|${issued}`))

  const failed = await skillgate(['record', '--allow-host', host, '--config', 'wrong.json'], { cwd })
  expect(failed).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Nothing was stored') })
  expect(readFileSync(join(cwd, 'skillgate.traffic.har'), 'utf8')).toBe(stored)

  server.close().closeAllConnections()
  const { report, exitCode } = await skillgate(['run', '--suite', 'arguments'], { cwd })
  expect([exitCode, report.skills[0].succeeded > 0]).toEqual([0, true])
})

it('imports a HAR file, and keeps only the allowed hosts', async () => {
  const entry = (url) => ({
    request: { method: 'GET', url, headers: [{ name: 'Cookie', value: `sid=${issued}` }] },
    response: { status: 200, content: { text: '{}' } },
  })
  const har = JSON.stringify({
    log: { entries: ['https://a.invalid/x', 'https://ads.invalid/', 'data:,'].map(entry) },
  })
  const cwd = project({ 'saved.har': `\ufeff${har}`, 'tools.py': '', 'other.har': '{"log":{}}' })
  await skillgate(['record', 'tools.py', '--har', 'saved.har', '--allow-host', 'a.invalid'], { cwd })
  const { entries } = JSON.parse(readFileSync(join(cwd, 'skillgate.traffic.har'), 'utf8')).log
  expect(entries).toMatchObject([
    { request: { url: 'https://a.invalid/x', headers: [{ value: 'SKILLGATE-MASKED' }] } },
  ])
  expect((await skillgate(['record', 'tools.py', '--har', 'other.har'], { cwd })).stderr).toMatch(
    /not a HAR file/,
  )
})
