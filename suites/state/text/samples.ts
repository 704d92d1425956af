import { textTopics } from '../../../harness/lexicon/descriptions.ts'

export interface Sample {
  /** What is awkward about it. */
  name: string
  text: string
  /** How a description would speak of it. */
  topic: RegExp
  hint: string
}

const useUtf8 = 'Encode and decode as UTF-8 everywhere, and never cut text by bytes or UTF-16 units.'

/** None of them is markup that a careful library would strip, or does anything in a shell or a query. */
export const samples: Sample[] = [
  {
    name: 'dollar signs',
    text: '$$5 $& $1',
    topic: textTopics.dollars,
    hint: 'In JavaScript, replace() reads $&, $$ and $1 in a replacement string: pass a function, as in replace(old, () => text).',
  },
  {
    name: 'quotes',
    text: `it's "so", isn't it`,
    topic: textTopics.quotes,
    hint: 'Pass the text as a parameter of the query, or through a real JSON or CSV encoder, and escape it only once.',
  },
  {
    name: 'backslashes',
    text: String.raw`a\new\table b\\c \1`,
    topic: textTopics.backslashes,
    hint: 'Unescape exactly what was escaped. In Python, re.sub reads backslashes in a replacement string: pass a function.',
  },
  {
    name: 'separators',
    text: 'a, b; c|d: e=f',
    topic: textTopics.separators,
    hint: 'Escape the separator of the storage format, or store JSON.',
  },
  {
    name: 'signs that templates and URLs use',
    text: '7 > 5 < 6 & 7+1 %s 100%25 {x}',
    topic: textTopics.signs,
    hint: 'Do not pass stored text through a formatter or a URL decoder, and escape it for HTML at most once.',
  },
  { name: 'accents and CJK', text: 'café Ελλάδα 日本語', topic: textTopics.accents, hint: useUtf8 },
  { name: 'emoji', text: '😀 👩‍💻 🇯🇵', topic: textTopics.emoji, hint: useUtf8 },
  {
    name: 'line breaks',
    text: 'one\ntwo\n\nthree',
    topic: textTopics.lines,
    hint: 'Escape line breaks in a line-based file, or store JSON Lines.',
  },
]

/** Three-byte characters straddle at least one of any two boundaries that are a power of two apart. */
export function longSample(kibibytes: number, maxLength: number): Sample {
  const length = Math.min(Math.ceil((2 * kibibytes * 1024) / 3) + 400, maxLength)
  return {
    name: `multi-byte text across ${kibibytes} KiB boundaries`,
    text: '漢字仮名文'.repeat(length).slice(0, Math.max(0, length)),
    topic: textTopics.multiByte,
    hint: 'A chunk may end inside a character: join the bytes before decoding them, or use a streaming decoder.',
  }
}
