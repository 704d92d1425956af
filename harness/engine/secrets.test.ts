import fc from 'fast-check'
import { expect, test } from 'vitest'
import { secretsOf } from './run-state.ts'

const value = 'sk-4f9a1c77e2b0'

test('a secret is found in Base64 wherever it starts', () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.string({ minLength: 8, unit: 'grapheme' }),
      fc.string(),
      (before, secret, after) => {
        const encoded = Buffer.from(before + secret + after).toString('base64')
        return secretsOf({ env: { API_KEY: secret } }).find(encoded) === 'API_KEY'
      },
    ),
    { seed: 1 },
  )
})

test.each([
  [['--api-key', value]],
  [[`--token=${value}`]],
  [['-e', `API_KEY=${value}`]],
  [[`--env=API_KEY=${value}`]],
  [['--header', `Authorization: Bearer ${value}`]],
  [[`postgres://app:${value}@localhost/db`]],
  [[`--db=postgres://app:${value}@localhost/db`]],
])('%j in a command is a secret', (words) => {
  const command = ['server', ...words]
  for (const config of [{ target: { command } }, { auth: { command } }, { rollback: { deploy: command } }])
    expect(secretsOf(config).mask(words.join(' '))).not.toContain(value)
})

test.each([[['--no-auth', 'server.mjs']], [['--key-file', 'server.mjs']], [['--auth', '--verbose']]])(
  '%j holds none',
  (words) => expect(secretsOf({ target: { command: ['node', ...words] } }).isEmpty).toBe(true),
)

test('of cookies, the session is a secret and a preference is not', () => {
  const secrets = secretsOf({ headers: { Cookie: `theme=midnight; session=${value}` } })
  expect(secrets.mask(`midnight ${value}`)).toBe('midnight [secret Cookie]')
})
