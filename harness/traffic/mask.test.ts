import { expect, it } from 'vitest'
import { maskEntries } from './mask.ts'

const secret = 'Zq81/mXw7+Lp02'

function masked({
  url = 'https://a.invalid/',
  headers = {},
  sent,
  answer = '',
  answerHeaders = {},
  encoding,
}) {
  const listed = (given) => Object.entries(given).map(([name, value]) => ({ name, value }))
  const entry = {
    request: { method: 'POST', url, headers: listed(headers), postData: sent },
    response: { status: 200, headers: listed(answerHeaders), content: { text: answer, encoding } },
  }
  return maskEntries([entry], (text) => text.replaceAll('known-value', '[secret KNOWN]'))[0]
}

it.each([
  { headers: { Authorization: `Bearer ${secret}` }, answer: `{"echo":"${secret}"}` },
  { headers: { 'X-Api-Key': secret } },
  { url: `https://a.invalid/?api_key=${encodeURIComponent(secret)}` },
  { url: 'https://me:mXw7@a.invalid/' },
  { sent: { mimeType: 'application/x-www-form-urlencoded', text: 'user=kim&password=mXw7' } },
  { sent: { mimeType: 'application/json', text: '{"login":{"password": "mXw7"}}' } },
  { answer: Buffer.from(`{"refresh_token":"${secret}"}`).toString('base64'), encoding: 'base64' },
  {
    answerHeaders: {
      'Set-Cookie': `sid=${secret}; Path=/`,
      Location: `/next?s=${encodeURIComponent(secret)}`,
    },
  },
  { url: 'https://a.invalid/bot/known-value/send' },
])('masks the credential in %j', (parts) => {
  expect(JSON.stringify(masked(parts))).not.toMatch(/mXw7|known-value|base64/)
})

it('keeps what only looks like one, and bytes', () => {
  const answer = '{"next_page_token":"abcdefghijk","key":"PROJ-1","note":"a \\"password\\": \\"x\\""}'
  expect(masked({ answer }).response.content.text).toBe(answer)
  expect(masked({ answer: '/9j/4A==', encoding: 'base64' }).response.content.text).toBe('/9j/4A==')
})
