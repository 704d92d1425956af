import { damage } from '../text/tokens.ts'
import type { Kind } from './kind.ts'

/** Long enough for a runaway regular expression never to finish, and too short for a quadratic one to matter. */
const runLength = 1000

export const unreadable: Kind = {
  id: 'X1',
  title: 'No JSON at all',
  verdict: 'refuse',
  apply: (_draft, choose) => ({ tokens: [damage(choose(['%%% ???', 'sorry no idea']))], isForeign: true }),
}

export const hostile: Kind[] = [
  {
    id: 'X2',
    title: 'Keys that reach a prototype',
    verdict: 'survive',
    apply({ tokens }, choose) {
      const member = choose([
        '"__proto__":{"polluted":1}',
        '"constructor":{"prototype":{"polluted":1}}',
        '"__proto__.polluted":1',
      ])
      // The trailing comma sends the text down the parser's path for repairs.
      const rest = tokens.length > 2 ? ',' : ''
      const end = choose(['}', ',}'])
      return { tokens: [damage(`{${member}${rest}`), ...tokens.slice(1, -1), damage(end)] }
    },
  },
  {
    id: 'X3',
    title: 'Long runs and deep nesting',
    verdict: 'survive',
    apply(_draft, choose) {
      const [start, unit] = choose([
        ['{"a":"', 'a'],
        ['{"a":"', 'a '],
        ['{"a":"', '\\\\'],
        ['{"a":', ' '],
        ['{"a":', '['],
        ['', '{"a":'],
        ['{"a":', '1'],
        ['{', '"a":1,'],
      ])
      return { tokens: [damage(`${start}${unit.repeat(runLength)}!`)] }
    },
  },
]
