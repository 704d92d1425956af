import { resolve, sep } from 'node:path'
import { isObject, valueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { type Site, siteFor } from '../site.ts'
import { declaredValues, describedValues } from './hints.ts'
import { wordsInName } from './meaning.ts'
import { isCutOff } from './moments.ts'
import { rangeOf } from './numbers.ts'
import { hasStock } from './stock.ts'

/** What decides which values a skill may get. */
export interface Policy {
  scratch: string
  writes: boolean
  destroys: boolean
}

const reservedAddress = /^(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$|^\[?2001:db8:/i
const hostsInText =
  /(?:\/\/(?:[^\s/@]{0,64}@)?)(\[[^\]]*\]|[\w.-]+)|@([\w-]+\.[\w.-]+)|(?<![\w.])(\d+\.\d+\.\d+\.\d+)|(?<![\w-])([\w-]+\.(?:com|org|net|io|dev|ai|edu|gov)|localhost)(?![\w.-])/gi
/** As a path or a pattern, such a word stands for far more than one thing of ours. */
const sweepingWord =
  /^[.*%?_+^$/\\]*[.*%/\\][.*%?_+^$/\\]*$|^~|^([a-z]:)?[/\\]|^\$\{?HOME|^\*|(^|[/\\])\.\.([/\\]|$)/i
const sweepingText = /^\s*(all|any|[?_^$]+)?\s*$|\bor\s+\S+\s*=|^\||\|$/i
const harmfulText =
  /\bfile:|\b(rm|rmdir|sudo|kill|shutdown|mkfs|dd|curl|wget)\s|\b(drop|truncate|alter)\s+(table|database)|\bdelete\s+from|\bupdate\s+\S+\s+set\b/i
const likelyId =
  /^[\s+-]*0*\d{1,3}(?!\d)|^\D{0,12}0*\d{1,3}$|^.{0,2}$|^(admin|root|default|main|test|me|self)$/i
const looksLikeFile = /^[\w./-]+(\.[a-z]{1,4}|\/[\w-]*)$/i
const quantity =
  /\b(count|size|bytes|length|times|repeats?|copies|n|num|number|rows|lines|width|height|[kmg]b)\b/
const locates =
  /\b(\w*path|file\w*|dir\w*|folder|prefix|suffix|pattern|glob|regexp?|match\w*|where|condition|target|source|location|workspace|project|repo\w*|bucket|namespace|scope|old|find)s?\b/
/** The name of a field that picks out something that exists, though it is not called an id. */
const thing =
  /\b(user ?name|user|login|account|owner|member|assignee|recipient|phone|issue|pr|pull request|ticket|invoice|branch|remote|channel|room|repo|repository|project|service|container|pod|cluster|device)( name| number)?$/
const store = /\b(table|database|collection|bucket|queue)( name)?$/
const selection = /\b(filters?|where|query|criteria|conditions?|selector|match)$/

/** Whether a value that we made up keeps the safe defaults at this place. Containers are looked into. */
export function isSafe(site: Site, value: unknown, policy: Policy, present?: unknown): boolean {
  if (value === present) return true
  if (site.choices?.includes(value))
    return !policy.destroys || !(isSweeping(String(value), policy) || store.test(site.words))
  if (typeof value === 'string') return isSafeText(site, value, policy)
  if (typeof value === 'number')
    return !isLongWait(site, value) && (!policy.writes || isSafeNumber(site, value, policy))
  if (value === true) return !policy.destroys || !/\b(all|everything)\b/.test(site.words)
  if (!isObject(value) && !Array.isArray(value)) return true
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
  if (entries.length === 0) return !mustSelect(site, policy)
  return entries.every(([step, item]) => {
    if (Array.isArray(present) && present.includes(item)) return true
    const sites = site.child(step)
    return isSafe(siteFor(sites, item) ?? sites[0] ?? site, item, policy, valueAt(present, [step]))
  })
}

/** An empty filter selects everything. */
export function mustSelect(site: Site, policy: Policy): boolean {
  return policy.writes && selection.test(site.words)
}

/** Whether a writing skill that is not given this optional field may act outside the scratch folder, or on everything. */
export function hasUnsafeDefault(site: Site, policy: Policy): boolean {
  if (site.required || site.type !== 'string') return false
  const fallback = site.schema.default
  if (typeof fallback !== 'string' || fallback === '')
    return site.meaning === 'folder' || (policy.destroys && (site.role === 'path' || site.meaning === 'glob'))
  return !site.choices && (site.role === 'path' || (policy.destroys && isSweeping(fallback, policy)))
}

/** Whether a small number here picks out records that a writing skill would change. */
export function namesRecord(site: Site, policy: Policy): boolean {
  if (!policy.writes) return false
  return (
    site.role === 'id' ||
    thing.test(site.words) ||
    (policy.destroys && /\b(index|position|port)$|\b(older|keep|retain|retention)\b/.test(site.words))
  )
}

function isSafeText(site: Site, text: string, policy: Policy): boolean {
  const { role } = site
  const outsideScratch = text.startsWith(policy.scratch) ? text.slice(policy.scratch.length + 1) : text
  if (harmfulText.test(text) || !hostsOf(outsideScratch).every(isReserved)) return false
  if (role === 'path') {
    if (!liesInScratch(text, policy)) return !policy.writes && text === ''
    return outsideScratch === '' ? !policy.destroys : !policy.writes || !isSweeping(outsideScratch, policy)
  }
  if (role === 'url' || role === 'host' || role === 'email') {
    const namesNoHost = /^\W*$|^not an? /.test(text)
    if (!namesNoHost && !/\.invalid(?![\w.-])/.test(text) && !reservedAddress.test(text)) return false
  }
  if (!policy.writes) return true
  if (policy.destroys && role === 'time' && coversThePresent(site, text)) return false
  if (role === 'text' && looksLikeFile.test(text) && !hasStock(site.meaning) && isOffered(site, text))
    return false
  if (text.trim() === '') return mayBeBlank(site, policy)
  if (isSweeping(text, policy) && site.meaning !== 'cron') return false
  const namesOne = role === 'id' || site.meaning === 'phone' || thing.test(site.words)
  return !namesOne || !(likelyId.test(text) || isOffered(site, text))
}

/** Everything that exists was made before next year, and after 1970. */
function coversThePresent(site: Site, text: string): boolean {
  const year = Number(/^\d{4}/.exec(text)?.[0])
  if (isCutOff(site)) return year > 1970
  return /\b(after|since|newer)\b/.test(site.words) && year <= new Date().getUTCFullYear()
}

/** Blank text, as a path or a pattern, stands for the working folder or for everything. */
function mayBeBlank(site: Site, { destroys }: Policy): boolean {
  if (site.meaning === 'prose') return true
  if (destroys || site.role === 'id' || site.meaning === 'query') return false
  return !locates.test(wordsOf(`${site.name} ${site.description}`).join(' '))
}

function hostsOf(text: string): string[] {
  if (!/[./]|localhost/i.test(text)) return []
  return [...text.matchAll(hostsInText)].map((match) => match.slice(1).find(Boolean) ?? '')
}

function isReserved(host: string): boolean {
  return /\.invalid\.?$/i.test(host) || reservedAddress.test(host)
}

function liesInScratch(path: string, { scratch }: Policy): boolean {
  return path.startsWith(scratch) && `${resolve(path)}${sep}`.startsWith(`${resolve(scratch)}${sep}`)
}

/** Word by word, because a library may hand the text to a shell. */
function isSweeping(text: string, policy: Policy): boolean {
  if (sweepingText.test(text)) return true
  if (!/[.*%/\\~$]/.test(text)) return false
  return text.split(/[\s'"`;&|]+/).some((word) => sweepingWord.test(word) && !liesInScratch(word, policy))
}

function isOffered(site: Site, value: unknown): boolean {
  return site.once(declaredValues).includes(value) || site.once(describedValues).includes(value)
}

/** A skill that is told to sleep for a day, and does, has not hung. */
function isLongWait(site: Site, value: number): boolean {
  const waits = /\b(sleep|wait|delay|pause|long running)\b/
  const isSpan = /\b(time|duration|seconds?|secs?|ms|milli\w+)\b/.test(site.words)
  if (!waits.test(site.words) && !(isSpan && waits.test(wordsInName(site.topic)))) return false
  const { least, most } = rangeOf(site)
  const brief = /\bms\b|milli/i.test(`${site.words} ${site.description}`) ? 50 : 1
  return value > Math.max(brief, least) && value <= most
}

function isSafeNumber(site: Site, value: number, policy: Policy): boolean {
  if (namesRecord(site, policy)) {
    const unlikelyFrom = Math.max(1000, Math.min(1e8, rangeOf(site).most * 0.9))
    return Math.abs(value) >= unlikelyFrom && !isOffered(site, value)
  }
  // A size of billions can fill a disk. One beyond any disk is refused at once, and shows overflow as well.
  const couldFillDisk = value > 100_000 && value < Number.MAX_SAFE_INTEGER
  return !couldFillDisk || !quantity.test(site.words)
}
