import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, test } from 'vitest'
import { reservePort } from './ports.ts'

test('ports that nobody listens on yet are given once, and lie below those that the system hands out', async () => {
  // Without the claims, 400 draws from this range would all but surely repeat one.
  const reserved = await Promise.all(Array.from({ length: 400 }, reservePort))
  const ports = reserved.map(({ port }) => port)
  for (const { release } of reserved) release()
  expect(new Set(ports).size).toBe(400)
  expect(Math.max(...ports)).toBeLessThan(32_768)
})

test('an app can take its port for both TCP and UDP', async () => {
  const { port, release } = await reservePort()
  const server = createServer().listen(port, '127.0.0.1')
  const socket = createSocket('udp4').bind(port, '127.0.0.1')
  await Promise.all([once(server, 'listening'), once(socket, 'listening')])
  expect([server.address(), socket.address()]).toMatchObject([{ port }, { port }])
  server.close()
  socket.close()
  release()
})
