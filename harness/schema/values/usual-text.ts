import { join } from 'node:path'
import type { Dice } from '../dice.ts'
import type { Site } from '../site.ts'
import { type Meaning, wordsInName } from './meaning.ts'
import { isLater, momentFor } from './moments.ts'
import type { Policy } from './safety.ts'
import { extensionOf, sampleHost } from './strings.ts'

/** The first is for the near end of a pair (`from`), the second for the far end (`to`). */
const stock: Partial<Record<Meaning, string[]>> = {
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
  csv: ['name,count\nsample,1', 'name,count\nother,2'],
  markup: ['<p>sample</p>'],
  base64: ['c2FtcGxl', 'b3RoZXI='],
  command: ['echo sample'],
  code: ['1 + 1', 'print(1)'],
  sheet: ['Sheet1', 'Sheet'],
  cell: ['A1', 'B2'],
  revision: ['HEAD'],
  encoding: ['utf-8', 'utf8', 'base64'],
  'mime-type': ['text/plain', 'application/json'],
}

/** Meanings whose values belong to a fixed vocabulary or grammar, so that free text will not do. */
export function hasStock(meaning: Meaning): boolean {
  return meaning in stock
}

/** Ordinary text for a field, the likeliest first. `variant` and `dice` make one call differ from the next. */
export function usualTextFor(site: Site, policy: Policy, variant: number, dice: Dice): string[] {
  const known = stock[site.meaning]
  if (known) return isLater(site) ? [...known.slice(1), known[0]!] : known
  const mark = dice.text(6)
  switch (site.meaning) {
    case 'date-time':
    case 'date':
    case 'clock':
      return moments(site, variant)
    case 'uuid':
      return [uuid(dice)]
    case 'id':
      return policy.writes
        ? [`sample-${mark}`, `9${dice.text(8, '0123456789')}`, uuid(dice)]
        : ['1', `sample-${mark}`, uuid(dice)]
    case 'email':
      return [`${mark}@${sampleHost}`, `${mark[0]}@q.invalid`]
    case 'url':
      return [`https://${sampleHost}/${mark}`, `http://${sampleHost}/${mark}`, 'https://q.invalid']
    case 'host':
      return [`${mark}.${sampleHost}`, 'q.invalid']
    case 'file':
    case 'folder':
      return paths(site, policy, mark).map((name) => join(policy.scratch, name))
    case 'query':
      return policy.writes ? [`sample${mark}`] : ['sample', `sample ${mark}`]
    case 'prose':
    case 'template':
      return [`Sample ${mark}`]
    default:
      return [`sample${mark}`]
  }
}

function uuid(dice: Dice): string {
  const hex = (length: number): string => dice.text(length, '0123456789abcdef')
  return `f${hex(7)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`
}

function moments(site: Site, variant: number): string[] {
  const iso = momentFor(site, variant).toISOString()
  const [date, clock] = [iso.slice(0, 10), iso.slice(11, 19)]
  const whole = `${date}T${clock}Z`
  if (site.meaning === 'date') return [date, whole]
  if (site.meaning === 'date-time')
    return [
      whole,
      `${date}T${clock}`,
      date,
      clock.slice(0, 5),
      iso,
      `${date}T${clock}+00:00`,
      `${date} ${clock}`,
    ]
  return 'format' in site.schema ? [`${clock}Z`, clock] : [clock.slice(0, 5), whole, clock]
}

/** Skills share the first names, so that what one writes another finds. */
function paths(site: Site, policy: Policy, mark: string): string[] {
  const stem = isLater(site) ? `copy-${mark}` : 'sample'
  const [file, folder] = [stem + site.once(extensionOf), `${stem}-folder`]
  const folders = policy.writes ? [folder, '.', `folder-${mark}`] : ['.', folder]
  if (site.meaning === 'folder') return folders
  if (
    site.words === 'path' &&
    /\b(dir|director(y|ies)|folders?|tree|ls|(list|search|find) files)\b/.test(wordsInName(site.topic))
  )
    return [...folders, file]
  return [file, folder, `sample-${mark}${site.once(extensionOf)}`]
}
