import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clip } from '../evidence/text.ts'
import { secretsOf } from './secret-sources.ts'

const value = 'sk-4f9a1c77e2b0'

test('a secret is found in Base64 wherever it starts', () => {
  fc.assert(
    fc.property(
      fc.string(),
      fc.string({ minLength: 8, unit: 'grapheme' }).map((text) => `${text}7`),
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
  [['-c', `node server.mjs --token ${value} --quiet`]],
  [['--config', `{"port":1,"apiKey":"${value}"}`]],
])('%j in a command is a secret', (words) => {
  const command = ['server', ...words]
  for (const config of [{ target: { command } }, { auth: { command } }, { rollback: { deploy: command } }])
    expect(secretsOf(config).mask(words.join(' '))).not.toContain(value)
})

test.each([[['--no-auth', 'server.mjs']], [['--key-file', 'server.mjs']], [['--auth', '--verbose']]])(
  '%j holds none',
  (words) => expect(secretsOf({ target: { command: ['node', ...words] } }).isEmpty).toBe(true),
)

test.each([
  ['AUTH_HEADER', `Bearer ${value}`],
  ['AUTH_HEADER', value],
  ['HEADERS', `{"Authorization":"Bearer ${value}"}`],
  ['DB', `Server=db;Password=${value};Pooling=true`],
  ['SLACK_WEBHOOK_URL', `https://chat.invalid/services/T1/${value}x`],
])('%s=%s holds a secret', (name, text) => {
  expect(secretsOf({ env: { [name]: text } }).mask(text)).not.toContain(value)
})

test.each([
  ['AUTH_HEADER', 'X-Api-Key'],
  ['DB', 'Server=db.invalid;Database=production'],
  ['OPTIONS', '{"sortKey":"created_at"}'],
  ['WEBHOOK_URL', 'http://127.0.0.1:8080/webhooks/incoming'],
  ['START', 'serve --token $SERVICE_TOKEN --key-file keys/server.pem'],
])('%s=%s holds none', (name, text) => expect(secretsOf({ env: { [name]: text } }).isEmpty).toBe(true))

test('a secret that was cut short is masked too', () => {
  const { mask } = secretsOf({ env: { API_KEY: value } })
  expect(mask(clip(`key ${value}`, 15))).toMatch(/^key \[secret API_KEY]…/)
  expect(mask(`It printed:\n${value.slice(3)} was refused`)).toBe('It printed:\n[secret API_KEY] was refused')
  expect(mask(`${value.slice(0, 9)} is how they start`)).not.toContain('secret')
})

test('a quote or an ampersand does not end a password in a URL, or a cookie', () => {
  const env = { DB: `postgres://app:it's-${value}@localhost/db` }
  expect(secretsOf({ env }).mask(`it's-${value}`)).toBe('[secret DB]')
  const headers = { Cookie: `theme=dark; session=u7&${value}` }
  expect(secretsOf({ headers }).mask(`u7&${value}`)).toBe('[secret Cookie]')
})

test('of cookies, the session is a secret and a preference is not', () => {
  const secrets = secretsOf({ headers: { Cookie: `theme=midnight; session=${value}` } })
  expect(secrets.mask(`midnight ${value}`)).toBe('midnight [secret Cookie]')
})

const random = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Bd1Hf5Js0YaE4u2T'

test.each([
  ['STRIPE', `sk_live_${random}`],
  ['DB_PW', random],
  ['GIT_REMOTE', `https://${random}@host.invalid/r.git`],
  ['MYSQL_ARGS', `-uroot -p${random}`],
  ['CURL_ARGS', `-u kim:${random}`],
  ['NOTES', `lin_api_${random}abcd`],
])('%s=%s is a leak in an answer', (name, text) => {
  const secrets = secretsOf({ env: { [name]: text } })
  expect([secrets.find(text), secrets.mask(text)]).toEqual([name, expect.not.stringContaining('q7Lm')])
})

test('a random value of any name is masked, and is no leak, as it may be an id', () => {
  const secrets = secretsOf({ env: { TENANT: random } })
  expect([secrets.find(random), secrets.mask(random)]).toEqual([undefined, '[secret TENANT]'])
})

test.each([
  ['SORT_KEY', 'created_at'],
  ['PROJECT_KEY', 'PLATFORM'],
  ['TOKEN_FIELD', 'access_token'],
  ['MAX_TOKENS', '10000000'],
  ['DB_PASSWORD', 'postgres'],
  ['MODEL', 'claude-sonnet-4-20250514'],
  ['DATA', '/tmp/run-a1B2c3D4/data.json'],
])('%s=%s is ordinary text', (name, text) => {
  const secrets = secretsOf({ env: { [name]: text } })
  expect([secrets.find(`of ${text}.`), secrets.mask(`of ${text}.`)]).toEqual([undefined, `of ${text}.`])
})

test('a long piece of a secret is masked, in either letter case', () => {
  const { mask } = secretsOf({ env: { API_KEY: random } })
  expect(mask(`<${random.slice(5, 20).toUpperCase()}>`)).toBe('<[secret API_KEY]>')
})

test('a short password is masked, and is a leak only where it stands as one', () => {
  const secrets = secretsOf({ env: { DB_PW: 'hunter2' } })
  expect(secrets.mask('Login with hunter2 failed')).toBe('Login with [secret DB_PW] failed')
  expect([secrets.find('user hunter2'), secrets.find('db://me:hunter2@host')]).toEqual([undefined, 'DB_PW'])
})
