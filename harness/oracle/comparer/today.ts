import { isObject } from '../../core/json.ts'
import { timeSource } from './masks.ts'

const dayMs = 86_400_000

/** The usual ways to write one day, in UTC. */
function spellingsOf(date: Date): string[] {
  const year = date.getUTCFullYear()
  const [month, day] = [date.getUTCMonth() + 1, date.getUTCDate()].map((part) =>
    part < 10 ? `0?${part}` : part,
  )
  const name = `${date.toUTCString().slice(8, 11)}[a-z]*\\.?`
  const weekday = `(?:${date.toUTCString().slice(0, 3)}[a-z]*,? )?`
  return [
    `${year}[-/.年]?${month}[-/.月]?${day}日?`,
    `(?:${month}[-/.]${day}|${day}[-/.]${month})[-/.](?:${year}|${year % 100})`,
    `${weekday}(?:${name} +${day}(?:[a-z]{2})?|${day}[ -]${name}),?(?: +[\\d:]{5,8})?[ -]${year}`,
    `${weekday}${name} +${day}(?= +\\d\\d:\\d\\d)`,
  ]
}

/**
 * Masks the real date and time. No repeat shows that they vary, as today's date is the same a second later, and
 * a file's times and a database's own clock cannot be held still. With `everyDate`, as for a runtime whose clock
 * is not held at all, any date may count from today. What `sent` holds is left as it is.
 */
export function todayMasker(everyDate: boolean, now = Date.now()): (value: unknown, sent: string) => unknown {
  const days = [-dayMs, 0, dayMs].flatMap((shift) => spellingsOf(new Date(now + shift)))
  const minutes = Array.from({ length: 12 }, (_, back) => new Date(now - (back - 1) * 60_000))
  const timeOfDay = String.raw`(?:[T_, -]+(?:at )?\d\d?[:-]?\d\d(?:[:-]?\d\d(?:[.,-]\d+)?)?(?:\s[AP]M)?(?:Z| ?[+-]\d\d:?\d\d)?)?`
  const recent = minutes.map((minute) => minute.toISOString().slice(11, 16)).join('|')
  const sources = [
    `(?:${days.join('|')})${timeOfDay}`,
    String.raw`(?<![T:]|\d )(?:${recent})(?::\d\d(?:\.\d+)?)?`,
    ...(everyDate ? [timeSource, String(new Date(now).getUTCFullYear())] : []),
  ]
  const today = new RegExp(String.raw`(?<![\da-zA-Z])(?:${sources.join('|')})(?![\da-zA-Z])`, 'g')
  const isRecent = (count: number): boolean =>
    [1, 1000].some((unit) => Math.abs(count * unit - now) < 2 * dayMs)

  return function masked(value, sent): unknown {
    if (typeof value === 'number')
      return isRecent(value) && !sent.includes(String(value)) ? { $varies: 'number' } : value
    if (Array.isArray(value)) return value.map((item) => masked(item, sent))
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [masked(key, sent), masked(item, sent)]),
      )
    if (typeof value !== 'string') return value
    return value
      .replace(today, (time) => (sent.includes(time) ? time : '{time}'))
      .replace(/(?<![\w.])\d{10}(?:\d{3}|\.\d+)?(?!\w)/g, (count) =>
        isRecent(+count) && !sent.includes(count) ? '{number}' : count,
      )
  }
}
