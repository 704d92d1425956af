import { textPaths } from '../subjects.ts'
import { marksOf, type Dialect } from '../text/dialects.ts'
import { withText, withValue } from '../text/draft.ts'
import { rewrite } from '../text/tokens.ts'
import type { Kind } from './kind.ts'

type Texts = [string, ...string[]]

/** Puts one of the texts in every string that may hold it. A refusal for one hazard hides the others in its text. */
function trap(id: string, title: string, texts: Texts | ((dialect: Dialect) => Texts)): Kind {
  return {
    id,
    title,
    verdict: 'keep',
    part: 'content',
    apply(draft, choose) {
      const text = choose(Array.isArray(texts) ? texts : texts(draft.dialect))
      let { value } = draft
      for (const path of textPaths(draft)) value = withText({ ...draft, value }, path, text) ?? value
      return value === draft.value ? undefined : withValue(draft, value)
    },
  }
}

export const plainValue: Kind = { id: 'K0', title: 'Any valid object', verdict: 'keep', apply: () => ({}) }

export const lookAlikes = trap('K7', 'String that looks like another type', [
  '00501',
  '[4,5]',
  '12',
  'false',
  'null',
  '{"n":2}',
  '1e3',
])

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

export const valid: Kind[] = [
  plainValue,
  trap('K1', 'Apostrophe', ["Kim's", "'a', 'b': 'c'"]),
  trap('K2', 'Fence inside a string', ['run ```ls``` now', '```json\n{"n":1}\n```']),
  trap('K3', 'Broken-looking syntax inside a string', [
    '[1,] or {a,}',
    'a }{ b',
    'a } b',
    'a { b [',
    'None of True, False',
    'a // b',
    'a /* b */ c',
    'a # b',
    'so {x: 1, y: 2}',
    'NaN or undefined...',
  ]),
  trap('K4', 'Tags or keywords inside a string', (dialect) => [
    'a <think>b</think> c',
    'a </think> b',
    'a </tool_call> b',
    '<tool_call> b',
    'a Final Answer: b',
    'a Observation: b',
    ...marksOf(dialect).map((mark) => `a ${mark} b`),
  ]),
  trap('K5', 'HTML entities', ['a &amp; b', '&lt;p&gt; &quot;&#39;']),
  trap('K6', 'Full-width or curly marks inside a string', [
    '他说：“好”',
    '早，安｛1｝［2］',
    'it’s ‘so’',
    'a\u00a0b\ufeffc',
  ]),
  lookAlikes,
  {
    id: 'K8',
    title: 'Tabs and line breaks between tokens',
    verdict: 'keep',
    apply({ tokens }, choose) {
      const space = choose(['\t', ' ', '\n  ', '\r\n'])
      return rewrite(tokens, ['open', 'close', 'colon', 'comma'], (mark) => space + mark + space)
    },
  },
  {
    id: 'K9',
    title: 'Signed exponent',
    verdict: 'keep',
    apply({ tokens }, choose) {
      const letter = choose(['e', 'E'])
      return rewrite(tokens, ['number'], (digits) => Number(digits).toExponential().replace('e', letter))
    },
  },
  trap('K10', 'Quotes, backslashes and line breaks in a string', [
    'say "hi", "bye"',
    'C:\\new\\data',
    'ends in \\',
    'one\ntwo\tthree',
    ' two  spaces ',
    'é 日本 😀',
    'a\\_b \\*',
    '\\u0041',
    'one\r\ntwo',
    'e\u0301 👩\u200d💻',
  ]),
  {
    id: 'K11',
    title: 'Letters written as \\u escapes',
    verdict: 'keep',
    apply: ({ tokens }) =>
      rewrite(tokens, ['string'], (text) =>
        text.includes('\\') ? text : text.replace(/[aeiou]|[^ -~]/g, escapeUnit),
      ),
  },
  trap('K12', 'Backslashes in a row', ['\\\\server\\\\share', 'a \\\\\\ b']),
]
