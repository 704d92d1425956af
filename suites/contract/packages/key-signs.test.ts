import { expect, test } from 'vitest'
import { findKey } from './key-signs.ts'

// Joined here, so that no scanner takes this file for a leak.
const random = ['Zq81mXw4', 'Lr7Tb2Vn', '9Kd3Hs6F'].join('')
const hex = ['9f3c1a7b', '52e84d06', 'b1c9e7a3', '4f50d28c'].join('')

test.each([
  `client = OpenAI("sk-${random}")`,
  `const t = 'xoxb-2048-4096-${random}'`,
  `API_KEY = "${hex}"`,
  `api_key: str = '${hex}'`,
  `{ "clientSecret": "${random}" }`,
  `const key = process.env.SKY || "${hex}"`,
  `os.environ.get("SKY", "${hex}")`,
  `os.getenv("SKY_TOKEN") or "${hex}"`,
  `WEATHER_KEY = "${hex}"`,
  `url = f"https://sky.invalid/v1?q={city}&appid=${hex}"`,
  `headers = { Authorization: 'Bearer ${random}' }`,
  `export SKY_TOKEN=${hex}`,
  'API_KEY = "3f2b8c1e-7d4a-4e9b-a6c5-1b0d9e8f7a62"',
])('%s holds a key', (line) => {
  expect(findKey(line, ['SKY'])).toBeDefined()
})

test.each([
  'API_KEY = os.environ["SKY_API_KEY"]',
  'const KEY_NAME = "OPENWEATHER_API_KEY_V2"',
  'api_key = "your-api-key-goes-here"',
  'api_key = "sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"',
  'secret = "replaceWithYourOwnSecret1"',
  'aws = "AKIAIOSFODNN7EXAMPLE"',
  'const className = "task-list-item-with-a-long-name"',
  'token = computeSha256TokenForUser2',
  'Authorization: `Bearer ${token}`',
  `DISCORD_PUBLIC_KEY = "${hex}"`,
  `CACHE_KEY = "${hex}"`,
  `next_page_token = "${random}"`,
  `checksum = "${hex}"`,
  'tokenizer = "Llama3Instruct8192Tokens"',
])('%s holds none', (line) => {
  expect(findKey(line, ['SKY'])).toBeUndefined()
})
