import { aDateLayout, namesLater } from '../../lexicon/meanings.ts'
import type { SchemaNode } from '../schema-node.ts'

const hourMs = 3_600_000

/** Whether a field is the far end of a pair, such as `end`, `to` or `target`. */
export function isLater({ words }: SchemaNode): boolean {
  return namesLater.test(words)
}

/** A working hour on a Tuesday of next year, so that it lies ahead and an end comes after its start. */
export function momentFor(node: SchemaNode, variant: number): Date {
  const year = new Date().getUTCFullYear() + 1
  const firstTuesday = 1 + ((9 - new Date(Date.UTC(year, 2, 1)).getUTCDay()) % 7)
  const start = Date.UTC(year, 2, firstTuesday + 7 * (variant % 500), 10)
  return new Date(start + (isLater(node) ? (node.meaning === 'date' ? 48 : 1) * hourMs : 0))
}

const strftime: Record<string, string> = { Y: 'yyyy', m: 'mm', d: 'dd', H: 'hh', M: 'mm', S: 'ss' }

/** The moment in the layout that a text spells out, such as `YYYY/MM/DD HH:mm` or `%Y%m%d`. */
export function inLayout(text: string, moment: Date): string[] {
  const spelt = text.replace(/%([YmdHMS])/g, (_, letter: string) => strftime[letter]!)
  const layout = aDateLayout.exec(spelt)?.[0]
  if (!layout) return []
  const [yyyy, month, dd, hh, minute, ss] = moment.toISOString().split(/\D/)
  const twice = [month, minute]
  const parts: Record<string, string | undefined> = { yyyy, dd, hh, ss }
  return [layout.replace(/yyyy|mm|dd|hh|ss/gi, (part) => parts[part.toLowerCase()] ?? twice.shift() ?? '')]
}
