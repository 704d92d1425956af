// This project's own rules for oxlint.
interface Literal {
  regex?: { pattern: string; flags: string }
}

interface RuleContext {
  report(problem: { node: Literal; message: string }): void
}

/** A slash, a file's extension, a call or a tag: what a path, a URL or source code has, and no sentence. */
const syntax = /\\\/|\\\.[(a-z]|\\[({]|=>|^<\w|\[\?&\]/

/** The pattern's outermost alternatives. */
function alternativesOf(pattern: string): string[] {
  const alternatives = ['']
  let depth = 0
  for (const [token] of pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|./gs)) {
    depth += Number(token === '(') - Number(token === ')')
    if (token === '|' && depth === 0) alternatives.push('')
    else alternatives[alternatives.length - 1] += token
  }
  return alternatives
}

/** Chinese, a phrase, or a list of words to be found anywhere. A list of keys is no prose, and nor is a grammar. */
export function matchesProse({ pattern, flags }: NonNullable<Literal['regex']>): boolean {
  if (/\p{sc=Han}/u.test(pattern)) return true
  const words = alternativesOf(pattern)
    .filter((alternative) => !syntax.test(alternative))
    .join('|')
    .replace(/\\[pP]\{[^}]*\}|\(\?<\w+>|\\u\{?[\da-f]+\}?|\\.|\[[^\]]*\]/gi, '~')
  if (/[a-z]{3} [a-z]{2}|[a-z]{2} [a-z]{3}/i.test(words)) return true
  // A sentence may open in either case, and an identifier in one.
  const isKey = pattern.startsWith('^') && (/\$\)?$/.test(pattern) || !flags.includes('i'))
  return !isKey && (words.match(/(?<=^|[|:(])[a-z]{3,}(?=\||\)|$)/g) ?? []).length >= 3
}

export default {
  meta: { name: 'skillgate' },
  rules: {
    'no-prose-pattern': {
      create: (context: RuleContext) => ({
        Literal(node: Literal): void {
          if (node.regex && matchesProse(node.regex))
            context.report({
              node,
              message:
                'A pattern over words belongs in harness/lexicon: in English and Chinese, or under machine/ if a program fixes its wording.',
            })
        },
      }),
    },
  },
}
