import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { create } from 'tar'
import { x } from 'tinyexec'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import type { Launcher } from '../core/launcher.ts'
import { ensureK6, findK6, fromRelease } from './k6.ts'

afterEach(() => vi.unstubAllEnvs())

const launcher = {
  root: '.',
  async run([program, ...args]: string[]) {
    const { exitCode, stderr } = await x(program!, args)
    return { code: exitCode, description: `exited with code ${exitCode}`, stderr }
  },
} as unknown as Launcher

/** Serves an archive laid out as the official ones are. */
async function release() {
  const source = project({ 'k6-v1.4.2-linux-amd64/k6': 'the program' })
  const bytes = await create({ gzip: true, cwd: source }, ['k6-v1.4.2-linux-amd64']).concat()
  const server = createServer((request, response) =>
    response.writeHead(request.url === '/k6.tar.gz' ? 200 : 404).end(bytes),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/k6.tar.gz`,
    sha256: createHash('sha256').update(bytes).digest('hex'),
  }
}

/** A machine whose PATH holds only a `mamba` that runs this script. */
function machineWith(script: string) {
  const folder = project({ mamba: `#!/bin/sh\nPATH=${process.env.PATH}\n${script}\n` })
  chmodSync(join(folder, 'mamba'), 0o755)
  vi.stubEnv('PATH', folder)
  vi.stubEnv('XDG_CACHE_HOME', folder)
  return join(folder, 'skillgate')
}

test('a release with the pinned checksum is unpacked', async () => {
  expect(readFileSync(await fromRelease(launcher, await release(), project()), 'utf8')).toBe('the program')
})

test('a release with another checksum is refused, and nothing of it is kept', async () => {
  const folder = project()
  await expect(
    fromRelease(launcher, { ...(await release()), sha256: '0'.repeat(64) }, folder),
  ).rejects.toThrow(/SHA-256/)
  expect(readdirSync(folder)).toEqual([])
})

test('a release that is not there is named', async () => {
  const { url, sha256 } = await release()
  await expect(fromRelease(launcher, { url: `${url}.old`, sha256 }, project())).rejects.toThrow(/HTTP 404/)
})

test('a missing k6 is installed once, and the user is told', async () => {
  const cache = machineWith('mkdir -p "$5/bin" && touch "$5/bin/k6" && chmod +x "$5/bin/k6"')
  const notice = vi.fn()
  expect(findK6()).toBeUndefined()
  for (let run = 0; run < 2; run++)
    expect(await ensureK6(launcher, undefined, notice)).toBe(join(cache, 'k6'))
  expect(notice.mock.calls).toEqual([[expect.stringContaining('conda-forge')]])
  expect(readdirSync(cache)).toEqual(['k6'])
})

test('a failed installation gives its cause and leaves nothing behind', async () => {
  const cache = machineWith('echo "no route to the channel" >&2; exit 1')
  await expect(ensureK6(launcher, undefined, () => {})).rejects.toThrow(
    /no route to the channel\nPut k6 on PATH/,
  )
  expect(readdirSync(cache)).toEqual([])
})

test('a setting that names no program is an error, not a reason to install', async () => {
  await expect(ensureK6(launcher, 'tools/k7', () => {})).rejects.toThrow('load.k6 names tools/k7')
})
