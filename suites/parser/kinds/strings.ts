import { placeOf } from '../../../harness/core/json.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { textPaths } from '../subjects.ts'
import { withText, type Draft } from '../text/draft.ts'
import { damage, find, rewrite } from '../text/tokens.ts'
import type { Choose, Kind } from './kind.ts'
import { replaceOne } from './syntax.ts'

const wordsForCode = new Set(['code', 'script', 'source', 'sql', 'regex', 'pattern', 'command', 'expression'])

/** Makes one string mean `text`, and writes it as `written`. */
function miswrite(draft: Draft, choose: Choose, text: string, written = text): Partial<Draft> | undefined {
  const free = new Set(textPaths(draft).map(placeOf))
  const token = choose(find(draft.tokens, 'string').filter(({ path }) => free.has(placeOf(path))))
  const value = token && withText(draft, token.path, text)
  return token && value && { value, tokens: draft.tokens.with(token.at, damage(`"${written}"`)) }
}

function unreadable(id: string, title: string, texts: [string, ...string[]]): Kind {
  return {
    id,
    title,
    verdict: 'refuse',
    part: 'fault',
    apply(draft, choose) {
      const text = choose(texts)
      return replaceOne(draft, choose, ['string'], () => `"${text}"`)
    },
  }
}

export const strings: Kind[] = [
  {
    id: 'E1',
    title: 'Raw line break or tab in a string',
    verdict: 'recover',
    apply: (draft, choose) => miswrite(draft, choose, choose(['one\ntwo', 'one\ttwo'])),
  },
  {
    id: 'E2',
    title: 'Escape text between tokens',
    verdict: 'recover',
    apply: ({ tokens }, choose) => rewrite(tokens, [choose(['colon', 'comma'])], (mark) => `${mark}\\n`),
  },
  {
    id: 'E3',
    title: 'Invalid escape, all backslashes alike',
    verdict: 'recover',
    apply: (draft, choose) => miswrite(draft, choose, choose(['\\d+\\s', 'C:\\Windows\\System'])),
  },
  unreadable('E4', 'Invalid and valid escapes mixed', ['C:\\data\\new', '\\d+\\b']),
  {
    id: 'E5',
    title: 'Escaped apostrophe',
    verdict: 'recover',
    defect: 'K1',
    apply(draft, choose) {
      // In code the backslash may be meant, and a parser is not asked to know which fields hold code.
      const holdsCode = textPaths(draft).some((path) =>
        wordsOf(placeOf(path)).some((word) => wordsForCode.has(word)),
      )
      return holdsCode ? undefined : miswrite(draft, choose, "it's late", "it\\'s late")
    },
  },
  unreadable('E6', 'Unescaped quotes that may end the string', ['a 6" nail, "long"', 'take "a", "b" or c']),
  unreadable('E7', 'Broken Unicode escape', ['caf\\u00', 'caf\\u00g9 noir']),
]
