import { RandomSource } from '../../../harness/schema/random-source.ts'
import { damage, textOf } from '../text/tokens.ts'
import type { Kind } from './kind.ts'

/** What models put in the strings of a call that writes a file or runs a command. */
const snippets = [
  'def f(x):\n    return {"a": [x, None]}\n',
  'if (a && b) { print("x, y") } // done',
  String.raw`re.match(r"^\d+\.\w*$", s)`,
  String.raw`\\server\share\a.txt`,
  String.raw`s.replace("\\", "\\\\")`,
  String.raw`echo "a\tb" | sed 's/\(a\)/\1/' # last`,
  "SELECT * FROM t WHERE a = 'it''s' -- all",
  '<a href="/x?a=1&b=2">it</a>',
  '{"inner": "say \\"hi\\"", "n": [1, 2,]}',
  'const s = `${a}: ${b}`;',
  String.raw`$\frac{a}{b} \neq \beta$`,
  'key: value\n- item: [a, b]\n',
  '/* note */ x = y ? "a" : \'b\';',
  '打印("你好，世界")；',
]
const joints = ['', ' ', '\n', ', ', '"', '\\']
const marks = [...'{}[]:,"\'\\ \n-+.0e', 'null', 'true', '""', '{}', '[]', '\\u', '//', '/*']

/** One or two snippets, whole or in part. */
export function codeIn(rng: RandomSource): string {
  const piece = (): string => {
    const snippet = rng.pick(snippets)!
    const cut = rng.between(0, snippet.length - 1)
    return rng.pick([snippet, snippet, snippet.slice(cut), snippet.slice(0, cut + 1)])!
  }
  return rng.chance(0.5) ? piece() : piece() + rng.pick(joints) + piece()
}

/** A token inserted, dropped, replaced or cut. What the text then means is unknown, so it only has to be survived. */
export function editsWith(constants: readonly string[]): Kind {
  return {
    id: 'X4',
    title: 'Edited at random',
    verdict: 'survive',
    apply({ tokens }, choose) {
      const rng = new RandomSource(choose.below(2 ** 30))
      const at = rng.between(0, tokens.length - 1)
      const [text, word] = [
        textOf(tokens.slice(at, at + 1)),
        rng.pick(rng.chance(0.5) ? constants : marks) ?? '',
      ]
      const cut = rng.between(0, text.length)
      const edited = rng.pick([
        word + text,
        '',
        word,
        text.slice(0, cut),
        text.slice(0, cut) + word + text.slice(cut),
      ])!
      const rest = rng.chance(0.15) ? [] : tokens.slice(at + 1)
      return { tokens: [...tokens.slice(0, at), damage(edited.toWellFormed()), ...rest] }
    },
  }
}

/** The word between two tokens. */
export function insertionOf(word: string): Kind {
  return {
    ...editsWith([]),
    apply: ({ tokens }, choose) => ({
      tokens: tokens.toSpliced(choose.below(tokens.length + 1), 0, damage(word)),
    }),
  }
}
