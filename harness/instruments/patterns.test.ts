import { expect, it } from 'vitest'
import { isLoopback } from '../system/hosts.ts'
import { sparedPattern } from './faults.ts'
import { splitOrigin } from './patterns.ts'

it.each([
  'localhost',
  'LOCALHOST.',
  'app.localhost',
  '127.0.0.1',
  '127.9.9.9',
  '::1',
  '[::1]',
  '0:0:0:0:0:0:0:1',
  '::ffff:127.0.0.1',
  '::ffff:7f00:1',
  '0.0.0.0',
  '::',
  '',
])('%j is loopback', (host) => expect(isLoopback(host)).toBe(true))

it.each([
  'localhost.example.invalid',
  'notlocalhost',
  '127.0.0.1.example.invalid',
  '192.0.2.1',
  '::ffff:192.0.2.1',
  '2001:db8::1',
  '::2',
  '::10',
  '1::',
  '1127.0.0.1',
])('%j is not', (host) => expect(isLoopback(host)).toBe(false))

it('reads a host however the user wrote it', () => {
  expect(splitOrigin(' https://API.shop.invalid:8443/v1?x ')).toEqual({
    host: 'api.shop.invalid',
    port: '8443',
  })
  expect(splitOrigin('[2001:db8::1]:80').host).toBe('2001:db8::1')
  expect(splitOrigin('2001:db8::1').host).toBe('2001:db8::1')
})

it('tells token endpoints from other URLs', () => {
  const spared = (path) => new RegExp(sparedPattern([]), 'i').test(`POST https://token.invalid${path}`)
  const endpoints = [
    '/token',
    '/oauth2/v2.0/authorize',
    '/api/oauth.v2.access',
    '/auth/tenant_access_token/internal',
    '/cgi-bin/gettoken',
  ]
  expect(endpoints.filter(spared)).toEqual(endpoints)
  expect(['/', '/tokens', '/token/usdc/price', '/orders'].filter(spared)).toEqual([])
})
