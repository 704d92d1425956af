import { withValueAt } from '../../../harness/core/json.ts'
import { answerWith, rivalOf, type Draft } from '../text/draft.ts'
import { damage, find, textOf } from '../text/tokens.ts'
import type { Choose, Kind } from './kind.ts'
import { replaceOne } from './syntax.ts'

/** Writes `digits` as a bare number in place of one value, and lists what may come back there. */
function withDigits(
  draft: Draft,
  choose: Choose,
  type: 'number' | 'string',
  digits: string,
  harmless: unknown[],
): Partial<Draft> | undefined {
  const token = choose(find(draft.tokens, type))
  if (!token) return undefined
  const [meant, ...others] = harmless.map((kept) =>
    answerWith(draft, withValueAt(draft.value, token.path, kept)),
  )
  return { tokens: draft.tokens.with(token.at, damage(digits)), meant, harmless: others }
}

/** The arguments with the members of `other` written after their own. */
function repeated({ tokens }: Draft, other: Draft | undefined): Partial<Draft> | undefined {
  if (!other || tokens.length <= 2) return undefined
  return { tokens: [...tokens.slice(0, -1), damage(`,${textOf(other.tokens).slice(1)}`)] }
}

/** Plain JSON.parse fails these too. */
export const lossy: Kind[] = [
  {
    id: 'V1',
    title: 'Integer beyond 2^53',
    verdict: 'recover',
    warning: 'parser-loses-data',
    apply(draft, choose) {
      const digits = choose(['9007199254740993', '1234567890123456789'])
      return withDigits(draft, choose, 'number', digits, [{ $bigint: digits }, digits])
    },
  },
  {
    id: 'V2',
    title: 'Duplicate keys, different values',
    verdict: 'refuse',
    warning: 'parser-loses-data',
    apply(draft) {
      const rival = rivalOf(draft)
      const hasSameKeys = rival && String(Object.keys(rival.value)) === String(Object.keys(draft.value))
      return hasSameKeys ? repeated(draft, rival) : undefined
    },
  },
  {
    id: 'V3',
    title: 'Duplicate keys, same value',
    verdict: 'recover',
    warning: 'parser-loses-data',
    apply: (draft) => repeated(draft, draft),
  },
  {
    id: 'V4',
    title: 'Number out of range',
    verdict: 'refuse',
    warning: 'parser-loses-data',
    apply(draft, choose) {
      const text = choose(['1e999', 'NaN', '-Infinity'])
      return replaceOne(draft, choose, ['number'], () => text)
    },
  },
  {
    id: 'V5',
    title: 'Bare number for a string id',
    verdict: 'recover',
    warning: 'parser-loses-data',
    apply(draft, choose) {
      const digits = '1700000000.000100'
      return withDigits(draft, choose, 'string', digits, [digits, Number(digits)])
    },
  },
]
