import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** Runs a command as a container or stock Ubuntu 24.04 would: with no way to make a namespace. */
export const withoutNamespaces = (() => {
  const closing = 'echo 0 > /proc/sys/user/max_user_namespaces'
  const dropping = 'exec setpriv --bounding-set=-sys_admin --inh-caps=-all "$@"'
  try {
    execFileSync('unshare', ['-Ur', 'true'], { stdio: 'ignore' })
    // The limit belongs to the new namespace alone.
    return ['unshare', '-Ur', 'sh', '-c', `${closing}; ${dropping}`, 'sh']
  } catch {
    return []
  }
})()

/** Every file under a folder, with its mode and a hash. */
export function fingerprint(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return names
    .filter((name) => !/(^|\/)reports(\/|$)/.test(name))
    .map((name) => {
      const stats = lstatSync(join(folder, name))
      const content = stats.isFile() ? readFileSync(join(folder, name)) : ''
      return `${name} ${stats.mode} ${createHash('sha1').update(content).digest('hex')}`
    })
    .sort()
}

/** A server that was running before the gate. It keeps each line that it gets, and answers it. */
export async function runningServer(answer = 'ok\n', { greeting = '', path = '' } = {}) {
  const lines: string[] = []
  const server = createServer((socket) => {
    socket.on('error', () => {}).write(greeting)
    socket.on('data', (bytes) => {
      lines.push(...bytes.toString().trim().split('\n'))
      socket.write(answer)
    })
  })
  await once(path ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { lines, port: (server.address() as { port: number }).port }
}
