import { opensStatement } from '../../lexicon/machine/syntax.ts'
import type { Meaning } from './meaning.ts'

/** Its columns have names that no table of the user's has. */
export const sampleTable = 'sample_count,sample_size,sample_name\n1,4,first\n2,9,second\n3,7,third'

/** The first is for the near end of a pair (`from`), the second for the far end (`to`). */
export const stock: Partial<Record<Meaning, string[]>> = {
  'time-zone': ['Europe/London', 'Asia/Tokyo', 'UTC'],
  locale: ['en-US', 'fr-FR', 'en_US', 'en'],
  language: ['en', 'fr', 'English', 'python'],
  currency: ['USD', 'EUR', 'usd'],
  country: ['US', 'FR', 'USA', 'France'],
  city: ['London', 'Paris', 'Tokyo', 'New York'],
  address: ['1 Sample Street, London', '2 Sample Road, Paris'],
  postcode: ['10001', '94105', 'SW1A 1AA'],
  // 555-01xx is set aside for fiction.
  phone: ['+12025550142', '+12025550143', '202-555-0142', '2025550142'],
  colour: ['#3366cc', '#cc6633', 'red', '3366cc'],
  version: ['1.2.3', '2.0.0', 'v1.2.3', '1'],
  duration: ['PT30M', 'PT1H', '30m', '30'],
  ip: ['192.0.2.10', '198.51.100.20', '2001:db8::10'],
  network: ['192.0.2.0/28', '198.51.100.0/28'],
  cron: ['0 9 * * 1', '30 8 1 * *'],
  sql: ['SELECT 1', 'SELECT 2 AS sample'],
  regex: ['sample', 'sam+ple'],
  glob: ['sample*', 'sample.txt'],
  expression: ['2 + 3', '7 - 4', 'x + 1'],
  json: ['{"sample":1}', '{"sample":2}', '["sample"]'],
  'json-path': ['$.sample', 'sample', '.sample'],
  pointer: ['/sample', ''],
  selector: ['p', 'body'],
  yaml: ['sample: 1', 'sample: 2'],
  csv: [sampleTable, 'name,count\nother,2'],
  markup: ['<p>sample</p>'],
  base64: ['c2FtcGxl', 'b3RoZXI='],
  // Unsigned, with the claims { sub: 'sample' }.
  jwt: ['eyJhbGciOiJub25lIn0.eyJzdWIiOiJzYW1wbGUifQ.c2FtcGxl'],
  range: ['A1:B2', 'A1'],
  command: ['echo sample'],
  code: ['1 + 1', 'print(1)'],
  sheet: ['Sheet1', 'Sheet'],
  cell: ['A1', 'B2'],
  revision: ['HEAD'],
  encoding: ['utf-8', 'utf8', 'base64'],
  'mime-type': ['text/plain', 'application/json'],
}

/** These come first for a field that is named or described in Chinese. */
export const chineseStock: typeof stock = {
  'time-zone': ['Asia/Shanghai'],
  currency: ['CNY'],
  country: ['中国'],
  city: ['北京', '上海'],
  address: ['北京市示例路1号', '上海市示例路2号'],
  postcode: ['100000'],
  // The carrier's own number, which reaches no person.
  phone: ['13800138000'],
}

const stockValues = new Set<unknown>([...Object.values(stock), ...Object.values(chineseStock)].flat())

/** Whether a value is in a fixed vocabulary or grammar, so that a change to it would most likely spoil it. */
export function isStockValue(value: unknown): boolean {
  return stockValues.has(value) || opensStatement.test(String(value))
}
